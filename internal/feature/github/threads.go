package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"perch/internal/base/plain"
)

const maxComment = 4000

// Thread is an unresolved review comment with its replies, or else the text of a review that asks for changes.
type Thread struct {
	// Path is empty for a review's own text.
	Path string `json:"path,omitempty"`
	// From and To are its lines, or zero if it is about the whole file.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
	// Outdated says that those lines have changed since, and Removed that they are of the base.
	Outdated bool      `json:"outdated,omitempty"`
	Removed  bool      `json:"removed,omitempty"`
	Comments []Comment `json:"comments"`
	// More counts the replies that were not read.
	More int `json:"more,omitempty"`
}

// Comment is what one reviewer wrote, in Markdown.
type Comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

// Title says what a thread is about.
func (t Thread) Title() string {
	if t.Path == "" {
		return "Changes requested"
	}
	title := "Unresolved comment on " + t.Path
	if t.From < t.To {
		title += fmt.Sprintf(":%d-%d", t.From, t.To)
	} else if t.To > 0 {
		title += fmt.Sprint(":", t.To)
	}
	if t.Outdated {
		title += " (the lines have changed since)"
	} else if t.Removed {
		title += " (as numbered in the base)"
	}
	return title
}

// Omission is a sentence on the replies that were not read, if there are any.
func (t Thread) Omission() string {
	if t.More == 0 {
		return ""
	}
	return fmt.Sprintf("Later replies on GitHub: %d.", t.More)
}

type commentNode struct {
	Author      actor
	Body, State string
}

func (n *commentNode) comment() Comment {
	return Comment{n.Author.name(nil), clip(strings.TrimSpace(n.Body), maxComment)}
}

type threadNode struct {
	IsResolved, IsOutdated                           bool
	Path, DiffSide                                   string
	Line, StartLine, OriginalLine, OriginalStartLine int
	Comments                                         connection[commentNode]
}

func (n *threadNode) thread() Thread {
	t := Thread{
		Path: plain.Line(n.Path, maxTitle), From: cmp.Or(n.StartLine, n.Line), To: n.Line, Outdated: n.IsOutdated, Removed: n.DiffSide == "LEFT",
		More: max(n.Comments.TotalCount-len(n.Comments.Nodes), 0),
	}
	if n.Line == 0 {
		t.From, t.To = cmp.Or(n.OriginalStartLine, n.OriginalLine), n.OriginalLine
	}
	for _, c := range n.Comments.Nodes {
		if c != nil && c.State != "PENDING" { // the account's own draft
			t.Comments = append(t.Comments, c.comment())
		}
	}
	return t
}

func (c Client) openThreads(ctx context.Context, number int) (threads []Thread, err error) {
	const query = `query PerchThreads($owner: String!, $name: String!, $number: Int!, $first: Int!, $after: String) { repository(owner: $owner, name: $name) {
		pullRequest(number: $number) { latestOpinionatedReviews(first: 100) { nodes { author { login } body state } }
		reviewThreads(first: $first, after: $after) { ` + pageFields + ` nodes { isResolved isOutdated path diffSide line startLine originalLine originalStartLine
		comments(first: 20) { totalCount nodes { author { login } body state } } } } } } }`
	type reply struct {
		PullRequest struct {
			LatestOpinionatedReviews connection[commentNode]
			ReviewThreads            *connection[threadNode]
		}
	}
	nodes, err := allNodes(c, func(after string) (*connection[threadNode], error) {
		r, _, err := read[reply](ctx, c, query, variables{Number: number, First: PageSize, After: after})
		for _, review := range r.PullRequest.LatestOpinionatedReviews.Nodes {
			if after == "" && review != nil && review.State == "CHANGES_REQUESTED" && strings.TrimSpace(review.Body) != "" {
				threads = append(threads, Thread{Comments: []Comment{review.comment()}})
			}
		}
		return r.PullRequest.ReviewThreads, err
	})
	for _, n := range nodes {
		if t := n.thread(); !n.IsResolved && len(t.Comments) > 0 {
			threads = append(threads, t)
		}
	}
	return threads, err
}
