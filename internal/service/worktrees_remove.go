package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// WorktreeDetails is a worktree, with what its removal would lose.
type WorktreeDetails struct {
	worktree.Worktree
	Losses git.Losses `json:"losses"`
	// Error is why the losses could not be read, if they could not. It then cannot be removed.
	Error string `json:"fault,omitempty"`
	// WorkspaceID is the workspace that it was made for, or else the one that holds its repository, if any does.
	WorkspaceID workspace.ID `json:"workspace_id,omitempty"`
	// Sessions are those in it.
	Sessions []sessions.ID `json:"sessions"`
	// Offered is set by List if the app is offering to remove it.
	Offered bool `json:"offered"`
}

// List reads every worktree that Perch made.
func (svc *Worktrees) List(ctx context.Context) ([]WorktreeDetails, error) {
	err := svc.store.Refresh()
	trees, here := svc.store.List().Get(), svc.locateSessions()
	list, slots := make([]WorktreeDetails, len(trees)), make(chan struct{}, runtime.NumCPU())
	var reading sync.WaitGroup
	for i, w := range trees {
		slots <- struct{}{}
		reading.Go(func() {
			list[i] = svc.inspect(ctx, w, here)
			list[i].Offered = slices.ContainsFunc(svc.unused.Get(), func(u WorktreeDetails) bool { return u.ID == w.ID })
			<-slots
		})
	}
	reading.Wait()
	return list, err
}

// Inspect reads the worktree that an id, a folder or a branch stands for.
func (svc *Worktrees) Inspect(ctx context.Context, ref string) (WorktreeDetails, error) {
	if err := svc.store.Refresh(); err != nil {
		return WorktreeDetails{}, err
	}
	w, err := worktree.Find(svc.store.List().Get(), ref)
	if err != nil {
		return WorktreeDetails{}, err
	}
	return svc.inspect(ctx, w, svc.locateSessions()), nil
}

func (svc *Worktrees) inspect(ctx context.Context, w worktree.Worktree, here locations) WorktreeDetails {
	details := WorktreeDetails{Worktree: w, Sessions: []sessions.ID{}, WorkspaceID: svc.workspaceOf(w).ID}
	for _, s := range here.in(w) {
		details.Sessions = append(details.Sessions, s.ID)
	}
	program, err := svc.accounts.git()
	if err == nil {
		details.Losses, err = w.Losses(ctx, program)
	}
	if err := cmp.Or(svc.sessionsUnknown(), err); err != nil {
		details.Error = err.Error()
	}
	return details
}

func (svc *Worktrees) sessionsUnknown() error {
	if err := svc.manager.Unknown(); err != nil {
		return fmt.Errorf("a session may be in it, as the list of sessions cannot be read: %w", err)
	}
	return nil
}

// checkUnused says who needs a worktree, if anyone does or might.
func (svc *Worktrees) checkUnused(w worktree.Worktree) error { return svc.checkUnusedBut(w, "") }

// checkUnusedBut leaves out a session that is about to be closed.
func (svc *Worktrees) checkUnusedBut(w worktree.Worktree, closing sessions.ID) error {
	if err := svc.sessionsUnknown(); err != nil {
		return fmt.Errorf("%s was not removed: %w", w.Dir, err)
	}
	for _, s := range svc.locateSessions().in(w) {
		if s.ID != closing {
			return fmt.Errorf("the session %q is in %s; close it first", s.Name, w.Dir)
		}
	}
	for _, own := range svc.state.Workspaces.Get() {
		if w.Contains(persist.Resolve(own.Dir)) {
			return fmt.Errorf("the workspace %q is in %s; remove that first", own.Name, w.Dir)
		}
	}
	return nil
}

// Removal names a worktree to remove.
type Removal struct {
	Worktree worktree.ID `json:"worktree"`
	// Confirmed is the Digest of the Losses that the user saw.
	Confirmed string `json:"confirmed"`
	// SkipTeardown leaves out the workspace's teardown command.
	SkipTeardown bool `json:"skip_teardown,omitempty"`
}

// Remove deletes a worktree, and its branch unless that has unpushed commits.
// If there is now more to lose than was confirmed, the error is
// worktree.ErrUnconfirmed and the unused ones are read again. One with a session in it is never removed.
func (svc *Worktrees) Remove(ctx context.Context, r Removal) error {
	program, err := svc.accounts.git()
	if err != nil {
		return err
	}
	teardown := svc.teardown
	if r.SkipTeardown {
		teardown = nil
	}
	err = svc.store.Remove(ctx, program, r.Worktree, r.Confirmed, svc.checkUnused, teardown)
	if errors.Is(err, worktree.ErrUnconfirmed) {
		svc.outdated.Set(svc.outdated.Get() + 1)
	}
	return err
}

// removeIfUntouched removes the worktree that holds dir, if it has no commits of its
// own, nothing at all would be lost, no session is in it and the user has not kept it.
// Otherwise it does nothing, and returns nil.
func (svc *Worktrees) removeIfUntouched(ctx context.Context, dir string) error {
	w, found := svc.store.Containing(persist.Resolve(dir))
	if !found {
		return nil
	}
	program, err := svc.accounts.git()
	if err != nil {
		return err
	}
	needed := errors.New("the worktree is still needed")
	err = svc.store.Remove(ctx, program, w.ID, w.SetupDigest, func(w worktree.Worktree) error {
		if w.Kept || w.Vanished() || svc.checkUnused(w) != nil {
			return needed
		}
		own, err := w.HasOwnCommits(ctx, program)
		if own {
			return needed
		}
		return err
	}, svc.teardown)
	if errors.Is(err, needed) || errors.Is(err, worktree.ErrUnconfirmed) {
		return nil
	}
	return err
}

// Keep stops offering a worktree for removal, until another session has been in that worktree.
func (svc *Worktrees) Keep(_ context.Context, id worktree.ID) error { return svc.store.Keep(id, true) }
