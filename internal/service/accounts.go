package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/launch"
)

// Accounts runs git and gh as a workspace's GitHub account, and gives that account to its sessions.
type Accounts struct {
	state      *State
	workspaces *workspace.Store
	env        func() launch.Env
	files      gh.Files
	log        *slog.Logger

	mu         sync.Mutex // guards the fields below
	prefetched map[sessions.ID]pendingToken
	refused    []sessions.ID
}

// Known returns the accounts that gh is logged in to, with host and login set. It needs no network.
func (a *Accounts) Known(context.Context) ([]gh.Account, error) {
	env := a.env()
	if _, err := FindGH(env); err != nil {
		return nil, err
	}
	return gh.Accounts(env)
}

// hosts returns those that gh may be pointed at for an account. It would hand a token from the environment to any.
func (a *Accounts) hosts(account gh.Account) ([]string, error) {
	hosts := []string{account.NormalizedHost()} // the zero account's is the usual host
	if !account.IsZero() {
		return hosts, nil
	}
	known, err := gh.Accounts(a.env())
	for _, k := range known {
		hosts = append(hosts, k.NormalizedHost())
	}
	return hosts, err
}

// git returns the user's own git, for work that needs no account.
func (a *Accounts) git() (git.Program, error) { return FindGit(a.env()) }

// gitAs returns git with an account. If that cannot be attached, a public repository can still be fetched.
func (a *Accounts) gitAs(ctx context.Context, account gh.Account, dir string) (git.Program, error) {
	env, _ := a.envAs(ctx, account, dir) // the session's tile says that it is not attached
	return FindGit(env)
}

// ghAs returns gh with an account, or with none, as the user has it. It fails if the account cannot be attached.
func (a *Accounts) ghAs(ctx context.Context, account gh.Account, dir string) (gh.Program, error) {
	env, err := a.envAs(ctx, account, dir)
	if err != nil {
		return gh.Program{}, err
	}
	return FindGH(env)
}

// envAs returns the environment for the app's own work in dir. With an error, it is that of nobody on the account's host.
func (a *Accounts) envAs(ctx context.Context, account gh.Account, dir string) (launch.Env, error) {
	return a.attach(ctx, a.env(), account, dir)
}

// attach is envAs for a given environment.
func (a *Accounts) attach(ctx context.Context, env launch.Env, account gh.Account, dir string) (launch.Env, error) {
	if account.IsZero() {
		return env, nil
	}
	token, err := readToken(ctx, env, account)
	if err != nil {
		err = notAttached(account, err.Error())
	}
	return a.withAccount(ctx, env, dir, account, token), err
}

// withAccount returns env for working in dir as account or, with no token, as nobody.
func (a *Accounts) withAccount(ctx context.Context, env launch.Env, dir string, account gh.Account, token gh.Token) launch.Env {
	if err := a.files.Make(); err != nil {
		a.log.Warn("a shell's start-up files can override the account", "error", err)
	}
	access := gh.Access{Account: account, Token: token, Files: a.files}
	if program, err := FindGit(env); err == nil && token != "" {
		access.Remotes, _ = program.Remotes(ctx, dir) // it may be no repository
		access.ForceHeader = program.BypassesHelpers(ctx, dir, cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), account.NormalizedHost())
	}
	return access.Environ(env)
}

func notAttached(account gh.Account, reason string) error {
	return fmt.Errorf("the account %s is not attached: %s", account, reason)
}

func readToken(ctx context.Context, env launch.Env, account gh.Account) (gh.Token, error) {
	program, err := FindGH(env)
	if err != nil {
		return "", err
	}
	return program.Token(ctx, account)
}
