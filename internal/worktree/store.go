// Package worktree cuts worktrees for sessions, remembers them, and removes them.
//
// It knows only the worktrees that it made. It removes one only when asked, never
// with a session in it, and never with more to lose than the caller has seen.
package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"perch/internal/git"
	"perch/internal/latest"
	"perch/internal/turns"
	"perch/persist"
)

// ID names a worktree for good: through a move, a new branch and a new title.
type ID string

// Worktree is one that Perch made.
type Worktree struct {
	ID ID `json:"id"`
	// Dir is where it was when last looked for.
	Dir string `json:"dir"`
	// Branch is the one that was cut for it.
	Branch string `json:"branch"`
	// Borrowed says that the branch was there before, and so outlives it.
	Borrowed bool `json:"borrowed,omitempty"`
	// Source is the checkout that it is beside.
	Source string `json:"source"`
	// For is the lasting id of what it was cut for, such as a card or an issue, if anything.
	For string `json:"for,omitempty"`
	// Foreign says that its files came from someone else's fork.
	Foreign bool `json:"foreign,omitempty"`
	// Kept says that the user declined to remove it, and no session has been in it since.
	Kept   bool   `json:"kept,omitempty"`
	GitDir string `json:"git_dir"`
}

func (w Worktree) inGit() git.Worktree { return git.Worktree{GitDir: w.GitDir, Mark: string(w.ID)} }

// Holds reports whether dir is in the worktree, as far as the paths alone tell.
func (w Worktree) Holds(dir string) bool {
	relative, err := filepath.Rel(w.Dir, dir)
	return err == nil && filepath.IsLocal(relative)
}

// Find returns the worktree that has ref as its id, folder or branch.
func Find(list []Worktree, ref string) (Worktree, error) {
	found := slices.DeleteFunc(slices.Clone(list), func(w Worktree) bool {
		return string(w.ID) != ref && w.Dir != filepath.Clean(ref) && w.Branch != ref
	})
	switch len(found) {
	case 0:
		return Worktree{}, fmt.Errorf("there is no worktree %q; perch worktree ls lists them", ref)
	case 1:
		return found[0], nil
	}
	var ids []string
	for _, w := range found {
		ids = append(ids, string(w.ID))
	}
	return Worktree{}, fmt.Errorf("%q could be any of %s; give one of those ids", ref, strings.Join(ids, ", "))
}

type saved struct {
	Worktrees []Worktree `json:"worktrees"`
}

// Store owns the worktrees of one home. It is safe for concurrent use.
type Store struct {
	list latest.Value[[]Worktree]
	// cuts has a turn for each repository, as two fetches of one branch would fail each other.
	cuts  turns.Turns
	doors doors

	saving sync.Mutex // keeps changes in order; readers never take it
	file   persist.File[saved]
}

// NewStore returns a Store with no worktrees. Open loads them.
func NewStore(home persist.Home) *Store {
	return &Store{file: persist.File[saved]{Path: filepath.Join(home.State, "worktrees.json"), Version: 1}}
}

// Open loads what was saved. The error is for the user to hear; the Store works regardless.
func (s *Store) Open() error {
	content, err := s.file.Load()
	s.list.Set(content.Worktrees)
	return err
}

// List is the worktrees, oldest first.
func (s *Store) List() latest.Reader[[]Worktree] { return &s.list }

// Refresh follows the worktrees that were moved, and forgets those that were removed by other means.
func (s *Store) Refresh() error {
	return s.change(func(list []Worktree) (present []Worktree) {
		for _, w := range list {
			if c, ok := w.inGit().Checkout(); ok {
				w.Dir = c.Root
			} else if exists(w.Source) || !exists(w.Dir) && exists(filepath.Dir(w.Dir)) {
				continue // and not merely on a disk that is unplugged
			}
			present = append(present, w)
		}
		return present
	})
}

// Keep sets whether a worktree is left out of the offers.
func (s *Store) Keep(id ID, kept bool) error {
	return s.change(func(list []Worktree) []Worktree {
		for i, w := range list {
			if w.ID == id {
				list[i].Kept = kept
			}
		}
		return list
	})
}

func (s *Store) change(edit func([]Worktree) []Worktree) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	list := edit(slices.Clone(s.list.Get()))
	if slices.Equal(list, s.list.Get()) {
		return nil
	}
	if err := s.file.Save(saved{list}); err != nil {
		return err
	}
	s.list.Set(list)
	return nil
}

// Losses reads what would go with a worktree.
func (w Worktree) Losses(ctx context.Context, program git.Program) (git.Losses, error) {
	return program.Losses(ctx, w.inGit())
}
