//go:build unix

package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"perch/internal/base/environ"
	"perch/internal/base/plain"
	"perch/persist"
)

// shellTimeout is how long a shell that has a core to itself may take.
const shellTimeout = 10 * time.Second

// shellsRunning counts the calls of Login in progress.
var shellsRunning atomic.Int32

// Login returns the environment that the user's login shell has at its first prompt in dir, when it is
// started with base. With a caller, it is what the caller's shell would have after going to dir: its
// variables win over the start-up files, and the folder's hooks, such as direnv's, come last.
//
// The environment is always fit to use. The error tells the user what it lacks.
func Login(ctx context.Context, dir string, base, caller Env) (Env, error) {
	ctx, done := withShellTimeout(ctx)
	defer done()
	q := newQuery(dir, base, caller)
	env, err := q.read(ctx)
	// A start-up file may hand over to the shell that the user really works in.
	if next := env.Get(execVariable); err == nil && (strings.HasSuffix(next, "sh") || filepath.Base(next) == "nu") {
		q.shell, q.start = next, env.without(inherited)
		env, err = q.read(ctx)
	}
	env = env.without(func(name string) bool {
		return inherited(name) && !environ.Listed(name, "", typePrefix+" "+aliasPrefix)
	}).WithPath()
	return env, errors.Join(err, blockedEnvrc(ctx, q.dir, env))
}

// withShellTimeout gives longer to shells that share the cores, as a restore starts dozens at once.
func withShellTimeout(ctx context.Context) (_ context.Context, done func()) {
	shellsRunning.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(shellTimeout, func() {
		crowd := time.Duration(int(shellsRunning.Load()-1) / runtime.NumCPU())
		time.AfterFunc(min(crowd*2*time.Second, 2*shellTimeout), cancel)
	})
	return ctx, func() { timer.Stop(); cancel(); shellsRunning.Add(-1) }
}

// query is what a shell is asked.
type query struct {
	shell, dir string
	start      Env      // what the shell is started with
	keep       Env      // the caller's variables, but for PATH
	front      []string // the caller's folders that stay first on the PATH
	there      bool     // the caller is in dir, so the hooks for entering it have run
}

func newQuery(dir string, base, caller Env) query {
	q := query{dir: dir, start: base, there: caller.Get("PWD") == dir}
	if len(caller) > 0 {
		own := caller.Own()
		q.front = own.Path()
		if !caller.fromTerminal() { // the PATH and SHELL of cron or a launcher are nobody's choice
			q.front = slices.DeleteFunc(q.front, ofSystem)
			own = slices.DeleteFunc(own, func(entry string) bool { return entry == "SHELL=/bin/sh" })
		}
		q.start, q.keep = completed(own, base), environ.Without(own, "PATH")
	}
	q.shell = cmp.Or(q.start.Get("SHELL"), "/bin/sh")
	if persist.CheckFolder(dir) != nil { // which its session will say
		q.dir = "/"
	}
	return q
}

// overlay puts the caller's variables over those of a shell that has not done so itself.
func (q query) overlay(env Env) Env { return env.With(q.keep...).WithPath(q.front...) }

// read tries each way of running the shell, until one gets through the start-up files.
func (q query) read(ctx context.Context) (Env, error) {
	name := filepath.Base(q.shell)
	var cause error
	for _, a := range q.attempts() {
		env, err := q.run(ctx, a)
		switch {
		case ctx.Err() != nil && err != nil && env != nil:
			return env, warnf("A prompt hook of %s, such as direnv's, did not finish in time, so what it sets is missing.", name)
		case ctx.Err() != nil && err != nil:
			return q.overlay(q.start), warnf("The start-up files of %s did not finish in time, so what they set is missing.", name)
		case err != nil && env != nil:
			return env, warnf("A prompt hook ended %s, so what the hooks set is missing.", name)
		case err != nil:
			cause = cmp.Or(cause, err)
			continue
		}
		if !a.hooks {
			env = q.overlay(env)
		}
		if a.partial {
			return env, warnf("A start-up file ends %s early, as exec tmux does, so what it sets for interactive shells is missing.", name)
		}
		return env, nil
	}
	return q.overlay(q.start), warnf("The shell %s did not get through its start-up files (%v), so what they set is missing.", q.shell, cause)
}

// blockedEnvrc asks direnv, if its hook has seen an .envrc, whether the user has allowed that.
func blockedEnvrc(ctx context.Context, dir string, env Env) error {
	direnv, err := env.Find("direnv", dir)
	if err != nil || env.Get("DIRENV_DIR") == "" {
		return nil //nolint:nilerr // it is not in use
	}
	cmd := exec.CommandContext(ctx, direnv, "status")
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, env.With("PWD="+dir), time.Second
	status, _ := cmd.Output() // then it names no file
	// Since 2.33 the answer is a number, where 2 is a file that the user has denied.
	blocked := regexp.MustCompile(`(?m)^Found RC path (.+)\n(?s:.*)^Found RC allowed (?:false|1)$`).FindSubmatch(status)
	if blocked == nil {
		return nil
	}
	return warnf("direnv has blocked %s. If you trust it, run direnv allow there and restart the session.", plain.Line(string(blocked[1]), 300))
}

// warnf returns a warning for a session's tile. Unlike other errors, it is in whole sentences.
func warnf(format string, args ...any) error { return fmt.Errorf(format, args...) }

// Shell returns the arguments that have the user's shell run command or, with none, wait at its prompt.
func (e Env) Shell(command string) []string {
	shell := cmp.Or(e.Get("SHELL"), "/bin/sh")
	switch {
	case command != "":
		return []string{shell, "-c", command}
	case runtime.GOOS == "darwin": // where terminals run login shells, so aliases are often in the profile
		return []string{shell, "-l"}
	}
	return []string{shell}
}
