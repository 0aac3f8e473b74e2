package worktree

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"perch/internal/tool/git"
	"perch/persist"
)

// Refresh follows the worktrees that were moved, and forgets those that were removed by other means.
// One whose repository cannot be read stays as it is.
func (s *Store) Refresh() error {
	return s.file.Change(func(content *saved) error {
		for i, w := range content.Worktrees {
			now := w.located()
			if err := s.reportMove(w, now); err != nil {
				return err
			}
			content.Worktrees[i] = now
		}
		for _, w := range slices.Clone(content.Worktrees) {
			if _, err := w.inGit().Checkout(); errors.Is(err, git.ErrRemoved) {
				content.markRemoved(w, git.Head{Branch: w.Branch})
			}
		}
		return nil
	})
}

// located returns w as git has it now.
func (w Worktree) located() Worktree {
	if c, err := w.inGit().Checkout(); err == nil {
		w.Dir = c.Root
		return w
	}
	// After its repository has moved, git worktree repair points its folder there.
	if c, ok := git.Find(w.Dir); ok && c.Root == w.Dir {
		repaired := c.Worktree(string(w.ID))
		if _, err := repaired.Checkout(); err == nil {
			w.GitDir = repaired.GitDir
			if c.Main() != c {
				w.Source = c.Main().Root
			}
		}
	}
	return w
}

func (s *Store) reportMove(was, now Worktree) (err error) {
	if s.Moved != nil && now.Source != was.Source && missing(was.Source) {
		err = s.Moved(was.Source, now.Source)
	}
	if s.Moved != nil && now.Dir != was.Dir {
		err = errors.Join(err, s.Moved(was.Dir, now.Dir))
	}
	return err
}

// Repair fixes the worktrees whose repository has moved with the folder from, which is
// now at to. Such a worktree may have stayed, or moved along with it.
func (s *Store) Repair(ctx context.Context, program git.Program, from, to string) error {
	m := move{persist.Resolve(from), persist.Resolve(to)}.widest()
	var failed error
	err := s.file.Change(func(content *saved) error {
		for i, w := range content.Worktrees {
			now := m.apply(w)
			if _, err := now.inGit().Checkout(); err != nil || now == w {
				continue
			}
			if !missing(now.Dir) {
				failed = errors.Join(failed, program.RepairWorktree(ctx, now.inGit(), now.Dir))
			}
			if err := s.reportMove(w, now); err != nil {
				return err
			}
			content.Worktrees[i] = now
		}
		for i, r := range content.Removed {
			if now := m.apply(r.Worktree); now.GitDir != r.GitDir && exists(now.inGit().Repository()) {
				if err := s.reportMove(r.Worktree, now); err != nil {
					return err
				}
				content.Removed[i].Worktree = now
			}
		}
		return nil
	})
	return errors.Join(err, failed)
}

// move is a folder's old path and its new one.
type move struct{ from, to string }

// widest extends the move to the parent folders that moved too.
func (m move) widest() move {
	for filepath.Base(m.from) == filepath.Base(m.to) && m.from != m.to && missing(filepath.Dir(m.from)) {
		m = move{filepath.Dir(m.from), filepath.Dir(m.to)}
	}
	return m
}

// path returns where a path is after the move. One that is still there has not moved, but at most been copied.
func (m move) path(old string) string {
	if relative, err := filepath.Rel(m.from, old); err == nil && filepath.IsLocal(relative) && missing(old) {
		return filepath.Join(m.to, relative)
	}
	return old
}

func (m move) apply(w Worktree) Worktree {
	now := w
	now.Source, now.Dir = m.path(w.Source), m.path(w.Dir)
	if repository := w.inGit().Repository(); m.path(repository) != repository {
		now.GitDir = m.path(w.GitDir)
	}
	beside := filepath.Join(filepath.Dir(now.Source), filepath.Base(w.Dir))
	if c, ok := git.Find(beside); ok && missing(now.Dir) && c.Worktree(string(w.ID)) == w.inGit() {
		now.Dir = beside
	}
	return now
}
