package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/comments"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/sessions"
)

// GitHub reads and changes the issues and pull requests of each workspace's repository, as the workspace's account.
type GitHub struct {
	state     *State
	accounts  *Accounts
	sessions  *Sessions
	terminals *Terminals
	sending   *Sending
	owners    *PullOwners
	comments  *comments.Store

	edited latest.Value[time.Time]
	// starting has a lock for each issue and pull request, so that two clicks start one session.
	starting keylock.Map
	throttle github.Throttle
}

// Numbered names a pull request or an issue.
type Numbered struct {
	Workspace workspace.ID `json:"workspace"`
	Number    int          `json:"number"`
}

// Query asks for a part of a list. Only issues have a filter.
type Query struct {
	Workspace workspace.ID       `json:"workspace"`
	Filter    github.IssueFilter `json:"filter"`
	// After is the cursor of one page, and Limit the length of a whole list.
	After string `json:"after,omitempty"`
	Limit int    `json:"limit"`
}

// Found is the start of a list, and the length of all of it.
type Found[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
	// Missing is why GitHub left out a part.
	Missing string `json:"missing,omitempty"`
}

// list reads pages up to the query's limit, and passes each item through convert.
func list[T github.Item, Listed any](
	ctx context.Context, q Query, page func(context.Context, Query) (github.Page[T], error), convert func(T) Listed,
) (Found[Listed], error) {
	all, err := Pager(q, page).ReadUpTo(ctx, q.Limit)
	found := Found[Listed]{Total: all.Total}
	if all.Missing != nil {
		found.Missing = all.Missing.Cause
	}
	for _, item := range all.Items {
		found.Items = append(found.Items, convert(item))
	}
	return found, err
}

// Pager reads the pages of a query.
func Pager[T github.Item](q Query, page func(context.Context, Query) (github.Page[T], error)) github.Pager[T] {
	return func(ctx context.Context, after string) (github.Page[T], error) {
		return page(ctx, Query{Workspace: q.Workspace, Filter: q.Filter, After: after})
	}
}

// repository is a workspace's repository on GitHub, and the means to act there and in its checkout as its account.
type repository struct {
	github.Client
	workspace workspace.Workspace
	remotes   []github.Remote
	git       git.Program
	checkout  git.Checkout
}

// repository is looked up for each call, so that a list recovers once a remote or an account is added. It needs no network.
func (g *GitHub) repository(ctx context.Context, id workspace.ID) (repository, error) {
	w, err := g.state.Workspace(string(id))
	if err != nil {
		return repository{}, err
	}
	return g.repositoryAt(ctx, w)
}

// repositoryOf is that of a session's checkout, as the session's account. It need be in no workspace.
func (g *GitHub) repositoryOf(ctx context.Context, s sessions.Session) (repository, error) {
	members := g.state.Membership.Get()
	next := members.NextLaunch(string(s.ID))
	if err := members.IdentityErr(string(s.ID)); err != nil || next.Error != "" {
		return repository{}, cmp.Or(err, notAttached(next.Account, next.Error))
	}
	return g.repositoryAt(ctx, workspace.Workspace{Dir: gitFolder(s.Dir, s.Status.Cwd), Account: next.Account})
}

func (g *GitHub) repositoryAt(ctx context.Context, w workspace.Workspace) (repository, error) {
	r, err := g.locate(ctx, w)
	if err != nil {
		return r, err
	}
	return g.connect(ctx, r)
}

// locate finds the remotes. The repository has no Client until connect, which may have to wait for a token.
func (g *GitHub) locate(ctx context.Context, w workspace.Workspace) (_ repository, err error) {
	if _, err := FindGH(g.accounts.env()); err != nil {
		return repository{}, github.MissingGH()
	}
	r := repository{workspace: w}
	var remotes []git.Remote
	if checkout, ok := git.Find(w.Dir); ok {
		r.checkout = checkout
		r.git, err = g.accounts.git()
		if err == nil {
			remotes, err = r.git.NamedRemotes(ctx, w.Dir)
		}
	}
	hosts, hostsErr := g.accounts.hosts(w.Account)
	if err := cmp.Or(err, hostsErr); err != nil {
		return r, err
	}
	r.remotes, err = github.Remotes(remotes, hosts)
	return r, err
}

func (g *GitHub) connect(ctx context.Context, r repository) (repository, error) {
	w := r.workspace
	program, err := g.accounts.ghAs(ctx, w.Account, w.Dir)
	if err != nil {
		return r, &github.Error{Kind: github.NoAccount, Cause: err.Error()}
	}
	r.git.Env = program.Env
	r.Client = g.client(program, w.Dir, w.Account, r.remotes[0].Repo)
	return r, nil
}

func (g *GitHub) client(program gh.Program, dir string, account gh.Account, repo gh.Repo) github.Client {
	return github.Client{Repo: repo, Account: account.String(), Throttle: &g.throttle, GH: func(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
		return program.Run(ctx, dir, stdin, args...)
	}}
}

// queryAs runs a GraphQL query on a host, as a session's account. The reply may come with an error.
func (g *GitHub) queryAs(ctx context.Context, id sessions.ID, host, query string) ([]byte, error) {
	s, err := g.state.Session(id)
	members := g.state.Membership.Get()
	next := members.NextLaunch(string(id))
	if next.Error != "" {
		err = notAttached(next.Account, next.Error)
	}
	hosts, hostsErr := g.accounts.hosts(next.Account)
	if err := cmp.Or(members.IdentityErr(string(id)), err, hostsErr); err != nil {
		return nil, err
	}
	if !slices.Contains(hosts, host) { // a session named it
		return nil, fmt.Errorf("the session has no account on %s", host)
	}
	program, err := g.accounts.ghAs(ctx, next.Account, s.Dir)
	if err != nil {
		return nil, err
	}
	return g.client(program, s.Dir, next.Account, gh.Repo{Host: host}).Query(ctx, query)
}

// noteEdit has the lists read again. A change that failed counts too, as it may have been made anyway.
func (g *GitHub) noteEdit() { g.edited.Set(time.Now()) }
