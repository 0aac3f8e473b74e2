package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/tool/git"
	"perch/persist"
)

// ErrUnconfirmed says that a worktree holds something which the caller has not seen.
var ErrUnconfirmed = errors.New("the worktree holds work that you have not confirmed removing")

// leases keeps a worktree from being removed while a session is starting or closing in it.
type leases struct {
	changed latest.Value[struct{}]

	mu       sync.Mutex // guards the fields below
	acquired []string
	removing []Worktree
}

// Acquire keeps the worktree that holds dir, if any, from being removed until release is
// called. It is for a session that is starting or closing, which the list of sessions
// does not show.
func (s *Store) Acquire(dir string) (release func(), err error) {
	dir = persist.Resolve(dir)
	d := &s.leases
	d.mu.Lock()
	defer d.mu.Unlock()
	if slices.ContainsFunc(d.removing, func(w Worktree) bool { return w.Contains(dir) }) {
		return func() {}, fmt.Errorf("the worktree at %s is being removed", dir)
	}
	d.acquired = append(d.acquired, dir)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		i := slices.Index(d.acquired, dir)
		d.acquired = slices.Delete(d.acquired, i, i+1)
		d.changed.Set(struct{}{})
	}, nil
}

// Acquired returns the folders that have a lease, and a channel that closes when one is released.
func (s *Store) Acquired() ([]string, <-chan struct{}) {
	d := &s.leases
	d.mu.Lock()
	defer d.mu.Unlock()
	_, left := d.changed.Next()
	return slices.Clone(d.acquired), left
}

func (d *leases) beginRemoval(w Worktree) (open func(), err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case slices.ContainsFunc(d.acquired, w.Contains):
		return nil, fmt.Errorf("a session is starting or closing in %s; try again in a moment", w.Dir)
	case slices.Contains(d.removing, w):
		return nil, fmt.Errorf("%s is being removed already", w.Dir)
	}
	d.removing = append(d.removing, w)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.removing = slices.DeleteFunc(d.removing, func(other Worktree) bool { return other == w })
	}, nil
}

// Remove deletes a worktree, if checkUnused allows it and nothing would be lost beyond
// the confirmed digest. The branch that was created for it goes too, unless it holds
// unpushed commits.
//
// teardown, unless nil, runs just before, and can refuse. It never runs in a stranger's files.
func (s *Store) Remove(ctx context.Context, program git.Program, id ID, confirmed string, checkUnused func(Worktree) error, teardown func(context.Context, Worktree) error) error {
	if err := s.Refresh(); err != nil {
		return err
	}
	w, err := Find(s.list.Get(), string(id))
	if err != nil {
		return err
	}
	open, err := s.leases.beginRemoval(w)
	if err != nil {
		return err
	}
	defer open()
	if err := checkUnused(w); err != nil {
		return err
	}
	if w.Vanished() {
		if confirmed != string(w.ID) {
			return fmt.Errorf("neither %s nor its repository is there, as on a disk that is not mounted; to forget it anyway: perch worktree rm %s --confirm %[2]s", w.Dir, w.ID)
		}
		return s.markRemoved(w, git.Head{Branch: w.Branch})
	}
	losses, err := w.Losses(ctx, program)
	if err != nil {
		return err
	}
	if !losses.Matches(confirmed) {
		return ErrUnconfirmed
	}
	if teardown != nil && !w.Foreign && !missing(w.Dir) {
		if err := teardown(ctx, w); err != nil {
			return err
		}
		now, err := w.Losses(ctx, program) // it may have taken minutes
		if err != nil {
			return err
		}
		if now.Exceeds(losses) {
			return ErrUnconfirmed
		}
	}
	return s.delete(ctx, program, w, len(losses.Unpushed) == 0)
}

// Vanished reports whether neither the worktree nor its repository is there, so that removing it only forgets it.
func (w Worktree) Vanished() bool { return missing(w.Dir) && missing(w.inGit().Repository()) }

func (s *Store) delete(ctx context.Context, program git.Program, w Worktree, withBranch bool) error {
	ctx = context.WithoutCancel(ctx) // half a removal is worse than either end
	c, err := w.inGit().Checkout()
	if err != nil {
		return err
	}
	head, err := program.Head(ctx, w.inGit())
	if err != nil {
		return err
	}
	// Git drops a worktree even if some of its files cannot be deleted.
	removeErr := program.RemoveWorktree(ctx, c)
	if _, err := w.inGit().Checkout(); !errors.Is(err, git.ErrRemoved) {
		return cmp.Or(removeErr, err)
	}
	if removeErr != nil {
		removeErr = fmt.Errorf("the worktree is removed, but some of its files remain in %s: %w", w.Dir, removeErr)
	}
	err = errors.Join(removeErr, s.markRemoved(w, head))
	if withBranch && !w.ExistingBranch && head.Branch == w.Branch {
		err = errors.Join(err, program.DeleteBranch(ctx, w.inGit().Repository(), w.Branch))
	}
	return err
}

func (s *Store) markRemoved(w Worktree, head git.Head) error {
	return s.file.Change(func(content *saved) error {
		content.markRemoved(w, head)
		return nil
	})
}

// HasOwnCommits reports whether the worktree has commits that its base lacks, pushed or not.
func (w Worktree) HasOwnCommits(ctx context.Context, program git.Program) (bool, error) {
	return program.HasOwnCommits(ctx, w.inGit())
}
