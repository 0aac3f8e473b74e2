package app

import (
	"context"
	"os"

	"perch/internal/base/confine"
	"perch/persist"
	"perch/sessions/launch"
)

// sessionEnv is what a session in dir starts with. See [launch.Login].
func sessionEnv(ctx context.Context, dir string, caller launch.Env) (launch.Env, error) {
	if confine.Active() {
		caller = nil // nothing of the user's gets into the demo
	}
	return ReadEnv(ctx, dir, launch.Env(os.Environ()).Base(), caller)
}

// loginEnv returns the environment of a terminal in the user's home folder.
func loginEnv(ctx context.Context) (launch.Env, error) {
	dir, _ := os.UserHomeDir() // Login does without
	return ReadEnv(ctx, dir, launch.Env(os.Environ()).Base(), nil)
}

// ReadEnv is launch.Login, with Perch's own variables as the app has them.
func ReadEnv(ctx context.Context, dir string, base, caller launch.Env) (launch.Env, error) {
	env, warning := launch.Login(ctx, dir, base, caller)
	for _, name := range []string{"PERCH_CLAUDE", "PERCH_GH", "PERCH_BROWSER"} {
		if program := base.Get(name); program != "" && caller.Get(name) == "" {
			env = env.With(name + "=" + program)
		}
	}
	if home, err := persist.FindHome(); err == nil && base.Get("PERCH_HOME") != "" {
		env = env.With("PERCH_HOME=" + home.State) // absolute, as a session has a folder of its own
	}
	return env, warning
}
