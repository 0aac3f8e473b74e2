package service

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/launch"
)

// FindGH returns the gh of a user with that environment.
func FindGH(env launch.Env) (gh.Program, error) {
	cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
	path, err := env.Find(cmp.Or(env.Get("PERCH_GH"), "gh"), cwd)
	if err != nil {
		err = fmt.Errorf("%w; install GitHub's gh, or set PERCH_GH to its path", err)
	}
	return gh.Program{Path: path, Env: env}, err
}

// FindGit returns the git of a user with that environment.
func FindGit(env launch.Env) (git.Program, error) {
	path, err := env.Find("git", "")
	return git.Program{Path: path, Env: env}, err
}

// KnownAccounts returns the accounts that gh is logged in to, with host and login set. It needs no network.
func (a *Actions) KnownAccounts(context.Context) ([]gh.Account, error) {
	env := a.config.Env()
	if _, err := FindGH(env); err != nil {
		return nil, err
	}
	return gh.Accounts(env)
}

// GHCall is one run of gh, as the account of Session's workspace if that is set, else of Workspace.
type GHCall struct {
	Session   sessions.ID
	Workspace workspace.ID
	// Dir is where gh looks for the repository. It defaults to the session's or the workspace's folder.
	Dir   string
	Args  []string
	Stdin []byte
}

// RunGH returns what gh printed, even if it failed. Where no account is set, gh acts as it
// does for the user; where one is set and cannot be attached, the call is not made.
func (a *Actions) RunGH(ctx context.Context, call GHCall) ([]byte, error) {
	dir, account, err := a.caller(call)
	if err != nil {
		return nil, err
	}
	dir = cmp.Or(call.Dir, dir)
	env, err := a.config.Identities.actAs(ctx, a.config.Env(), dir, account)
	if err != nil {
		return nil, err
	}
	gh, err := FindGH(env)
	if err != nil {
		return nil, err
	}
	return gh.Run(ctx, dir, call.Stdin, call.Args...)
}

func (a *Actions) caller(call GHCall) (dir string, account gh.Account, err error) {
	if call.Session == "" {
		w, err := a.FindWorkspace(string(call.Workspace))
		return w.Dir, w.Account, cmp.Or(err, a.Membership().Get().Fault(), w.Usable())
	}
	s, err := a.Find(string(call.Session))
	table := a.Membership().Get()
	due := table.Due(string(s.ID))
	if due.Fault != "" {
		err = notAttached(due.Account, due.Fault)
	}
	return s.Dir, due.Account, cmp.Or(table.Doubt(string(s.ID)), err)
}
