package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/feature/comments"
	"perch/internal/tool/diff"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
)

// maxCommentedFile is the size beyond which a diff does not show a file either.
const maxCommentedFile = 8 << 20

// Comments collects the user's review comments, and sends them to a session as one prompt.
type Comments struct {
	store     *comments.Store
	checkouts *Checkouts
	github    *GitHub
	sending   *Sending

	sendMu sync.Mutex // so that no comment is sent twice
}

// Review is a session's checkout or, if Pull is set, a pull request. Session is then needed only to send.
type Review struct {
	Session sessions.ID  `json:"session,omitempty"`
	Pull    *PullVersion `json:"pull,omitempty"`
}

func (r Review) subject() comments.Subject {
	if r.Pull != nil {
		return comments.Subject{Pull: r.Pull.Pull.ID()}
	}
	return comments.Subject{Session: string(r.Session)}
}

// NewComment is a comment to add. Lines that quote nothing are read from the session's checkout.
type NewComment struct {
	Review
	Lines comments.Lines   `json:"lines"`
	More  []comments.Lines `json:"more,omitempty"`
	Text  string           `json:"text"`
}

// Add saves a comment.
func (c *Comments) Add(_ context.Context, r NewComment) (comments.Comment, error) {
	comment := comments.Comment{Subject: r.subject(), Lines: r.Lines, More: r.More, Text: r.Text}
	var err error
	switch {
	case r.Pull != nil:
		comment.Commit = r.Pull.Pull.Head
	case len(r.Lines.Quote)+len(r.Lines.Removed) == 0:
		comment.Lines, err = c.quote(r.Session, r.Lines)
	default: // the whole file says more about the lines than the diff that they were selected in
		comment = comment.Mapped(func(l comments.Lines) comments.Lines {
			source, unread := c.read(r.Session, l.File)
			if now := l.Follow(source); len(l.Quote) > 0 && unread == nil && !now.Outdated {
				return now.QuotedFrom(source)
			}
			return l
		})
	}
	if err != nil {
		return comment, err
	}
	return c.store.Add(comment)
}

// quote completes lines that the user has named. A relative path is from the top of the checkout, else from the working folder.
func (c *Comments) quote(id sessions.ID, l comments.Lines) (comments.Lines, error) {
	dir, top, err := c.checkouts.folders(id)
	if err != nil {
		return l, err
	}
	path, err := findFile(l.File, top, dir)
	if err != nil {
		return l, err
	}
	name, err := filepath.Rel(persist.Resolve(top), persist.Resolve(path))
	if err != nil || !filepath.IsLocal(name) {
		return l, fmt.Errorf("%s is outside %s", l.File, top)
	}
	l.File = filepath.ToSlash(name)
	source, err := c.read(id, l.File)
	if err != nil {
		return l, err
	}
	if l.First < 1 || l.Last < l.First || l.Last > len(source) {
		return l, fmt.Errorf("there is no %s: the file ends at line %d", l.Place(), len(source))
	}
	return l.QuotedFrom(source), nil
}

// read returns a file of a session's checkout as git sees it. One that has gone has no lines.
func (c *Comments) read(id sessions.ID, name string) (comments.Source, error) {
	_, top, err := c.checkouts.folders(id)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(top, filepath.FromSlash(name))
	if target, err := os.Readlink(path); err == nil {
		return comments.SourceOf(target), nil
	}
	content, err := persist.ReadFile(path, maxCommentedFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return comments.SourceOf(string(content)), err
}

// List returns the comments that are not yet sent, by file and line, with their lines where they are now.
func (c *Comments) List(ctx context.Context, r Review) ([]comments.Comment, error) {
	list, err := c.store.Of(r.subject())
	if err != nil {
		return nil, err
	}
	if r.Pull == nil {
		c.followInCheckout(r.Session, list)
	} else if err := c.followInPull(ctx, *r.Pull, list); err != nil {
		return nil, err
	}
	slices.SortStableFunc(list, func(a, b comments.Comment) int { return cmp.Or(cmp.Compare(a.File, b.File), a.First-b.First) })
	return list, nil
}

// followInCheckout leaves a comment where it was if its file cannot be read.
func (c *Comments) followInCheckout(id sessions.ID, list []comments.Comment) {
	sources := map[string]comments.Source{}
	for i, comment := range list {
		list[i] = comment.Mapped(func(l comments.Lines) comments.Lines {
			if sources[l.File] == nil {
				source, err := c.read(id, l.File)
				if err != nil {
					return l
				}
				sources[l.File] = source
			}
			return l.Follow(sources[l.File])
		})
	}
}

// followInPull asks GitHub only if a comment was written on another commit.
func (c *Comments) followInPull(ctx context.Context, version PullVersion, list []comments.Comment) error {
	if !slices.ContainsFunc(list, func(comment comments.Comment) bool { return comment.Commit != version.Pull.Head }) {
		return nil
	}
	follow := func(around int) error {
		version.Context = around
		patch, err := c.github.PullDiff(ctx, version)
		if err != nil {
			return err
		}
		parsed, err := diff.Parse(patch)
		if err != nil {
			return err
		}
		for i, comment := range list {
			if comment.Commit != version.Pull.Head {
				list[i] = comment.FollowIn(parsed)
			}
		}
		return nil
	}
	err := follow(0)
	if slices.ContainsFunc(list, comments.Comment.AnyOutdated) { // its lines may only be too far from any change
		_ = follow(diff.MaxLines) // without the whole files it stays out of date
	}
	return err
}

// CommentChange names a comment, and has its new text if it is to be edited.
type CommentChange struct {
	Review
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// Edit replaces a comment's text.
func (c *Comments) Edit(_ context.Context, r CommentChange) error {
	return c.store.Edit(r.subject(), r.ID, r.Text)
}

// Remove forgets a comment.
func (c *Comments) Remove(_ context.Context, r CommentChange) error {
	return c.store.Remove(r.subject(), r.ID)
}

// Send gives all the comments to the session as one prompt, and forgets them once that is submitted or queued.
func (c *Comments) Send(ctx context.Context, r Review) (agent.Delivery, error) {
	// A shell would take each quoted line for a redirection.
	if s, err := c.sending.state.Session(r.Session); err != nil || !s.Can().Prompt {
		return agent.Delivery{}, cmp.Or(err, fmt.Errorf("%s has no agent to send comments to", s.Name))
	}
	c.sendMu.Lock()
	defer c.sendMu.Unlock()
	list, err := c.List(ctx, r)
	if err != nil {
		return agent.Delivery{}, err
	}
	if len(list) == 0 {
		return agent.Delivery{}, errors.New("there are no comments to send")
	}
	about := "your changes"
	if r.Pull != nil {
		about = fmt.Sprintf("pull request #%d at commit %.7s", r.Pull.Pull.Number, r.Pull.Pull.Head)
	}
	delivery, err := c.sending.deliver(ctx, Message{r.Session, comments.Prompt(about, list)}, false)
	if err != nil {
		return delivery, err
	}
	if err := c.store.RemoveSent(list); err != nil {
		return delivery, fmt.Errorf("the comments were sent, but are still listed: %w", err)
	}
	return delivery, nil
}
