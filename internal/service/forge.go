package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/status"
)

type forgeState struct {
	// edited is when something on GitHub was last changed from here.
	edited latest.Value[time.Time]
	// starting has a turn for each issue and branch, from looking for an open session until the new one is listed, so that two clicks start one.
	starting keylock.Turns
	pace     github.Pace
}

// Sites returns the hosts that gh may be pointed at for account. It would hand a token from the environment to any.
func (a *Actions) Sites(account gh.Account) ([]string, error) {
	sites := []string{account.Site()} // the zero account's is the usual host
	if !account.IsZero() {
		return sites, nil
	}
	known, err := gh.Accounts(a.config.Env())
	for _, k := range known {
		sites = append(sites, k.Site())
	}
	return sites, err
}

// QueryGitHub runs a GraphQL query on a host, as a session's account. The reply may come with an error.
func (a *Actions) QueryGitHub(ctx context.Context, session sessions.ID, host, query string) ([]byte, error) {
	account := a.Membership().Get().Due(string(session)).Account
	sites, err := a.Sites(account)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(sites, host) { // the host is a session's word
		return nil, fmt.Errorf("the session has no account on %s", host)
	}
	run := func(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
		return a.RunGH(ctx, GHCall{Session: session, Args: args, Stdin: stdin})
	}
	return github.Client{Repo: gh.Repo{Host: host}, GH: run, Account: account.String(), Pace: &a.forge.pace}.Query(ctx, query)
}

// hosted is a workspace's repository on GitHub, and the means to act there and in its checkout as its account.
type hosted struct {
	github.Client
	workspace workspace.Workspace
	remotes   []github.Remote
	git       git.Program
	checkout  git.Checkout
}

// hosting finds a workspace's repository. It needs no network.
func (a *Actions) hosting(ctx context.Context, id workspace.ID) (h hosted, err error) {
	if h.workspace, err = a.FindWorkspace(string(id)); err != nil {
		return h, err
	}
	w, env := h.workspace, a.config.Env()
	gh, err := FindGH(env)
	if err != nil {
		return h, github.MissingGH()
	}
	var all []git.Remote
	if checkout, ok := git.Find(w.Dir); ok {
		h.checkout = checkout
		if h.git, err = FindGit(env); err != nil {
			return h, err
		}
		if all, err = h.git.NamedRemotes(ctx, w.Dir); err != nil {
			return h, err
		}
	}
	sites, err := a.Sites(w.Account)
	if err != nil {
		return h, err
	}
	if h.remotes, err = github.Remotes(all, sites); err != nil {
		return h, err
	}
	if env, err = a.config.Identities.actAs(ctx, env, w.Dir, w.Account); err != nil {
		return h, &github.Fault{Kind: github.NoAccount, Cause: err.Error()}
	}
	gh.Env, h.git.Env = env, env
	h.Client = github.Client{Repo: h.remotes[0].Repo, Account: w.Account.String(), Pace: &a.forge.pace, GH: func(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
		return gh.Run(ctx, w.Dir, stdin, args...)
	}}
	return h, nil
}

// pager finds the repository anew for each page, so that a list recovers once a remote or an account is added.
func pager[T github.Item](a *Actions, id workspace.ID, read func(github.Client, context.Context, string) (github.Page[T], error)) github.Pager[T] {
	return func(ctx context.Context, after string) (github.Page[T], error) {
		h, err := a.hosting(ctx, id)
		if err != nil {
			return github.Page[T]{}, err
		}
		return read(h.Client, ctx, after)
	}
}

// noteEdit has the feeds read again. A change that failed counts too, as it may have been made all the same.
func (a *Actions) noteEdit() { a.forge.edited.Set(time.Now()) }

// sessionFor returns the Claude session in the worktree that was cut for a lasting id. It does no I/O.
func (a *Actions) sessionFor(id string) (sessions.Session, bool) {
	for _, w := range a.config.Worktrees.List().Get() {
		if w.For != id {
			continue
		}
		// A session that was started in a worktree has its real path.
		if s, ok := a.firstClaude(func(s sessions.Session) bool { return w.Holds(s.Dir) }); ok {
			return s, true
		}
	}
	return sessions.Session{}, false
}

// firstClaude prefers a session that has not stopped.
func (a *Actions) firstClaude(matches func(sessions.Session) bool) (sessions.Session, bool) {
	list := slices.DeleteFunc(slices.Clone(a.Sessions().Get()), func(s sessions.Session) bool { return !s.Can().Prompt || !matches(s) })
	if len(list) == 0 {
		return sessions.Session{}, false
	}
	return list[max(0, slices.IndexFunc(list, alive))], true
}

func alive(s sessions.Session) bool { return !s.Status.Ended || s.Status.State == status.Asleep }

// sessionIn returns a live Claude session that works in the checkout at root, and not in another that is nested in it.
func (a *Actions) sessionIn(root string) (sessions.Session, bool) {
	root = persist.Resolve(root)
	return a.firstClaude(func(s sessions.Session) bool {
		return alive(s) && slices.ContainsFunc([]string{s.Dir, s.Status.Cwd}, func(dir string) bool {
			c, ok := git.Find(dir)
			return ok && c.Root == root
		})
	})
}

// startOn returns open, a session that is on the job already, or else starts one. One that never
// came up is replaced, as a restart would go without its prompt.
func (a *Actions) startOn(ctx context.Context, open sessions.Session, start Start) (sessions.ID, error) {
	switch {
	case open.ID == "":
	case alive(open):
		return open.ID, nil
	case open.Status.Conversation != "":
		return open.ID, a.Restart(ctx, open.ID)
	default:
		if err := a.Close(ctx, open.ID); err != nil {
			return "", err
		}
	}
	return a.StartSession(ctx, start)
}
