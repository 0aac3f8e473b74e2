package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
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
	if err == nil && q.After == "" {
		_ = g.comments.NotePulls(time.Now(), github.OpenIn(page)) // the next list tries again
	}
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
	// Context is how many unchanged lines its diff has on each side of a change. Zero is the usual three.
	Context int `json:"context,omitempty"`
}

// PullDiff returns the unified diff of that version, whatever has been pushed since.
// One that GitHub will not give, for its size or its context, is fetched into the workspace's repository and worked out there.
func (g *GitHub) PullDiff(ctx context.Context, r PullVersion) ([]byte, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return nil, err
	}
	if r.Context > 0 {
		return repo.compare(ctx, r)
	}
	diff, refusal := repo.Diff(ctx, r.Pull)
	if refusal == nil || github.AsError(refusal).Kind != github.TooLarge {
		return diff, refusal
	}
	diff, err = repo.compare(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("%s, and git cannot work it out: %w", refusal.Error(), err)
	}
	return diff, nil
}

func (r repository) compare(ctx context.Context, version PullVersion) ([]byte, error) {
	p := version.Pull
	if err := p.CheckCommits(); err != nil {
		return nil, err
	}
	if !r.git.HasCommit(ctx, r.checkout, p.Head) || !r.git.HasCommit(ctx, r.checkout, p.BaseCommit) {
		if _, err := r.git.FetchUpstream(ctx, r.checkout, p.Ref(r.remotes), p.BaseCommit); err != nil {
			return nil, err
		}
	}
	return r.git.Compare(ctx, r.checkout, p.BaseCommit, p.Head, version.Context)
}

// sessionIn returns a live session that works in the checkout at root, and not in another that is nested in it.
func (g *GitHub) sessionIn(root string) (sessions.Session, bool) {
	root = persist.Resolve(root)
	return g.state.firstAgent(func(s sessions.Session) bool {
		return alive(s) && worksIn(s, root)
	})
}

// worksIn is false of a session that is only listed under root until it has its worktree.
func worksIn(s sessions.Session, root string) bool {
	return !s.Unplaced && slices.ContainsFunc([]string{s.Dir, s.Status.Cwd}, func(dir string) bool {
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
