package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Program is an installed git, and the user's environment for it.
type Program struct {
	Path string
	Env  []string
}

// runner runs git in one checkout.
type runner struct {
	path, dir    string
	env, options []string
}

// in returns a runner that the checkout's configuration cannot make start anything.
func (p Program) in(ctx context.Context, c Checkout) (runner, error) {
	r := runner{
		path: p.Path, dir: c.Root,
		// A partial clone would otherwise fetch what it lacks, through a program of its choice.
		env:     append(slices.DeleteFunc(slices.Clone(p.Env), redirects), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"),
		options: []string{"--no-optional-locks", "-c", "core.fsmonitor="},
	}
	keys, err := r.run(ctx, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	if err != nil && !foundNothing(err) {
		return runner{}, err
	}
	// No switch turns filters off, so each is blanked by name.
	for key := range records(keys) {
		if strings.Contains(key, "=") {
			return runner{}, fmt.Errorf("the setting %q cannot be turned off", key)
		}
		r.options = append(r.options, "-c", key+"=")
	}
	return r, nil
}

// redirects reports whether a variable would point git at another repository's files.
func redirects(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG":
		return true
	}
	return false
}

func (r runner) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, r.path, slices.Concat(r.options, args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.dir, r.env, time.Second
	hideConsole(cmd)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], errors.Join(err, ctx.Err()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// foundNothing recognises how config and merge-base say that there is no answer.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
