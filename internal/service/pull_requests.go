package service

import (
	"context"
	"fmt"

	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/sessions"
)

// OpenPulls reads the open pull requests of a workspace's repository, newest first.
func (a *Actions) OpenPulls(id workspace.ID) github.Pager[github.Pull] {
	return pager(a, id, github.Client.Pulls)
}

// PullFeed returns a new feed of OpenPulls, which also reads again after each merge. It does no I/O.
func (a *Actions) PullFeed(id workspace.ID) *github.Feed[github.Pull] {
	return github.NewFeed(a.OpenPulls(id), &a.forge.edited)
}

// PullSession returns the open session that made a pull request, else the one that StartPull made a
// worktree for, else one of the workspace's that is on its branch. It does no I/O.
func (a *Actions) PullSession(id workspace.ID, p github.Pull) (sessions.Session, bool) {
	for _, made := range a.Pulls().Get().Pulls {
		if made.Ref == (pullowner.Ref{Repo: p.Repo, Number: p.Number}) {
			if s, ok := a.firstClaude(func(s sessions.Session) bool { return string(s.ID) == made.Session }); ok {
				return s, true
			}
		}
	}
	if s, ok := a.sessionFor(p.ID()); ok || p.Fork {
		return s, ok
	}
	table, facts := a.Membership().Get(), a.Facts().Get()
	return a.firstClaude(func(s sessions.Session) bool {
		w, _ := table.Of(string(s.ID))
		return w.ID == id && facts[s.ID].Branch == p.Branch
	})
}

// ReadPull reads one pull request afresh.
func (a *Actions) ReadPull(ctx context.Context, id workspace.ID, number int) (github.PullDetail, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return github.PullDetail{}, err
	}
	return h.Pull(ctx, number)
}

// PullDiff returns the unified diff of p's Head, whatever has been pushed since.
// One that GitHub will not give is fetched into the workspace's repository and worked out there.
func (a *Actions) PullDiff(ctx context.Context, id workspace.ID, p github.Pull) ([]byte, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return nil, err
	}
	diff, refusal := h.Diff(ctx, p)
	if refusal == nil || github.FaultOf(refusal).Kind != github.TooLarge {
		return diff, refusal
	}
	if _, err = h.git.FetchUpstream(ctx, h.checkout, p.Ref(h.remotes), p.BaseCommit); err == nil {
		diff, err = h.git.Compare(ctx, h.checkout, p.BaseCommit, p.Head)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, and git cannot work it out: %w", refusal.Error(), err)
	}
	return diff, nil
}

// StartPull returns a session on a pull request's branch: one that is open in the checkout which has that
// branch, else a new one there, else a new one in a new worktree. It sends no prompt, and focuses nothing.
func (a *Actions) StartPull(ctx context.Context, id workspace.ID, number int) (sessions.ID, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return "", err
	}
	p, err := h.Pull(ctx, number)
	if err != nil {
		return "", err
	}
	branch, upstream := p.LocalBranch(h.remotes)
	end, err := a.forge.starting.Take(ctx, h.checkout.Repository()+" "+branch)
	if err != nil {
		return "", err
	}
	defer end()
	open, found := a.sessionFor(p.ID())
	if !found {
		// If this fails, so does the cut, unless it can put back a worktree of Perch's own.
		if own, _ := h.git.Follower(ctx, h.checkout, upstream, branch); own.Checkout != "" {
			open, _ = a.sessionIn(own.Checkout)
		}
	}
	spec := sessions.Spec{Label: fmt.Sprintf("#%d %s", p.Number, p.Title)}
	request := worktree.Request{Branch: branch, For: p.ID(), Follow: upstream, Foreign: p.Foreign(h.remotes)}
	if request.Foreign { // its checkout may be one that Perch did not make
		spec.Args = withoutProjectSettings(nil)
	}
	return a.startOn(ctx, open, Start{Spec: spec, Workspace: string(h.workspace.ID), Worktree: request})
}

// MergePull merges a pull request, unless its head is no longer the commit that the user saw.
// The method is one of its Methods, or empty for the first. It returns the one that was used.
func (a *Actions) MergePull(ctx context.Context, id workspace.ID, number int, head string, method github.Method) (github.Method, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return "", err
	}
	defer a.noteEdit()
	return h.Merge(ctx, number, head, method)
}
