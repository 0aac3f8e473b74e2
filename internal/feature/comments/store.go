// Package comments keeps the user's review comments until they are sent, and follows their lines as files change.
package comments

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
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
	Lines
	Text string `json:"text"`
}

func (c Comment) check() error {
	if strings.TrimSpace(c.Text) == "" {
		return errors.New("the comment has no text")
	}
	if len(c.Text)+len(strings.Join(slices.Concat(c.Quote, c.Removed), "\n")) > maxBytes {
		return fmt.Errorf("a comment and its lines may hold at most %d KB", maxBytes/1000)
	}
	return nil
}

type saved struct {
	Comments []Comment `json:"comments"`
}

func (s *saved) index(subject Subject, id string) (int, error) {
	i := slices.IndexFunc(s.Comments, func(c Comment) bool { return c.Subject == subject && c.ID == id })
	if i < 0 {
		return i, fmt.Errorf("there is no comment %q: it may have been sent or removed", id)
	}
	return i, nil
}

// Store has the comments that are not yet sent. A change is on disk when it returns. It is safe for concurrent use.
type Store struct {
	file  persist.Store[saved]
	knows func(session string) bool
}

// NewStore returns the store of a home. It forgets the comments of sessions for which knows is false.
func NewStore(home persist.Home, knows func(session string) bool) *Store {
	s := &Store{knows: knows}
	s.file.File = persist.File[saved]{Path: filepath.Join(home.State, "comments.json"), Version: 1}
	return s
}

// Of reads a subject's comments, oldest first.
func (s *Store) Of(subject Subject) ([]Comment, error) {
	if err := s.file.Reread(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(s.file.Current().Get().Comments), func(c Comment) bool { return c.Subject != subject }), nil
}

// Add saves a comment, and returns it with its id.
func (s *Store) Add(c Comment) (Comment, error) {
	c.ID = persist.NewID(6)
	return c, s.file.Change(func(all *saved) error {
		all.Comments = slices.DeleteFunc(all.Comments, func(old Comment) bool { return old.Session != "" && !s.knows(old.Session) })
		all.Comments = append(all.Comments, c)
		return c.check()
	})
}

// Edit replaces a comment's text.
func (s *Store) Edit(subject Subject, id, text string) error {
	return s.file.Change(func(all *saved) error {
		i, err := all.index(subject, id)
		if err != nil {
			return err
		}
		all.Comments[i].Text = text
		return all.Comments[i].check()
	})
}

// Remove forgets a comment.
func (s *Store) Remove(subject Subject, id string) error {
	return s.file.Change(func(all *saved) error {
		i, err := all.index(subject, id)
		if err == nil {
			all.Comments = slices.Delete(all.Comments, i, i+1)
		}
		return err
	})
}

// RemoveSent forgets the comments that were sent, except those that have been edited since.
func (s *Store) RemoveSent(sent []Comment) error {
	return s.file.Change(func(all *saved) error {
		all.Comments = slices.DeleteFunc(all.Comments, func(c Comment) bool {
			return slices.ContainsFunc(sent, func(gone Comment) bool { return gone.ID == c.ID && gone.Text == c.Text })
		})
		return nil
	})
}
