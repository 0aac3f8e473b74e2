package launch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"perch/sessions/pty"
)

const loginTimeout = 10 * time.Second

// Login returns own as the user's login shell extends it, since a desktop launcher
// passes on nothing that their profile sets. On failure it returns own with the cause.
func Login(ctx context.Context, own Env) (Env, error) {
	if runtime.GOOS == "windows" {
		return own, nil // every process has the user's environment there
	}
	shell := cmp.Or(own.Get("SHELL"), "/bin/sh")
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	// Version managers set PATH only in interactive shells, but an rc file that
	// wants a terminal fails there, and csh takes no other flag beside -l.
	var err error
	for _, flags := range [][]string{{"-l", "-i"}, {"-l"}, nil} {
		var login Env
		if login, err = askShell(ctx, shell, flags, own.without(inherited)); err == nil {
			// What Perch was started with on purpose, such as a virtualenv, stays in front.
			extra := slices.DeleteFunc(own.path(), func(dir string) bool { return slices.Contains(login.path(), dir) })
			return login.WithPath(extra...), nil
		}
	}
	return own, fmt.Errorf("read the environment of the login shell %s: %w", shell, cmp.Or(ctx.Err(), err))
}

func askShell(ctx context.Context, shell string, flags []string, own Env) (Env, error) {
	const fence = "--perch-environment--" // profiles print things too
	script := fmt.Sprintf("/bin/echo %[1]s; /usr/bin/env -0; /bin/echo %[1]s", fence)
	cmd := exec.CommandContext(ctx, shell, append(flags, "-c", script)...)
	cmd.Env, cmd.Dir = own, own.Get("HOME")
	cmd.WaitDelay = 100 * time.Millisecond // an agent that the profile started may hold the pipe
	pty.Detach(cmd)                        // an interactive shell would take over Perch's terminal
	output, err := cmd.Output()
	_, listing, _ := bytes.Cut(output, []byte(fence+"\n"))
	listing, _, complete := bytes.Cut(listing, []byte("\x00"+fence))
	if !complete {
		return nil, cmp.Or(err, fmt.Errorf("%s did not run the command it was given", shell))
	}
	return strings.Split(string(listing), "\x00"), nil
}
