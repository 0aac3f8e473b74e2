package worktree

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"perch/internal/tool/git"
)

// adding is a worktree that has a folder, and is saved before git runs.
type adding struct {
	Worktree
	// From is what its branch is created from, unless that exists.
	From string `json:"from,omitempty"`
}

// endAdding forgets that git is making w. One that has its GitDir joins the list.
func (s *saved) endAdding(w Worktree) {
	s.Adding = slices.DeleteFunc(s.Adding, func(a adding) bool { return a.ID == w.ID })
	if w.GitDir != "" {
		s.Worktrees = append(s.Worktrees, w)
		s.Removed = slices.DeleteFunc(s.Removed, func(r removed) bool { return r.Dir == w.Dir })
	}
}

func (s *Store) endAdding(w Worktree) error {
	return s.file.Change(func(content *saved) error {
		content.endAdding(w)
		return nil
	})
}

// Recover deals with the worktrees that git was making when the last app was killed. Those that git finished are
// listed, and the others taken back. It comes after Open, and before any Create. It calls findGit only if there are any.
func (s *Store) Recover(ctx context.Context, findGit func() (git.Program, error)) (failed error) {
	for _, a := range s.file.Current().Get().Adding {
		program, err := findGit()
		if err == nil {
			err = s.recover(ctx, program, a)
		}
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("the worktree at %s was left half made: %w", a.Dir, err))
		}
	}
	return failed
}

func (s *Store) recover(ctx context.Context, program git.Program, a adding) error {
	w := a.Worktree
	if missing(w.Source) && missing(w.Dir) {
		return s.endAdding(w)
	}
	source, _, err := program.Open(ctx, w.Source)
	if err != nil {
		return err
	}
	made, err := program.RecoverWorktree(ctx, source, w.Dir, git.Plan{Branch: w.Branch, Base: a.From, CountFrom: w.Base}, string(w.ID))
	if err != nil {
		return err
	}
	w.GitDir = made.GitDir
	if w.GitDir == "" {
		s.abandoned = append(s.abandoned, w.Dir)
	}
	return s.endAdding(w)
}
