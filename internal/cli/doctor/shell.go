package doctor

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"strings"

	"perch/internal/app"
	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/sessions/launch"
)

// shell reads what a session in dir gets when it is restored, or started from a window.
func shell(ctx context.Context, dir string, base launch.Env) (env launch.Env, findings []Finding) {
	const topic = "login shell"
	env, warning := app.ReadEnv(ctx, dir, base, nil)
	if runtime.GOOS != "windows" { // where no shell is read
		text := cmp.Or(base.Get("SHELL"), "/bin/sh") + " gave its environment in " + plain.Line(dir, 200)
		findings = append(findings, findingOf(topic, text, warning, Limited, ""))
	}
	var missing []string
	for _, entry := range launch.Env(os.Environ()).Own() {
		if name := environ.Name(entry); readByAgent(name) && "="+env.Get(name) != entry[len(name):] {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 && warning == nil {
		findings = append(findings, note(topic, "its start-up files do not set these as they are here: "+strings.Join(missing, ", "),
			"perch new passes them on, but a session that is restored or started from a window goes without. Export them in a start-up file."))
	}
	return env, findings
}
