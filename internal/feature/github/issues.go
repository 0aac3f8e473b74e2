package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

const (
	maxBody   = 65_536
	maxLabels = 1000
)

// Issue is an issue, without its text.
type Issue struct {
	Repo   gh.Repo `json:"repo"`
	Number int     `json:"number"`
	Title  string  `json:"title"`
	URL    string  `json:"url"`
	Author string  `json:"author"`
	Closed bool    `json:"closed"`
	// Reason is why it is closed, if it is and GitHub knows.
	Reason   Reason    `json:"reason"`
	Labels   []string  `json:"labels"`
	Comments int       `json:"comments"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
}

// ID is the same for as long as the issue exists, whatever its title.
func (i Issue) ID() string { return stableID("issue", i.Repo, i.Number) }

// State says in words whether it is open, or why it is closed.
func (i Issue) State() string {
	switch {
	case !i.Closed:
		return "open"
	case i.Reason == "":
		return "closed"
	}
	return "closed as " + i.Reason.Words()
}

// Reason is why an issue is closed.
type Reason string

// The reasons that can be given. GitHub may report others, such as duplicate.
const (
	Completed  Reason = "completed"
	NotPlanned Reason = "not_planned"
)

// Check says why r cannot be given.
func (r Reason) Check() error {
	if r != Completed && r != NotPlanned {
		return fmt.Errorf("%q is not a reason to close an issue; use %s or %s", r, Completed, NotPlanned)
	}
	return nil
}

// Words returns the reason as GitHub's pages spell it.
func (r Reason) Words() string { return strings.ReplaceAll(string(r), "_", " ") }

// IssueDetail is an issue with its text.
type IssueDetail struct {
	Issue
	// Body is in Markdown.
	Body string `json:"body"`

	node string
}

const issueFields = `number title author { login } state stateReason createdAt updatedAt labels(first: 20) { nodes { name } } comments { totalCount }`

type labelNode struct{ Name string }

// ID is the name, made printable.
func (l labelNode) ID() string { return plain.Line(l.Name, maxName) }

type issueNode struct {
	Number                              int
	ID, Title, Body, State, StateReason string
	Author                              actor
	CreatedAt, UpdatedAt                time.Time
	Labels                              connection[labelNode]
	Comments                            struct{ TotalCount int }
}

func (c Client) issue(n issueNode, errs gh.Errors) Issue {
	i := Issue{
		Repo: c.Repo, Number: n.Number, Title: plain.Line(n.Title, maxTitle), URL: c.page("issues", n.Number), Author: n.Author.name(errs), Closed: n.State == "CLOSED",
		Labels: []string{}, Comments: n.Comments.TotalCount, Created: n.CreatedAt, Updated: n.UpdatedAt,
	}
	if i.Closed {
		i.Reason = Reason(strings.ToLower(n.StateReason))
	}
	for _, label := range n.Labels.Nodes {
		if label != nil {
			i.Labels = append(i.Labels, label.ID())
		}
	}
	return i
}

// IssueFilter says which issues to list.
type IssueFilter struct {
	Closed bool `json:"closed"`
	// Labels, unless empty, keeps the issues that have any of them.
	Labels []string `json:"labels"`
}

// Issues reads a page of issues: open ones newest first, closed ones by when they last changed.
func (c Client) Issues(ctx context.Context, filter IssueFilter, after string) (Page[Issue], error) {
	const query = `query PerchIssues($owner: String!, $name: String!, $first: Int!, $after: String,
		$states: [IssueState!], $labels: [String!], $order: IssueOrderField!) { repository(owner: $owner, name: $name) { hasIssuesEnabled
		issues(states: $states, labels: $labels, first: $first, after: $after, orderBy: {field: $order, direction: DESC}) {
		` + pageFields + ` nodes { ` + issueFields + ` } } } }`
	v := variables{After: after, Labels: filter.Labels, States: []string{"OPEN"}, Order: "CREATED_AT"}
	if filter.Closed {
		v.States, v.Order = []string{"CLOSED"}, "UPDATED_AT"
	}
	return readPage(c, "issues", PageSize, func(size int) (*connection[issueNode], gh.Errors, error) {
		v.First = size
		r, errs, err := read[struct {
			HasIssuesEnabled bool
			Issues           *connection[issueNode]
		}](ctx, c, query, v)
		if err == nil && !r.HasIssuesEnabled {
			return nil, nil, &Error{Kind: Refused, Cause: c.Repo.String() + " has its issues turned off", Fix: "turn them on, or choose another remote with gh repo set-default"}
		}
		return r.Issues, errs.Under("issues"), err
	}, c.issue)
}

// Labels reads the names of the repository's labels, in order.
func (c Client) Labels(ctx context.Context) (names []string, err error) {
	const query = `query PerchLabels($owner: String!, $name: String!, $first: Int!, $after: String) { repository(owner: $owner, name: $name) {
		labels(first: $first, after: $after, orderBy: {field: NAME, direction: ASC}) { ` + pageFields + ` nodes { name } } } }`
	labels, err := Pager[labelNode](func(ctx context.Context, after string) (Page[labelNode], error) {
		return readPage(c, "labels", 2*PageSize, func(size int) (*connection[labelNode], gh.Errors, error) {
			r, errs, err := read[struct{ Labels *connection[labelNode] }](ctx, c, query, variables{First: size, After: after})
			return r.Labels, errs.Under("labels"), err
		}, func(l labelNode, _ gh.Errors) labelNode { return l })
	}).ReadUpTo(ctx, maxLabels)
	for _, label := range labels.Items {
		names = append(names, label.ID())
	}
	return names, err
}

// Issue reads one issue.
func (c Client) Issue(ctx context.Context, number int) (IssueDetail, error) {
	const query = `query PerchIssue($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
		issue(number: $number) { id body ` + issueFields + ` } } }`
	r, errs, err := read[struct{ Issue issueNode }](ctx, c, query, variables{Number: number})
	n, errs := r.Issue, errs.Under("issue")
	if n.State == "" || n.Body == "" && errs.Hide("body") {
		return IssueDetail{}, c.noAnswer(err)
	}
	return IssueDetail{Issue: c.issue(n, errs), Body: n.Body, node: n.ID}, nil
}

// Draft is an issue that is yet to be filed.
type Draft struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// Check says why GitHub would refuse d.
func (d Draft) Check() error {
	switch title := plain.Line(d.Title, maxTitle+1); {
	case title == "":
		return errors.New("an issue needs a title")
	case utf8.RuneCountInString(title) > maxTitle:
		return fmt.Errorf("the title is over GitHub's limit of %d characters", maxTitle)
	case utf8.RuneCountInString(d.Body) > maxBody:
		return fmt.Errorf("the text is over GitHub's limit of %d characters", maxBody)
	}
	return nil
}

// File opens an issue.
func (c Client) File(ctx context.Context, d Draft) (Issue, error) {
	const mutation = `mutation PerchFileIssue($id: ID!, $title: String!, $body: String) {
		createIssue(input: {repositoryId: $id, title: $title, body: $body}) { issue { ` + issueFields + ` } } }`
	if err := d.Check(); err != nil {
		return Issue{}, err
	}
	id, err := c.repositoryID(ctx)
	if err != nil {
		return Issue{}, err
	}
	title, began := plain.Line(d.Title, maxTitle), time.Now().Truncate(time.Second)
	r, errs, err := operate[mutationReply](ctx, c, mutation, variables{ID: id, Title: title, Body: d.Body})
	if n := r.CreateIssue.Issue; n.Number != 0 {
		return c.issue(n, errs.Under("createIssue.issue")), nil
	}
	var filed Issue
	err = confirm(ctx, "the issue was filed", err, func() (bool, error) {
		newest, err := c.Issues(ctx, IssueFilter{}, "")
		i := slices.IndexFunc(newest.Items, func(i Issue) bool { return i.Title == title && !i.Created.Before(began) })
		if i >= 0 {
			filed = newest.Items[i]
		}
		return i >= 0, err
	})
	return filed, err
}

// Close closes an open issue.
func (c Client) Close(ctx context.Context, number int, reason Reason) error {
	const mutation = `mutation PerchCloseIssue($id: ID!, $reason: IssueClosedStateReason!) {
		closeIssue(input: {issueId: $id, stateReason: $reason}) { issue { state } } }`
	if err := reason.Check(); err != nil {
		return err
	}
	issue, err := c.Issue(ctx, number)
	switch {
	case err != nil:
		return err
	case issue.Closed: // GitHub would replace the reason that someone else gave
		return fmt.Errorf("#%d is closed already", number)
	}
	r, _, err := operate[mutationReply](ctx, c, mutation, variables{ID: issue.node, Reason: strings.ToUpper(string(reason))})
	if r.CloseIssue.Issue.State == "CLOSED" {
		return nil
	}
	return confirm(ctx, fmt.Sprintf("#%d was closed", number), err, func() (bool, error) {
		now, err := c.Issue(ctx, number)
		return now.Closed, err
	})
}

// Reopen opens an issue again, unless it is open.
func (c Client) Reopen(ctx context.Context, number int) error {
	const mutation = `mutation PerchReopenIssue($id: ID!) { reopenIssue(input: {issueId: $id}) { issue { state } } }`
	issue, err := c.Issue(ctx, number)
	if err != nil || !issue.Closed {
		return err
	}
	r, _, err := operate[mutationReply](ctx, c, mutation, variables{ID: issue.node})
	if r.ReopenIssue.Issue.State == "OPEN" {
		return nil
	}
	return confirm(ctx, fmt.Sprintf("#%d was reopened", number), err, func() (bool, error) {
		now, err := c.Issue(ctx, number)
		return !now.Closed, err
	})
}
