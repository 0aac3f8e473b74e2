package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"perch/internal/console"
	"perch/internal/environ"
	"perch/internal/plain"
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

// at returns a runner that does as the user's git would in dir, but asks no questions.
func (p Program) at(dir string) runner {
	// These would point git at another repository's files.
	env := environ.Without(p.Env, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG")
	return runner{path: p.Path, dir: dir, env: append(env, "GIT_TERMINAL_PROMPT=0")}
}

// in returns a runner that the checkout's configuration cannot make start anything.
func (p Program) in(ctx context.Context, c Checkout) (runner, error) {
	r := p.at(c.Root)
	// A partial clone would otherwise fetch what it lacks, through a program of its choice.
	r.env = append(r.env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	r.options = []string{"--no-optional-locks", "-c", "core.fsmonitor="}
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

func (r runner) run(ctx context.Context, args ...string) (string, error) {
	out, err := console.Command(ctx, r.path, r.env, r.dir, slices.Concat(r.options, args)...).Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], cmp.Or(ctx.Err(), explained(err)))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// complaint is a failure in git's own words.
type complaint struct {
	*exec.ExitError
	text string
}

func (c complaint) Error() string { return c.text }
func (c complaint) Unwrap() error { return c.ExitError }

func explained(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || len(exit.Stderr) == 0 {
		return err
	}
	text := regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(string(exit.Stderr), "://") // a URL may hold a token
	return complaint{exit, plain.Line(strings.ReplaceAll(text, "fatal: ", ""), 300)}
}

// foundNothing recognises how config and merge-base say that there is no answer.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
