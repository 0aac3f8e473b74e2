package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"perch/internal/base/plain"
)

// maxPages bounds the checks and the review threads that are read of one pull request.
const maxPages = 10

// Feedback is what a pull request's checks and reviewers want changed.
type Feedback struct {
	Checks  []FailedCheck `json:"checks"`
	Threads []Thread      `json:"threads"`
	// Missing has a sentence for each part that could not be read.
	Missing []string `json:"missing,omitempty"`
}

// Empty reports whether nothing is known to need a fix.
func (f Feedback) Empty() bool { return len(f.Checks)+len(f.Threads) == 0 }

// Feedback reads the failing checks of p's Head and its unresolved review comments. It fails only if it can read neither.
func (c Client) Feedback(ctx context.Context, p Pull) (Feedback, error) {
	var f Feedback
	var checksErr, threadsErr error
	var reading sync.WaitGroup
	reading.Go(func() { f.Checks, checksErr = c.failedChecks(ctx, p.Head) })
	f.Threads, threadsErr = c.openThreads(ctx, p.Number)
	reading.Wait()
	if ctx.Err() != nil || checksErr != nil && threadsErr != nil && f.Empty() {
		return Feedback{}, cmp.Or(ctx.Err(), checksErr)
	}
	if checksErr != nil {
		f.Missing = append(f.Missing, "Not all checks could be read. "+plain.Sentence(checksErr.Error()))
	}
	if threadsErr != nil {
		f.Missing = append(f.Missing, "Not all review comments could be read. "+plain.Sentence(threadsErr.Error()))
	}
	return f, nil
}

// allNodes follows a connection to its end. With an error, it returns what it did read.
func allNodes[Node any](c Client, fetch func(after string) (*connection[Node], error)) (nodes []*Node, err error) {
	after := ""
	for range maxPages {
		page, err := fetch(after)
		if page == nil {
			return nodes, c.noAnswer(err)
		}
		nodes = append(nodes, slices.DeleteFunc(page.Nodes, func(n *Node) bool { return n == nil })...)
		if err != nil || !page.PageInfo.HasNextPage {
			return nodes, err
		}
		after = page.PageInfo.EndCursor
	}
	return nodes, fmt.Errorf("only the first %d are read", len(nodes))
}

// Text writes out the checks and the comments, as their authors wrote them.
func (f Feedback) Text() string {
	var text strings.Builder
	indented := func(indent, body string) {
		for line := range strings.Lines(body) {
			fmt.Fprintln(&text, strings.TrimRight(indent+line, " \r\n"))
		}
	}
	for _, check := range f.Checks {
		fmt.Fprintf(&text, "\nFailing check: %s (%s)\n", check.Name, check.Outcome)
		indented("  ", check.URL)
		indented("  ", check.NoLog)
		indented("    ", check.Log)
	}
	for _, thread := range f.Threads {
		fmt.Fprintf(&text, "\n%s\n", thread.Title())
		for _, comment := range thread.Comments {
			fmt.Fprintf(&text, "  %s wrote:\n", comment.Author)
			indented("    ", comment.Body)
		}
		indented("  ", thread.Omission())
	}
	return strings.TrimSpace(text.String())
}
