package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"perch/internal/tool/git"
	"perch/persist"
)

// FindRemoved returns the worktree that held dir, if its folder is gone.
func (s *Store) FindRemoved(dir string) (Worktree, bool) {
	r, found := s.findRemoved(dir)
	return r.Worktree, found
}

func (s *Store) findRemoved(dir string) (removed, bool) {
	dir = persist.Resolve(dir)
	if w, found := s.Containing(dir); found {
		return removed{Worktree: w}, missing(w.Dir)
	}
	for _, r := range slices.Backward(s.file.Current().Get().Removed) {
		if r.Contains(dir) {
			return r, missing(r.Dir)
		}
	}
	return removed{}, false
}

// Recreate makes a FindRemoved worktree again where it was: on its branch, or if that has gone, on the commit that it had.
func (s *Store) Recreate(ctx context.Context, program git.Program, w Worktree) (created Created, release func(), err error) {
	end, err := s.repoLocks.Lock(ctx, w.inGit().Repository())
	if err != nil {
		return created, nil, err
	}
	defer end()
	if listed, found := s.Containing(w.Dir); found {
		return s.reuse(ctx, program, listed)
	}
	r, _ := s.findRemoved(w.Dir)
	created, release, err = s.recreate(ctx, program, w, r.Head)
	if err != nil {
		err = fmt.Errorf("the worktree at %s was removed, and cannot be made again: %w", w.Dir, err)
	}
	return created, release, err
}

func (s *Store) recreate(ctx context.Context, program git.Program, w Worktree, head git.Head) (Created, func(), error) {
	if err := persist.CheckFolder(w.Source); err != nil {
		return Created{}, nil, err
	}
	source, _, err := program.Open(ctx, w.Source)
	if err != nil || source.Repository() != w.inGit().Repository() {
		return Created{}, nil, errors.Join(err, fmt.Errorf("its repository is no longer at %s", w.Source))
	}
	plan, afresh := git.Plan{Branch: head.Branch}, false
	switch {
	case head.Branch != "" && program.HasBranch(ctx, source, head.Branch):
	case head.Commit != "" && program.HasCommit(ctx, source, head.Commit):
		plan.Base, plan.Upstream = head.Commit, git.Upstream{Remote: head.Remote, Ref: head.Ref}
	default:
		plan, err = program.PlanBranch(ctx, source, w.Branch, "")
		if err != nil {
			return Created{}, nil, err
		}
		afresh = plan.Base != "" && plan.Upstream == git.Upstream{}
	}
	if plan.CountFrom == "" {
		plan.CountFrom = w.Base
	}
	if err := os.Mkdir(w.Dir, 0o777); err != nil {
		return Created{}, nil, err
	}
	w.Kept = false
	created, release, err := s.add(ctx, program, source, w, plan)
	created.CommitLost = afresh
	return created, release, err
}
