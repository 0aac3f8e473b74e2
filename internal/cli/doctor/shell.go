package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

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
		findings = append(findings, graded(topic, text, warning, Limited, ""))
	}
	var missing []string
	for _, entry := range launch.Env(os.Environ()).Own() {
		if name := environ.Name(entry); environ.Listed(name, "", "ANTHROPIC_ CLAUDE_") && "="+env.Get(name) != entry[len(name):] {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 && warning == nil {
		findings = append(findings, note(topic, "its start-up files do not set these as they are here: "+strings.Join(missing, ", "),
			"perch new passes them on, but a session that is restored or started from a window goes without. Export them in a start-up file."))
	}
	return env, findings
}

func claude(ctx context.Context, env launch.Env) []Finding {
	path, err := env.Claude()
	var version string
	if err == nil {
		version, err = versionOf(ctx, path, env)
	}
	found := graded("claude", version+" at "+path, err, Broken, launch.InstallAdvice)
	switch wrapper := env.Wrapper(); {
	case wrapper == "":
		return []Finding{found}
	case err != nil:
		return []Finding{found, note("claude", "in your shell claude is "+wrapper+", which Perch does not run", launch.WrapperAdvice)}
	default:
		return []Finding{note("claude", "in your shell claude is "+wrapper+", but Perch runs "+found.Text, launch.WrapperAdvice)}
	}
}

func versionOf(ctx context.Context, path string, env launch.Env) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Env, cmd.WaitDelay = env, time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", path, cmp.Or(ctx.Err(), err))
	}
	version := regexp.MustCompile(`(?m)^\d+\.\d+\.\d+.*`).Find(output) // a wrapper script may print more
	if version == nil {
		return "", fmt.Errorf("%s --version does not answer as Claude Code does", path)
	}
	return plain.Line(string(version), 80), nil
}
