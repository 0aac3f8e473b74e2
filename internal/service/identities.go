package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Identities gives each launch its workspace's account. It is apart from Actions because sessions need it first.
type Identities struct {
	workspaces *workspace.Store
	files      gh.Files
	log        *slog.Logger

	mu       sync.Mutex // guards the fields below
	ahead    map[sessions.ID]reading
	refusals []sessions.ID
}

// reading is one run of gh for a token, which several launches may wait for.
type reading struct {
	account gh.Account
	token   func() (gh.Token, error)
}

// NewIdentities returns the Identities of a home.
func NewIdentities(home persist.Home, workspaces *workspace.Store, log *slog.Logger) *Identities {
	return &Identities{workspaces: workspaces, files: gh.Files(filepath.Join(home.State, "gh")), log: log}
}

// ReadAhead asks gh for the tokens of the sessions that wait to be restored: once for each account, and
// all at the same time, so that a locked keyring is waited for once. Calling forget drops what is unused.
func (i *Identities) ReadAhead(ctx context.Context, list []sessions.Session, env func() launch.Env) (forget func()) {
	table, ahead := i.workspaces.Table().Get(), map[sessions.ID]reading{}
	byLogin := map[string]func() (gh.Token, error){}
	var running sync.WaitGroup
	for _, s := range list {
		account := table.Due(string(s.ID)).Account
		if account.IsZero() || s.Keeper != 0 || s.Status.State != status.Starting {
			continue
		}
		token := byLogin[account.String()]
		if token == nil {
			token = sync.OnceValues(func() (gh.Token, error) { return readToken(ctx, env(), account) })
			byLogin[account.String()] = token
			running.Go(func() { _, _ = token() }) // the launches hear the result
		}
		ahead[s.ID] = reading{account, token}
	}
	i.setAhead(ahead)
	return func() { i.setAhead(nil); running.Wait() }
}

func (i *Identities) setAhead(ahead map[sessions.ID]reading) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.ahead = ahead
}

func (i *Identities) takeAhead(id sessions.ID) reading {
	i.mu.Lock()
	defer i.mu.Unlock()
	defer delete(i.ahead, id)
	return i.ahead[id]
}

// Admit fails if it is not known who a session in dir is to start as.
func (i *Identities) Admit(id sessions.ID, dir string) error {
	err := i.workspaces.Admit(string(id), dir)
	i.setRefused(id, err != nil)
	return err
}

func (i *Identities) setRefused(id sessions.ID, refused bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.refusals = slices.DeleteFunc(i.refusals, func(other sessions.ID) bool { return other == id })
	if refused {
		i.refusals = append(i.refusals, id)
	}
}

// refused is the sessions whose last launch Admit refused.
func (i *Identities) refused() []sessions.ID {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.refusals)
}

// Prepare returns the environment for a session's launch, and notes whether its account was attached.
func (i *Identities) Prepare(id sessions.ID, env launch.Env) launch.Env {
	ctx, due := context.Background(), i.workspaces.Table().Get().Due(string(id))
	if !due.Account.IsZero() {
		var token gh.Token
		var err error
		switch ahead := i.takeAhead(id); {
		case due.Fault != "":
		case ahead.account == due.Account:
			token, err = ahead.token()
		default:
			token, err = readToken(ctx, env, due.Account)
		}
		if err != nil {
			due.Fault = err.Error()
			i.log.Warn("account not attached", "session", id, "reason", due.Fault)
		}
		env = i.environ(ctx, env, env.Get("PWD"), due.Account, token)
	}
	if err := i.workspaces.Launching(string(id), due); err != nil {
		i.log.Warn("session's account not saved", "session", id, "error", err)
	}
	return env
}

// environ is env for working in dir as account or, with no token, as nobody.
func (i *Identities) environ(ctx context.Context, env launch.Env, dir string, account gh.Account, token gh.Token) launch.Env {
	if err := i.files.Make(); err != nil {
		i.log.Warn("a shell's start-up files can override the account", "error", err)
	}
	access := gh.Access{Account: account, Token: token, Files: i.files}
	if program, err := FindGit(env); err == nil && token != "" {
		access.Remotes, _ = program.Remotes(ctx, dir) // it may be no repository
		access.Insist = program.BypassesHelpers(ctx, dir, cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), account.Site())
	}
	return access.Environ(env)
}

// actAs returns env for the app's own work in dir. With an error, it is that of nobody on the account's host.
func (i *Identities) actAs(ctx context.Context, env launch.Env, dir string, account gh.Account) (launch.Env, error) {
	if account.IsZero() {
		return env, nil
	}
	token, err := readToken(ctx, env, account)
	if err != nil {
		err = notAttached(account, err.Error())
	}
	return i.environ(ctx, env, dir, account, token), err
}

func notAttached(account gh.Account, reason string) error {
	return fmt.Errorf("the account %s is not attached: %s", account, reason)
}

func readToken(ctx context.Context, env launch.Env, account gh.Account) (gh.Token, error) {
	gh, err := FindGH(env)
	if err != nil {
		return "", err
	}
	return gh.Token(ctx, account)
}
