package app

import (
	"context"
	"os"

	"perch/persist"
	"perch/sessions/launch"
)

func (p parts) env() launch.Env {
	env, _ := p.login() // without the login shell's, it is the app's own
	return env
}

// sessionEnv is what a session in dir starts with.
func (p parts) sessionEnv(context.Context, string, launch.Env) (launch.Env, error) {
	return p.env(), nil
}

// LoginEnv returns the environment that sessions start from.
func LoginEnv(ctx context.Context, home persist.Home) (launch.Env, error) {
	own := launch.Env(os.Environ())
	env, err := launch.Login(ctx, own)
	for _, name := range []string{"PERCH_CLAUDE", "PERCH_GH", "PERCH_BROWSER"} {
		if program := own.Get(name); program != "" {
			env = env.With(name + "=" + program)
		}
	}
	if own.Get("PERCH_HOME") != "" {
		env = env.With("PERCH_HOME=" + home.State) // absolute, as a session has a folder of its own
	}
	return env, err
}
