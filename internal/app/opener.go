package app

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"perch/internal/base/confine"
	"perch/internal/feature/browser"
	"perch/sessions/launch"
)

// openOutside opens a link in the user's own browser, or a file in the system's choice of program.
func openOutside(env launch.Env, target string) error {
	if confine.Active() {
		return errors.New("the demo opens no other program")
	}
	// The app may have been started from a session, whose links would come straight back.
	env = env.With("PERCH_SESSION=", browser.OpeningVariable+"="+target)
	for _, name := range []string{"BROWSER", "GH_BROWSER"} {
		others := slices.DeleteFunc(filepath.SplitList(env.Get(name)), func(program string) bool {
			return strings.TrimSuffix(filepath.Base(program), ".exe") == "perch"
		})
		env = env.With(name + "=" + strings.Join(others, string(filepath.ListSeparator)))
	}
	if _, err := browser.WebURL(target); err == nil && env.Get("BROWSER") != "" && env.RunOpener(env.Get("BROWSER"), target) == nil {
		return nil
	}
	switch runtime.GOOS {
	case "darwin":
		return env.RunOpener("open", target)
	case "windows":
		return env.RunOpener("rundll32", "url.dll,FileProtocolHandler", target)
	}
	return env.RunOpener("xdg-open", target)
}
