package actions

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"

	"perch/internal/git"
	"perch/internal/github"
	"perch/internal/workspace"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Identities gives each launch its workspace's account. It is apart from Actions because sessions need it first.
type Identities struct {
	workspaces *workspace.Store
	files      github.Files
	log        *slog.Logger

	mu    sync.Mutex // guards ahead
	ahead map[sessions.ID]reading
}

// reading is one run of gh for a token, which several launches may wait for.
type reading struct {
	account github.Account
	token   func() (github.Token, error)
}

// NewIdentities returns the Identities of a home.
func NewIdentities(home persist.Home, workspaces *workspace.Store, log *slog.Logger) *Identities {
	return &Identities{workspaces: workspaces, files: github.Files(filepath.Join(home.State, "gh")), log: log}
}

// ReadAhead asks gh for the tokens of the sessions that wait to be restored: once for each account, and
// all at the same time, so that a locked keyring is waited for once. Calling forget drops what is unused.
func (i *Identities) ReadAhead(ctx context.Context, list []sessions.Session, env func() launch.Env) (forget func()) {
	table, ahead := i.workspaces.Table().Get(), map[sessions.ID]reading{}
	byLogin := map[string]func() (github.Token, error){}
	var running sync.WaitGroup
	for _, s := range list {
		account := table.Due(string(s.ID)).Account
		if account.IsZero() || s.Keeper != 0 || s.Status.State != status.Starting {
			continue
		}
		token := byLogin[account.String()]
		if token == nil {
			token = sync.OnceValues(func() (github.Token, error) { return readToken(ctx, env(), account) })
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

// Prepare returns the environment for a session's launch, and notes whether its account was attached.
func (i *Identities) Prepare(id sessions.ID, env launch.Env) launch.Env {
	ctx, due := context.Background(), i.workspaces.Table().Get().Due(string(id))
	if !due.Account.IsZero() {
		var token github.Token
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
func (i *Identities) environ(ctx context.Context, env launch.Env, dir string, account github.Account, token github.Token) launch.Env {
	if err := i.files.Make(); err != nil {
		i.log.Warn("a shell's start-up files can override the account", "error", err)
	}
	access := github.Access{Account: account, Token: token, Files: i.files}
	if program, err := FindGit(env); err == nil && token != "" {
		access.Remotes, _ = program.Remotes(ctx, dir) // it may be no repository
		access.Insist = program.BypassesHelpers(ctx, dir, cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), account.Site())
	}
	return access.Environ(env)
}

// actAs returns env for the app's own work in dir. With an error, it is that of nobody on the account's host.
func (i *Identities) actAs(ctx context.Context, env launch.Env, dir string, account github.Account) (launch.Env, error) {
	if account.IsZero() {
		return env, nil
	}
	token, err := readToken(ctx, env, account)
	if err != nil {
		err = notAttached(account, err.Error())
	}
	return i.environ(ctx, env, dir, account, token), err
}

func notAttached(account github.Account, reason string) error {
	return fmt.Errorf("the account %s is not attached: %s", account, reason)
}

func readToken(ctx context.Context, env launch.Env, account github.Account) (github.Token, error) {
	gh, err := FindGH(env)
	if err != nil {
		return "", err
	}
	return gh.Token(ctx, account)
}

// FindGH returns the gh of a user with that environment.
func FindGH(env launch.Env) (github.Program, error) {
	cwd, _ := filepath.Abs(".") // without one, only an absolute path is found
	path, err := env.Find(cmp.Or(env.Get("PERCH_GH"), "gh"), cwd)
	if err != nil {
		err = fmt.Errorf("%w; install GitHub's gh, or set PERCH_GH to its path", err)
	}
	return github.Program{Path: path, Env: env}, err
}

// FindGit returns the git of a user with that environment.
func FindGit(env launch.Env) (git.Program, error) {
	path, err := env.Find("git", "")
	return git.Program{Path: path, Env: env}, err
}

// KnownAccounts returns the accounts that gh is logged in to, with host and login set. It needs no network.
func (a *Actions) KnownAccounts(context.Context) ([]github.Account, error) {
	env := a.config.Env()
	if _, err := FindGH(env); err != nil {
		return nil, err
	}
	return github.Accounts(env)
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

func (a *Actions) caller(call GHCall) (dir string, account github.Account, err error) {
	if call.Session == "" {
		w, err := a.FindWorkspace(string(call.Workspace))
		return w.Dir, w.Account, err
	}
	s, err := a.Find(string(call.Session))
	due := a.Membership().Get().Due(string(s.ID))
	if due.Fault != "" {
		err = notAttached(due.Account, due.Fault)
	}
	return s.Dir, due.Account, err
}
