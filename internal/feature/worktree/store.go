// Package worktree creates worktrees for sessions, remembers them, and removes them.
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

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/tool/git"
	"perch/persist"
)

// ID names a worktree for good: through a move, a new branch and a new title.
type ID string

// Worktree is one that Perch made.
type Worktree struct {
	ID ID `json:"id"`
	// Dir is where it was when last looked for.
	Dir string `json:"dir"`
	// Branch is the one that was created for it.
	Branch string `json:"branch"`
	// ExistingBranch says that the branch was there before, and so outlives it.
	ExistingBranch bool `json:"borrowed,omitempty"`
	// Source is the main checkout of its repository, or the repository if that is bare.
	Source string `json:"source"`
	// Base is what its changes are counted from, if that is not the default branch.
	Base string `json:"base,omitempty"`
	// For is the lasting id of what it was created for, such as a card or an issue, if anything.
	For string `json:"for,omitempty"`
	// Foreign says that its files came from someone else's fork.
	Foreign bool `json:"foreign,omitempty"`
	// Session and Workspace are those that it was made for, if that is known.
	Session   string `json:"session,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// NeedsSetup says that it has only what git gave it. MarkReady clears it.
	NeedsSetup bool `json:"needs_setup,omitempty"`
	// SetupDigest is the FullDigest of its Losses just after its first setup. While they match, it holds no work.
	SetupDigest string `json:"setup_digest,omitempty"`
	// Kept says that the user declined to remove it, and no session has been in it since.
	Kept   bool   `json:"kept,omitempty"`
	GitDir string `json:"git_dir"`
}

func (w Worktree) inGit() git.Worktree { return git.Worktree{GitDir: w.GitDir, Mark: string(w.ID)} }

// Contains reports whether dir is in the worktree, as far as the paths alone tell.
func (w Worktree) Contains(dir string) bool { return contains(w.Dir, dir) }

func contains(outer, dir string) bool {
	relative, err := filepath.Rel(outer, dir)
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

// maxRemoved is far more than can be reopened, as scheduled runs add to them by the hour.
const maxRemoved = 1000

type saved struct {
	Worktrees []Worktree `json:"worktrees"`
	// Removed are kept, oldest first, for the closed sessions that were in them.
	Removed []removed `json:"removed,omitempty"`
	// Pending is by session.
	Pending map[string]pending `json:"pending,omitempty"`
	// Adding are those that git is making.
	Adding []adding `json:"adding,omitempty"`
}

// removed is a worktree that is gone.
type removed struct {
	Worktree
	// Head has only the branch, unless Perch removed it.
	Head git.Head `json:"head"`
}

// markRemoved moves a worktree to the removed ones.
func (s *saved) markRemoved(w Worktree, head git.Head) {
	s.Worktrees = slices.DeleteFunc(s.Worktrees, func(other Worktree) bool { return other.ID == w.ID })
	s.Adding = slices.DeleteFunc(s.Adding, func(a adding) bool { return a.ID == w.ID })
	s.Removed = append(slices.DeleteFunc(s.Removed, func(r removed) bool { return r.Dir == w.Dir }), removed{w, head})
	s.Removed = s.Removed[max(0, len(s.Removed)-maxRemoved):]
}

// Store owns the worktrees of one home. It is safe for concurrent use.
type Store struct {
	// Moved, if set before the first use, is told of each folder that turns out to have moved.
	// If it fails, it is told again at the next Refresh. It must not call the Store.
	Moved func(from, to string) error

	file persist.Store[saved]
	list latest.Value[[]Worktree]
	// repoLocks has a lock for each repository, because two fetches of one branch would conflict.
	repoLocks keylock.Map
	leases    leases
	// abandoned are the folders that Recover has deleted. A git that outlived the last app may yet delete them again.
	abandoned []string
}

// NewStore returns a Store with no worktrees. Refresh loads them.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.file.File = persist.File[saved]{Path: filepath.Join(home.State, "worktrees.json"), Version: 1}
	s.file.Publish = func(content saved) { s.list.Set(content.Worktrees) }
	return s
}

// Open loads what was saved, and follows what has moved since.
func (s *Store) Open() error {
	if err := s.Refresh(); s.file.Loaded() {
		return err
	}
	return nil // it shows as the file's Err
}

// Files is what the Store keeps on disk.
func (s *Store) Files() []persist.Watched { return []persist.Watched{&s.file} }

// List is the worktrees, oldest first.
func (s *Store) List() latest.Reader[[]Worktree] { return &s.list }

// Containing returns the worktree that holds dir, a path without links. It does no I/O.
func (s *Store) Containing(dir string) (Worktree, bool) {
	for _, w := range slices.Backward(s.list.Get()) {
		if w.Contains(dir) {
			return w, true
		}
	}
	return Worktree{}, false
}

// Foreign reports whether dir is in a worktree whose files came from someone else's fork.
func (s *Store) Foreign(dir string) (bool, error) {
	if c, ok := git.Find(dir); ok && c.Marked() && !s.file.Loaded() {
		if err := s.file.Reread(); err != nil {
			return false, fmt.Errorf("the worktree at %s may hold a stranger's files, and Perch cannot tell: %w", c.Root, err)
		}
	}
	w, _ := s.Containing(persist.Resolve(dir))
	return w.Foreign, nil
}

// Keep sets whether a worktree is left out of the offers.
func (s *Store) Keep(id ID, kept bool) error {
	return s.edit(id, func(w *Worktree) { w.Kept = kept })
}

// MarkReady saves that a worktree needs no more setup.
func (s *Store) MarkReady(id ID) error {
	return s.edit(id, func(w *Worktree) { w.NeedsSetup = false })
}

// RecordSetupFiles saves w's SetupDigest, unless it would lose more than ignored files.
func (s *Store) RecordSetupFiles(ctx context.Context, program git.Program, w Worktree) error {
	l, err := w.Losses(ctx, program)
	if err != nil || len(l.Uncommitted)+len(l.Unpushed)+len(l.Submodules) > 0 {
		return err
	}
	return s.edit(w.ID, func(w *Worktree) { w.SetupDigest = l.FullDigest })
}

func (s *Store) edit(id ID, change func(*Worktree)) error {
	return s.file.Change(func(content *saved) error {
		for i, w := range content.Worktrees {
			if w.ID == id {
				change(&content.Worktrees[i])
			}
		}
		return nil
	})
}

// Losses reads what would go with a worktree.
func (w Worktree) Losses(ctx context.Context, program git.Program) (git.Losses, error) {
	return program.Losses(ctx, w.inGit())
}
