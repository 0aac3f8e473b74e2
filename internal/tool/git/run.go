package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"perch/internal/base/console"
	"perch/internal/base/environ"
	"perch/internal/base/plain"
)

const (
	// commandTimeout is for a command that needs no network and writes no working tree.
	commandTimeout = 30 * time.Second
	// checkoutTimeout is for one that does, which may download gigabytes.
	checkoutTimeout = 10 * time.Minute
	maxStderr       = 32 << 10
)

// Program is an installed git, and the user's environment for it.
type Program struct {
	Path string
	Env  []string
	// HookWait is how long a finished worktree waits for its post-checkout hook, which then goes on by itself. Zero means 30 s.
	HookWait time.Duration
	// Aside is a relative path with slashes. The files in such a folder, at any depth, can be committed but are not work:
	// they change no Status and no Snapshot's ID, and hold up no merge.
	Aside string
}

// workPaths is a pathspec for all but what is Aside.
func (p Program) workPaths() []string {
	if p.Aside == "" {
		return nil
	}
	return []string{":(exclude,glob)**/" + p.Aside + "/**"}
}

func (p Program) isAside(name string) bool {
	return p.Aside != "" && strings.Contains("/"+name, "/"+p.Aside+"/")
}

// runner runs git in one checkout.
type runner struct {
	path, dir    string
	env, options []string
	limit        time.Duration
	input        string
}

// at returns a runner that does as the user's git would in dir, but asks no questions.
func (p Program) at(dir string) runner {
	// These would point git at another repository's files, or have it misread a pathspec.
	env := environ.Without(p.Env, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG", "GIT_LITERAL_PATHSPECS")
	return runner{path: p.Path, dir: dir, env: append(env, "GIT_TERMINAL_PROMPT=0"), limit: commandTimeout}
}

// within returns a runner that needs no working tree.
func (p Program) within(gitDir string) runner { return p.at(gitDir).with("--git-dir", gitDir) }

func (r runner) with(options ...string) runner {
	r.options = slices.Concat(r.options, options)
	return r
}

func (r runner) withEnv(entries ...string) runner {
	r.env = slices.Concat(r.env, entries)
	return r
}

func (r runner) withLimit(limit time.Duration) runner {
	r.limit = limit
	return r
}

func (r runner) withInput(input string) runner {
	r.input = input
	return r
}

// readOnly makes r take no lock and fetch nothing: a partial clone would fetch what it lacks, through a program of its choice.
func (r runner) readOnly() runner {
	return r.withEnv("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none").with("--no-optional-locks", "-c", "core.fsmonitor=")
}

func (r runner) run(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	if err := r.runTo(ctx, &out, args...); err != nil {
		return "", err
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

func (r runner) runTo(ctx context.Context, out io.Writer, args ...string) error {
	var stderr bytes.Buffer
	return explain(args[0], r.exec(ctx, out, &stderr, args), &stderr)
}

// runWithHooks sends git's errors to a file. With a pipe, a process that a hook leaves
// running would die once it was closed.
func (r runner) runWithHooks(ctx context.Context, args ...string) error {
	stderr, err := os.CreateTemp("", "perch-git-")
	if err != nil {
		return err
	}
	defer os.Remove(stderr.Name())
	defer stderr.Close()
	return explain(args[0], r.exec(ctx, nil, stderr, args), io.NewSectionReader(stderr, 0, maxStderr))
}

func (r runner) exec(ctx context.Context, stdout, stderr io.Writer, args []string) error {
	ctx, cancel := withTimeLimit(ctx, r.limit)
	defer cancel()
	cmd := console.Command(ctx, r.path, r.env, r.dir, slices.Concat(r.options, args)...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if r.input != "" {
		cmd.Stdin = strings.NewReader(r.input)
	}
	console.Isolate(cmd)
	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // git succeeded, and left ssh's master or a credential cache running
		return nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not finish within %v", limit))
}

// commandError is a failure with git's own message.
type commandError struct {
	*exec.ExitError
	text string
}

func (c commandError) Error() string { return c.text }
func (c commandError) Unwrap() error { return c.ExitError }

func explain(command string, err error, stderr io.Reader) error {
	if err == nil {
		return nil
	}
	said, _ := io.ReadAll(io.LimitReader(stderr, maxStderr)) // the exit status will do without it
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(said) > 0 {
		text := withoutCredentials(string(said))
		err = commandError{exit, plain.Line(strings.ReplaceAll(text, "fatal: ", ""), 300)}
	}
	return fmt.Errorf("git %s: %w", command, err)
}

// withoutCredentials drops the user from each URL in text, as that may be a token.
func withoutCredentials(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(text, "://")
}

// foundNothing recognises how config and merge-base say that there is no answer.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// lookUp is run for a command that may have no answer.
func (r runner) lookUp(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, args...)
	if foundNothing(err) {
		return "", nil
	}
	return out, err
}

// settings returns the settings whose names match a pattern.
func (r runner) settings(ctx context.Context, pattern string) (map[string]string, error) {
	out, err := r.lookUp(ctx, "config", "--null", "--get-regexp", pattern)
	settings := map[string]string{}
	for record := range records(out) {
		key, value, _ := strings.Cut(record, "\n")
		settings[key] = value
	}
	return settings, err
}

func lines(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' })
}
