package service

import (
	"context"
	"fmt"
	"slices"

	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// PullPage reads one page of the open pull requests, newest first.
func (g *GitHub) PullPage(ctx context.Context, q Query) (github.Page[github.Pull], error) {
	repo, err := g.repository(ctx, q.Workspace)
	if err != nil {
		return github.Page[github.Pull]{}, err
	}
	page, err := repo.Pulls(ctx, q.After)
	g.owners.noteListed(q.Workspace, page.Items)
	return page, err
}

// OwnedPull is a pull request, with its open session if it has one.
type OwnedPull struct {
	github.Pull
	Session sessions.ID `json:"session"`
}

// Pulls reads the newest open pull requests.
func (g *GitHub) Pulls(ctx context.Context, q Query) (Found[OwnedPull], error) {
	return list(ctx, q, g.PullPage, func(p github.Pull) OwnedPull {
		s, _ := g.state.PullSession(q.Workspace, p)
		return OwnedPull{p, s.ID}
	})
}

// ReadPull reads one pull request.
func (g *GitHub) ReadPull(ctx context.Context, r Numbered) (github.PullDetail, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return github.PullDetail{}, err
	}
	return repo.Pull(ctx, r.Number)
}

// PullVersion is a pull request as it was when it was read.
type PullVersion struct {
	Workspace workspace.ID `json:"workspace"`
	Pull      github.Pull  `json:"pull"`
}

// PullDiff returns the unified diff of that version, whatever has been pushed since.
// One that GitHub will not give is fetched into the workspace's repository and worked out there.
func (g *GitHub) PullDiff(ctx context.Context, r PullVersion) ([]byte, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return nil, err
	}
	p := r.Pull
	diff, refusal := repo.Diff(ctx, p)
	if refusal == nil || github.AsError(refusal).Kind != github.TooLarge {
		return diff, refusal
	}
	_, err = repo.git.FetchUpstream(ctx, repo.checkout, p.Ref(repo.remotes), p.BaseCommit)
	if err == nil {
		diff, err = repo.git.Compare(ctx, repo.checkout, p.BaseCommit, p.Head)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, and git cannot work it out: %w", refusal.Error(), err)
	}
	return diff, nil
}

// StartPull focuses the session in the checkout that has a pull request's branch, else starts
// one there, else starts one in a new worktree. It sends no prompt.
func (g *GitHub) StartPull(ctx context.Context, r Numbered) (sessions.Session, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return sessions.Session{}, err
	}
	p, err := repo.Pull(ctx, r.Number)
	if err != nil {
		return sessions.Session{}, err
	}
	branch, upstream := p.LocalBranch(repo.remotes)
	unlock, err := g.starting.Lock(ctx, repo.checkout.Repository()+" "+branch)
	if err != nil {
		return sessions.Session{}, err
	}
	defer unlock()
	existing, found := g.state.sessionInWorktreeFor(p.ID())
	if !found {
		// If this fails, so does making the worktree, unless one of Perch's own can be put back.
		if own, _ := repo.git.TrackingBranch(ctx, repo.checkout, upstream, branch); own.Checkout != "" {
			existing, _ = g.sessionIn(own.Checkout)
		}
	}
	spec := sessions.Spec{Label: fmt.Sprintf("#%d %s", p.Number, p.Title)}
	request := worktree.Request{Branch: branch, For: p.ID(), Follow: upstream, Foreign: p.Foreign(repo.remotes)}
	if request.Foreign { // its checkout may be one that Perch did not make
		spec.Args = spec.Agent().WithoutProjectSettings(nil)
	}
	return g.focusOrStart(ctx, existing, Start{Spec: spec, Workspace: string(repo.workspace.ID), Worktree: request})
}

// sessionIn returns a live session that works in the checkout at root, and not in another that is nested in it.
func (g *GitHub) sessionIn(root string) (sessions.Session, bool) {
	root = persist.Resolve(root)
	return g.state.firstAgent(func(s sessions.Session) bool {
		return alive(s) && worksIn(s, root)
	})
}

func worksIn(s sessions.Session, root string) bool {
	return slices.ContainsFunc([]string{s.Dir, s.Status.Cwd}, func(dir string) bool {
		c, ok := git.Find(dir)
		return ok && c.Root == root
	})
}

// PullMerge is a pull request to merge.
type PullMerge struct {
	Numbered
	// Head is the commit that the user saw.
	Head string `json:"head"`
	// Method is one of the pull request's Methods, or empty for the first.
	Method github.Method `json:"method"`
}

// MergePull merges a pull request unless its head has changed, and returns the method that was used.
func (g *GitHub) MergePull(ctx context.Context, r PullMerge) (github.Method, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return "", err
	}
	defer g.noteEdit()
	method, err := repo.Merge(ctx, r.Number, r.Head, r.Method)
	if err == nil {
		g.owners.store.NoteMerge(pullowner.Ref{Repo: repo.Repo, Number: r.Number}, r.Head)
	}
	return method, err
}
