package service

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions/status"
)

// wasMoved tells a project that was moved from a workspace that was pointed at another one.
func wasMoved(from, to string) bool {
	_, err := os.Stat(from)
	return errors.Is(err, fs.ErrNotExist) && persist.CheckFolder(to) == nil
}

// relocate updates all that holds the path of a folder that was moved.
func (svc *Workspaces) relocate(ctx context.Context, from, to string) error {
	svc.store.Moving.Lock()
	defer svc.store.Moving.Unlock()
	err := errors.Join(svc.store.Relocate(from, to), svc.worktrees.repair(ctx, from, to), svc.manager.Relocate(from, to))
	if resolved := persist.Resolve(from); resolved != from {
		err = errors.Join(err, svc.manager.Relocate(resolved, to))
	}
	return err
}

// followEdits acts on edits by hand until ctx ends. Sessions follow a folder that was moved,
// and those that were refused for a mistake in the file start once it is fixed.
func (svc *Workspaces) followEdits(ctx context.Context) {
	var before []workspace.Workspace
	for range latest.Changes(ctx, svc.state.Membership, svc.state.Workspaces, svc.state.Sessions) {
		list := svc.state.Workspaces.Get()
		for _, old := range before {
			if now, err := workspace.Find(list, string(old.ID)); err == nil && now.Dir != old.Dir && wasMoved(old.Dir, now.Dir) {
				_ = svc.relocate(ctx, old.Dir, now.Dir) // a file that cannot be saved shows among the Problems
			}
		}
		before = list
		svc.restartRefused(ctx)
	}
}

func (svc *Workspaces) restartRefused(ctx context.Context) {
	for _, id := range svc.accounts.refusedSessions() {
		switch s, err := svc.state.Session(id); {
		case err != nil || s.Keeper != 0 || s.Status.State == status.Asleep:
			svc.accounts.setRefused(id, false)
		case s.Status.Ended && svc.state.Membership.Get().IdentityErr(string(s.Owner())) == nil:
			svc.accounts.setRefused(id, false)
			_ = svc.sessions.restart(ctx, id) // its tile shows a failure
		}
	}
}
