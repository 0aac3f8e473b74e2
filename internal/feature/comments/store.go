// Package comments keeps the user's review comments until they are sent, and follows their lines as files change.
package comments

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"perch/persist"
)

// keptAfterClosing is how long a pull request's comments outlast it, in case it is reopened.
const keptAfterClosing = 7 * 24 * time.Hour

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

// NotePulls takes in which pull requests are open, and forgets the comments of those that have long been closed.
func (s *Store) NotePulls(now time.Time, isOpen func(pull string) (open, known bool)) error {
	return s.file.Change(func(all *saved) error {
		for i, c := range all.Comments {
			if open, known := isOpen(c.Pull); open {
				all.Comments[i].Closed = time.Time{}
			} else if known && c.Closed.IsZero() {
				all.Comments[i].Closed = now
			}
		}
		all.Comments = slices.DeleteFunc(all.Comments, func(c Comment) bool { return !c.Closed.IsZero() && now.Sub(c.Closed) > keptAfterClosing })
		return nil
	})
}
