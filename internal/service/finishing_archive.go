package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// Archiving names a session to archive.
type Archiving struct {
	Session sessions.ID `json:"session"`
	// Confirmed is the Digest of the Losses that the user saw.
	Confirmed    string `json:"confirmed"`
	SkipTeardown bool   `json:"skip_teardown,omitempty"`
}

// Archive closes a session, and removes its worktree if Perch made that. It checks first, so a refusal leaves
// the session open. With worktree.ErrUnconfirmed it returns what would be lost.
func (svc *Finishing) Archive(ctx context.Context, r Archiving) (WorktreeDetails, error) {
	s, err := svc.state.Owner(r.Session)
	if err := cmp.Or(err, svc.worktrees.store.Refresh()); err != nil {
		return WorktreeDetails{}, err
	}
	if inTurn(s) {
		return WorktreeDetails{}, fmt.Errorf("the session %q is in the middle of a turn; wait for it, or interrupt it", s.Name)
	}
	tree, ours := svc.worktrees.store.Containing(persist.Resolve(s.Dir))
	if !ours || s.Unplaced {
		return WorktreeDetails{}, svc.sessions.Close(ctx, s.ID)
	}
	unlock, err := svc.lock(git.Checkout{Root: tree.Dir})
	if err != nil {
		return WorktreeDetails{}, err
	}
	defer unlock()
	details := svc.worktrees.inspect(ctx, tree, svc.worktrees.locateSessions())
	switch err := svc.worktrees.checkUnusedBut(tree, s.ID); {
	case err != nil:
		return details, err
	case details.Error != "":
		return details, errors.New(details.Error)
	case !details.Losses.Matches(r.Confirmed) && !details.Losses.Matches(tree.SetupDigest):
		return details, worktree.ErrUnconfirmed
	}
	ctx = context.WithoutCancel(ctx)
	if err := svc.sessions.Close(ctx, s.ID); err != nil {
		return details, err
	}
	// A server that ends may write a cache, or delete its lock.
	now := svc.worktrees.inspect(ctx, tree, svc.worktrees.locateSessions()).Losses
	err = worktree.ErrUnconfirmed
	if !now.Exceeds(details.Losses) {
		err = svc.worktrees.Remove(ctx, Removal{Worktree: tree.ID, Confirmed: now.Digest, SkipTeardown: r.SkipTeardown})
	}
	if errors.Is(err, worktree.ErrUnconfirmed) {
		err = fmt.Errorf("%s was kept, as its files changed meanwhile; see perch worktree ls", tree.Dir)
	}
	if err != nil {
		return details, fmt.Errorf("the session is closed, but %w", err)
	}
	return details, nil
}
