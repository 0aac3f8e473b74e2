package service

import (
	"context"

	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/sessions"
)

// IssuePage reads one page of issues, newest first.
func (g *GitHub) IssuePage(ctx context.Context, q Query) (github.Page[github.Issue], error) {
	repo, err := g.repository(ctx, q.Workspace)
	if err != nil {
		return github.Page[github.Issue]{}, err
	}
	return repo.Issues(ctx, q.Filter, q.After)
}

// OwnedIssue is an issue, with its open session if it has one.
type OwnedIssue struct {
	github.Issue
	Session sessions.ID `json:"session"`
}

// Issues reads the newest issues.
func (g *GitHub) Issues(ctx context.Context, q Query) (Found[OwnedIssue], error) {
	return list(ctx, q, g.IssuePage, func(issue github.Issue) OwnedIssue {
		s, _ := g.state.IssueSession(issue)
		return OwnedIssue{issue, s.ID}
	})
}

// Labels reads the names of the labels that issues can have.
func (g *GitHub) Labels(ctx context.Context, id workspace.ID) ([]string, error) {
	repo, err := g.repository(ctx, id)
	if err != nil {
		return nil, err
	}
	return repo.Labels(ctx)
}

// ReadIssue reads one issue.
func (g *GitHub) ReadIssue(ctx context.Context, r Numbered) (github.IssueDetail, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return github.IssueDetail{}, err
	}
	return repo.Issue(ctx, r.Number)
}

// NewIssue is an issue to open.
type NewIssue struct {
	Workspace workspace.ID `json:"workspace"`
	Draft     github.Draft `json:"draft"`
}

// FileIssue opens an issue.
func (g *GitHub) FileIssue(ctx context.Context, r NewIssue) (github.Issue, error) {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return github.Issue{}, err
	}
	defer g.noteEdit()
	return repo.File(ctx, r.Draft)
}

// IssueClose is an issue to close.
type IssueClose struct {
	Numbered
	Reason github.Reason `json:"reason"`
}

// CloseIssue closes an issue for all to see, so the caller asks the user first.
func (g *GitHub) CloseIssue(ctx context.Context, r IssueClose) error {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return err
	}
	defer g.noteEdit()
	return repo.Close(ctx, r.Number, r.Reason)
}

// ReopenIssue opens a closed issue again.
func (g *GitHub) ReopenIssue(ctx context.Context, r Numbered) error {
	repo, err := g.repository(ctx, r.Workspace)
	if err != nil {
		return err
	}
	defer g.noteEdit()
	return repo.Reopen(ctx, r.Number)
}
