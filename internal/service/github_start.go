package service

import (
	"context"
	"errors"
	"fmt"

	"perch/internal/feature/github"
	"perch/internal/feature/worktree"
	"perch/internal/tool/gh"
	"perch/sessions"
)

// StartIssue focuses the issue's session, or else starts one in the issue's own worktree. It changes nothing on GitHub.
func (g *GitHub) StartIssue(ctx context.Context, r Numbered) (sessions.Session, error) {
	id := func(repo gh.Repo) string { return github.Issue{Repo: repo, Number: r.Number}.ID() }
	return g.start(ctx, r, id, func(repo repository, start *Start) error {
		issue, err := repo.Issue(ctx, r.Number)
		if err != nil {
			return err
		}
		start.Label, start.Prompt = issue.Title, issue.Prompt()
		// A branch outlives its worktree if it was pushed or has commits of its own.
		start.Worktree = worktree.Request{Branch: repo.git.FreeBranch(ctx, repo.checkout, issue.Branch()), For: issue.ID()}
		return nil
	})
}

var errHasSession = errors.New("its branch has a session already")

// StartPull focuses the session in the checkout that has a pull request's branch, else starts
// one there, else starts one in a new worktree. It sends no prompt.
func (g *GitHub) StartPull(ctx context.Context, r Numbered) (sessions.Session, error) {
	var existing sessions.Session
	id := func(repo gh.Repo) string { return github.Pull{Repo: repo, Number: r.Number}.ID() }
	started, err := g.start(ctx, r, id, func(repo repository, start *Start) error {
		p, err := repo.Pull(ctx, r.Number)
		if err != nil {
			return err
		}
		branch, upstream := p.LocalBranch(repo.remotes)
		// If this fails, so does making the worktree, unless one of Perch's own can be put back.
		if own, _ := repo.git.TrackingBranch(ctx, repo.checkout, upstream, branch); own.Checkout != "" {
			existing, _ = g.sessionIn(own.Checkout)
		}
		if existing.ID != "" {
			return errHasSession
		}
		start.Label = fmt.Sprintf("#%d %s", p.Number, p.Title)
		start.Worktree = worktree.Request{Branch: branch, For: p.ID(), Follow: upstream, Foreign: p.Foreign(repo.remotes)}
		if start.Worktree.Foreign { // its checkout may be one that Perch did not make
			start.Args = start.Agent().WithoutProjectSettings(nil)
		}
		return nil
	})
	if errors.Is(err, errHasSession) {
		return existing, g.terminals.Focus(ctx, string(existing.ID))
	}
	return started, err
}

// start focuses the session in the worktree of an issue or a pull request. If there is none it starts one, whose
// tile does not wait for GitHub. describe then says what that session is to be.
func (g *GitHub) start(ctx context.Context, r Numbered, idIn func(gh.Repo) string, describe func(repository, *Start) error) (sessions.Session, error) {
	w, err := g.state.Workspace(string(r.Workspace))
	if err != nil {
		return sessions.Session{}, err
	}
	repo, err := g.locate(ctx, w)
	if err != nil {
		return sessions.Session{}, err
	}
	id := idIn(repo.remotes[0].Repo)
	unlock, err := g.starting.Lock(ctx, id)
	if err != nil {
		return sessions.Session{}, err
	}
	defer unlock()
	existing, _ := g.state.sessionInWorktreeFor(id)
	return g.terminals.focusOrStart(ctx, job{
		session: existing,
		restart: func() error { return g.sessions.restart(ctx, existing.ID) },
		start: func() (sessions.Session, error) {
			start := Start{Spec: sessions.Spec{Label: fmt.Sprint("#", r.Number)}, Workspace: string(w.ID)}
			return g.sessions.startAfter(ctx, start, "Asking GitHub…", func(start *Start) error {
				repo, err := g.connect(ctx, repo)
				if err != nil {
					return err
				}
				return describe(repo, start)
			})
		},
	})
}
