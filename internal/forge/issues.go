package forge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"perch/internal/github"
	"perch/internal/plain"
)

const (
	maxBody   = 65_536
	maxLabels = 1000
)

// Issue is an issue, without its text.
type Issue struct {
	Repo   github.Repo `json:"repo"`
	Number int         `json:"number"`
	Title  string      `json:"title"`
	URL    string      `json:"url"`
	Author string      `json:"author"`
	Closed bool        `json:"closed"`
	// Reason is why it is closed, if it is and GitHub knows.
	Reason   Reason    `json:"reason"`
	Labels   []string  `json:"labels"`
	Comments int       `json:"comments"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
}

// ID is the same for as long as the issue exists, whatever its title.
func (i Issue) ID() string { return lastingID("issue", i.Repo, i.Number) }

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
		return fmt.Errorf("%q is no reason to close an issue; use %s or %s", r, Completed, NotPlanned)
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

type issueNode struct {
	Number                              int
	ID, Title, Body, State, StateReason string
	Author                              actor
	CreatedAt, UpdatedAt                time.Time
	Labels                              connection[labelNode]
	Comments                            struct{ TotalCount int }
}

func (c Client) issue(n issueNode) Issue {
	i := Issue{
		Repo: c.Repo, Number: n.Number, Title: plain.Line(n.Title, maxTitle), URL: c.page("issues", n.Number), Author: n.Author.name(), Closed: n.State == "CLOSED",
		Labels: []string{}, Comments: n.Comments.TotalCount, Created: n.CreatedAt, Updated: n.UpdatedAt,
	}
	if i.Closed {
		i.Reason = Reason(strings.ToLower(n.StateReason))
	}
	for _, label := range n.Labels.Nodes {
		i.Labels = append(i.Labels, plain.Line(label.Name, maxName))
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
	v := variables{First: PageSize, After: after, Labels: filter.Labels, States: []string{"OPEN"}, Order: "CREATED_AT"}
	if filter.Closed {
		v.States, v.Order = []string{"CLOSED"}, "UPDATED_AT"
	}
	r, err := read[struct {
		HasIssuesEnabled bool
		Issues           connection[issueNode]
	}](ctx, c, query, v)
	if err == nil && !r.HasIssuesEnabled {
		err = &Fault{Kind: Refused, Cause: c.Repo.String() + " has its issues turned off", Fix: "turn them on, or choose another remote with gh repo set-default"}
	}
	return pageOf(c.Repo, r.Issues, c.issue), err
}

// Labels reads the names of the repository's labels, in order.
func (c Client) Labels(ctx context.Context) (names []string, err error) {
	const query = `query PerchLabels($owner: String!, $name: String!, $first: Int!, $after: String) { repository(owner: $owner, name: $name) {
		labels(first: $first, after: $after, orderBy: {field: NAME, direction: ASC}) { ` + pageFields + ` nodes { name } } } }`
	for v := (variables{First: 100}); ; {
		r, err := read[struct{ Labels connection[labelNode] }](ctx, c, query, v)
		for _, label := range r.Labels.Nodes {
			names = append(names, plain.Line(label.Name, maxName))
		}
		if v.After = r.Labels.PageInfo.EndCursor; !r.Labels.PageInfo.HasNextPage || len(names) >= maxLabels {
			return names, err
		}
	}
}

// Issue reads one issue.
func (c Client) Issue(ctx context.Context, number int) (IssueDetail, error) {
	const query = `query PerchIssue($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
		issue(number: $number) { id body ` + issueFields + ` } } }`
	r, err := read[struct{ Issue issueNode }](ctx, c, query, variables{Number: number})
	return IssueDetail{Issue: c.issue(r.Issue), Body: r.Issue.Body, node: r.Issue.ID}, err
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
	const (
		query    = `query PerchRepository($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id } }`
		mutation = `mutation PerchFileIssue($id: ID!, $title: String!, $body: String) {
			createIssue(input: {repositoryId: $id, title: $title, body: $body}) { issue { ` + issueFields + ` } } }`
	)
	if err := d.Check(); err != nil {
		return Issue{}, err
	}
	repository, err := read[struct{ ID string }](ctx, c, query, variables{})
	if err != nil {
		return Issue{}, err
	}
	r, err := operate[struct{ CreateIssue struct{ Issue issueNode } }](ctx, c, mutation,
		variables{ID: repository.ID, Title: plain.Line(d.Title, maxTitle), Body: d.Body})
	return c.issue(r.CreateIssue.Issue), err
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
	_, err = operate[struct{}](ctx, c, mutation, variables{ID: issue.node, Reason: strings.ToUpper(string(reason))})
	return err
}

// Reopen opens an issue again, unless it is open.
func (c Client) Reopen(ctx context.Context, number int) error {
	const mutation = `mutation PerchReopenIssue($id: ID!) { reopenIssue(input: {issueId: $id}) { issue { state } } }`
	issue, err := c.Issue(ctx, number)
	if err == nil && issue.Closed {
		_, err = operate[struct{}](ctx, c, mutation, variables{ID: issue.node})
	}
	return err
}
