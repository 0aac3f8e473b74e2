package doctor

import (
	"errors"

	"perch/internal/feature/browser"
	"perch/sessions/launch"
)

func findBrowser(env launch.Env) Finding {
	program, err := browser.Find(env)
	fix := "Links are listed with their sessions, but do not open."
	if errors.Is(err, browser.ErrNotInstalled) {
		fix = "Links open in the default browser. For a window per session, install one of those or set PERCH_BROWSER."
	}
	return findingOf("browser", "found at "+program.Path, err, Limited, fix)
}
