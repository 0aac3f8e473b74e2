package gh

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"perch/internal/base/console"
	"perch/internal/base/environ"
	"perch/internal/base/plain"
)

// tokenTimeout keeps a keyring that waits for its password from holding up a launch.
const tokenTimeout = 5 * time.Second

// Token is an account's secret. It prints as stars.
type Token string

func (Token) String() string { return "***" }

// Program is an installed gh, and the environment for it.
type Program struct {
	Path string
	Env  []string
}

// Token asks gh for an account's token, whichever account is active and whatever
// token the environment holds. The error is a reason to show to the user.
func (p Program) Token(ctx context.Context, a Account) (Token, error) {
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	p.Env = environ.Without(p.Env, tokenVariables()...)
	cmd := p.command(ctx, "", "auth", "token", "--hostname", a.NormalizedHost(), "--user", a.Login)
	cmd.WaitDelay = 100 * time.Millisecond // a keyring's prompt may hold the pipe
	out, err := cmd.Output()
	token := strings.TrimSpace(string(out))
	if (err == nil || errors.Is(err, exec.ErrWaitDelay)) && token != "" && !strings.ContainsFunc(token, invalidInToken) {
		return Token(token), nil
	}

	// Nothing that gh printed is quoted, as a wrapper around it might print anything.
	exit, ran := errors.AsType[*exec.ExitError](err)
	known, listErr := Accounts(p.Env)
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("gh gave no token within %v; is the keyring locked?", tokenTimeout)
	case err != nil && !ran:
		return "", fmt.Errorf("gh cannot be run: %w", err)
	case ran && regexp.MustCompile(`unknown (flag|command)`).Match(exit.Stderr):
		return "", errors.New("gh is too old to choose an account; install 2.40 or later")
	case listErr != nil:
		return "", listErr
	case slices.Contains(known, Account{Host: a.NormalizedHost(), Login: a.Login}):
		return "", errors.New("gh cannot read its token; unlock the keyring, or run gh auth login")
	}
	return "", fmt.Errorf("it is logged out; run gh auth login --hostname %s", a.NormalizedHost())
}

func invalidInToken(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }

// Run runs gh in dir, and returns what it printed even if it failed. The error
// has gh's own words, less any token that p's environment holds.
func (p Program) Run(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	cmd := p.command(ctx, dir, args...)
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		text := string(exit.Stderr)
		for _, name := range tokenVariables() {
			if token := environ.Get(p.Env, name); token != "" {
				text = strings.ReplaceAll(text, token, Token(token).String())
			}
		}
		err = errors.New(plain.Line(strings.TrimPrefix(text, "gh: "), 500))
	}
	if err != nil {
		return out, fmt.Errorf("gh: %w", cmp.Or(ctx.Err(), err))
	}
	return out, nil
}

func (p Program) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	env := environ.Without(p.Env, "GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE")
	return console.Command(ctx, p.Path, append(env, "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1"), dir, args...)
}
