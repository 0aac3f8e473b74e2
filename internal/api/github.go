package api

import (
	"context"
	"net/http"
	"slices"

	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
)

// The calls about a workspace's pull requests and issues.
const (
	Pulls       Method[Query, Found[OwnedPull]]      = "pulls"
	ReadPull    Method[Numbered, github.PullDetail]  = "read-pull"
	PullDiff    Method[Numbered, []byte]             = "pull-diff"
	StartPull   Method[Numbered, sessions.Session]   = "start-pull"
	MergePull   Method[Merging, github.Method]       = "merge-pull"
	Issues      Method[Query, Found[OwnedIssue]]     = "issues"
	ReadIssue   Method[Numbered, github.IssueDetail] = "read-issue"
	FileIssue   Method[Filing, github.Issue]         = "file-issue"
	CloseIssue  Method[Closing, None]                = "close-issue"
	ReopenIssue Method[Numbered, None]               = "reopen-issue"
	StartIssue  Method[Numbered, sessions.Session]   = "start-issue"
)

// Query asks for the start of a list. Only issues have a filter.
type Query struct {
	Workspace workspace.ID       `json:"workspace"`
	Limit     int                `json:"limit"`
	Filter    github.IssueFilter `json:"filter"`
}

// Found is the start of a list, and the length of all of it.
type Found[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
	// Missing is why GitHub left out a part.
	Missing string `json:"missing,omitempty"`
}

// OwnedPull is a pull request, with its open session if it has one.
type OwnedPull struct {
	github.Pull
	Session sessions.ID `json:"session"`
}

// OwnedIssue is an issue, with its open session if it has one.
type OwnedIssue struct {
	github.Issue
	Session sessions.ID `json:"session"`
}

// Numbered names a pull request or an issue.
type Numbered struct {
	Workspace workspace.ID `json:"workspace"`
	Number    int          `json:"number"`
}

// Merging is the request of MergePull.
type Merging struct {
	Numbered
	Head   string        `json:"head"`
	Method github.Method `json:"method"`
}

// Filing is the request of FileIssue.
type Filing struct {
	Workspace workspace.ID `json:"workspace"`
	Draft     github.Draft `json:"draft"`
}

// Closing is the request of CloseIssue.
type Closing struct {
	Numbered
	Reason github.Reason `json:"reason"`
}

func routeGitHub(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Pulls, func(ctx context.Context, q Query) (Found[OwnedPull], error) {
		return take(ctx, a.OpenPulls(q.Workspace), q.Limit, func(p github.Pull) OwnedPull {
			s, _ := a.PullSession(q.Workspace, p)
			return OwnedPull{p, s.ID}
		})
	})
	handle(mux, ReadPull, numbered(a.ReadPull))
	handle(mux, PullDiff, func(ctx context.Context, n Numbered) ([]byte, error) {
		p, err := a.ReadPull(ctx, n.Workspace, n.Number)
		if err != nil {
			return nil, err
		}
		return a.PullDiff(ctx, n.Workspace, p.Pull)
	})
	handle(mux, StartPull, playing(a, a.StartPull))
	handle(mux, MergePull, func(ctx context.Context, m Merging) (github.Method, error) {
		return a.MergePull(ctx, m.Workspace, m.Number, m.Head, m.Method)
	})

	handle(mux, Issues, func(ctx context.Context, q Query) (Found[OwnedIssue], error) {
		return take(ctx, a.Issues(q.Workspace, q.Filter), q.Limit, func(i github.Issue) OwnedIssue {
			s, _ := a.IssueSession(i)
			return OwnedIssue{i, s.ID}
		})
	})
	handle(mux, ReadIssue, numbered(a.ReadIssue))
	handle(mux, FileIssue, func(ctx context.Context, f Filing) (github.Issue, error) {
		return a.FileIssue(ctx, f.Workspace, f.Draft)
	})
	handle(mux, CloseIssue, func(ctx context.Context, c Closing) (None, error) {
		return None{}, a.CloseIssue(ctx, c.Workspace, c.Number, c.Reason)
	})
	handle(mux, ReopenIssue, func(ctx context.Context, n Numbered) (None, error) {
		return None{}, a.ReopenIssue(ctx, n.Workspace, n.Number)
	})
	handle(mux, StartIssue, playing(a, a.StartIssue))
}

func take[T github.Item, Owned any](ctx context.Context, pager github.Pager[T], limit int, own func(T) Owned) (Found[Owned], error) {
	page, err := pager.Take(ctx, limit)
	found := Found[Owned]{Total: page.Total}
	if page.Missing != nil {
		found.Missing = page.Missing.Cause
	}
	for _, item := range page.Items {
		found.Items = append(found.Items, own(item))
	}
	return found, err
}

func numbered[Result any](do func(context.Context, workspace.ID, int) (Result, error)) func(context.Context, Numbered) (Result, error) {
	return func(ctx context.Context, n Numbered) (Result, error) { return do(ctx, n.Workspace, n.Number) }
}

// playing focuses a session that was open already. A new one opens no window, as with perch new.
func playing(a *service.Actions, start func(context.Context, workspace.ID, int) (sessions.ID, error)) func(context.Context, Numbered) (sessions.Session, error) {
	return starting(a, func(ctx context.Context, n Numbered) (sessions.ID, error) {
		before := a.Sessions().Get()
		id, err := start(ctx, n.Workspace, n.Number)
		if err == nil && slices.ContainsFunc(before, func(s sessions.Session) bool { return s.ID == id }) {
			err = a.Focus(id)
		}
		return id, err
	})
}
