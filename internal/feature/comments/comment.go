package comments

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"perch/internal/tool/diff"
)

// maxBytes is the most that a comment and its lines may hold, so that many fit in one prompt.
const maxBytes = 100_000

// Subject is what is under review: a session's checkout, or a pull request. Each is an id.
type Subject struct {
	Session string `json:"session,omitempty"`
	Pull    string `json:"pull,omitempty"`
}

// Comment is what the user has to say about some lines.
type Comment struct {
	ID string `json:"id"`
	Subject
	// Commit is the pull request's head when the comment was written.
	Commit string `json:"commit,omitempty"`
	// Closed is when the pull request was first found not to be open.
	Closed time.Time `json:"closed,omitzero"`
	Lines
	// More are the rest of a selection that spans several hunks or files.
	More []Lines `json:"more,omitempty"`
	Text string  `json:"text"`
}

// Parts returns all the lines that it is about, in order.
func (c Comment) Parts() []Lines { return append([]Lines{c.Lines}, c.More...) }

// Mapped returns the comment with each of its Parts passed through change.
func (c Comment) Mapped(change func(Lines) Lines) Comment {
	c.Lines, c.More = change(c.Lines), slices.Clone(c.More)
	for i, part := range c.More {
		c.More[i] = change(part)
	}
	return c
}

// FollowIn returns the comment with its lines as they are numbered in a diff.
func (c Comment) FollowIn(d diff.Diff) Comment {
	return c.Mapped(func(l Lines) Lines { return l.Follow(SourceIn(d, l.File)) })
}

// AnyOutdated reports whether any of its Parts is out of date.
func (c Comment) AnyOutdated() bool {
	return slices.ContainsFunc(c.Parts(), func(l Lines) bool { return l.Outdated })
}

// Places lists the Place of each of its Parts.
func (c Comment) Places() string {
	places := c.Place()
	for _, part := range c.More {
		places += ", " + part.Place()
	}
	return places
}

func (c Comment) check() error {
	if strings.TrimSpace(c.Text) == "" {
		return errors.New("the comment has no text")
	}
	size := len(c.Text)
	for _, part := range c.Parts() {
		size += len(strings.Join(slices.Concat(part.Quote, part.Removed), "\n"))
	}
	if size > maxBytes {
		return fmt.Errorf("a comment and its lines may hold at most %d KB", maxBytes/1000)
	}
	return nil
}
