package service

import (
	"context"

	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/sessions"
)

// Issues reads the issues of a workspace's repository.
func (a *Actions) Issues(id workspace.ID, filter github.IssueFilter) github.Pager[github.Issue] {
	return pager(a, id, func(c github.Client, ctx context.Context, after string) (github.Page[github.Issue], error) {
		return c.Issues(ctx, filter, after)
	})
}

// IssueFeed returns a new feed of Issues, which also reads again after each change made from here. It does no I/O.
func (a *Actions) IssueFeed(id workspace.ID, filter github.IssueFilter) *github.Feed[github.Issue] {
	return github.NewFeed(a.Issues(id, filter), &a.forge.edited)
}

// IssueLabels reads the names of the labels that a workspace's issues can have.
func (a *Actions) IssueLabels(ctx context.Context, id workspace.ID) ([]string, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return nil, err
	}
	return h.Labels(ctx)
}

// IssueSession returns the open session in the worktree that was cut for an issue. It does no I/O.
func (a *Actions) IssueSession(issue github.Issue) (sessions.Session, bool) {
	return a.sessionFor(issue.ID())
}

// ReadIssue reads one issue afresh.
func (a *Actions) ReadIssue(ctx context.Context, id workspace.ID, number int) (github.IssueDetail, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return github.IssueDetail{}, err
	}
	return h.Issue(ctx, number)
}

// FileIssue opens an issue, as the workspace's account.
func (a *Actions) FileIssue(ctx context.Context, id workspace.ID, draft github.Draft) (github.Issue, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return github.Issue{}, err
	}
	defer a.noteEdit()
	return h.File(ctx, draft)
}

// CloseIssue closes an issue for all to see, so the caller asks the user first.
func (a *Actions) CloseIssue(ctx context.Context, id workspace.ID, number int, reason github.Reason) error {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return err
	}
	defer a.noteEdit()
	return h.Close(ctx, number, reason)
}

// ReopenIssue opens a closed issue again.
func (a *Actions) ReopenIssue(ctx context.Context, id workspace.ID, number int) error {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return err
	}
	defer a.noteEdit()
	return h.Reopen(ctx, number)
}

// StartIssue returns the issue's open session, or else starts one on it, in the worktree that was cut
// for it before or in a new one. It changes nothing on GitHub, and focuses nothing.
func (a *Actions) StartIssue(ctx context.Context, id workspace.ID, number int) (sessions.ID, error) {
	h, err := a.hosting(ctx, id)
	if err != nil {
		return "", err
	}
	issue, err := h.Issue(ctx, number)
	if err != nil {
		return "", err
	}
	end, err := a.forge.starting.Take(ctx, issue.ID())
	if err != nil {
		return "", err
	}
	defer end()
	open, _ := a.IssueSession(issue.Issue)
	return a.startOn(ctx, open, Start{
		Spec: sessions.Spec{Label: issue.Title, Prompt: issue.Prompt()}, Workspace: string(h.workspace.ID),
		// A branch outlives its worktree if it was pushed or has commits of its own.
		Worktree: worktree.Request{Branch: h.git.FreeBranch(ctx, h.checkout, issue.Branch()), For: issue.ID()},
	})
}
