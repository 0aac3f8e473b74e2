package service

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions/status"
)

// vacated tells a project that was moved from a workspace that was pointed at another one.
func vacated(from, to string) bool {
	_, err := os.Stat(from)
	return errors.Is(err, fs.ErrNotExist) && persist.CheckFolder(to) == nil
}

// relocate tells of a move all that holds a folder's path.
func (a *Actions) relocate(ctx context.Context, from, to string) error {
	a.config.Workspaces.Moving.Lock()
	defer a.config.Workspaces.Moving.Unlock()
	err := errors.Join(a.config.Workspaces.Relocate(from, to), a.repairWorktrees(ctx, from, to), a.sessions.Relocate(from, to))
	if resolved := persist.Resolve(from); resolved != from {
		err = errors.Join(err, a.sessions.Relocate(resolved, to))
	}
	return err
}

// FollowWorkspaces acts on edits by hand until ctx ends: sessions follow a folder that
// was moved, and those that were refused for a slip in the file start once it is mended.
func (a *Actions) FollowWorkspaces(ctx context.Context) {
	var before []workspace.Workspace
	for ctx.Err() == nil {
		table, tableChanged := a.Membership().Next()
		list, listChanged := a.Workspaces().Next()
		_, sessionsChanged := a.Sessions().Next()
		for _, old := range before {
			if now, err := workspace.Find(list, string(old.ID)); err == nil && now.Dir != old.Dir && vacated(old.Dir, now.Dir) {
				_ = a.relocate(ctx, old.Dir, now.Dir) // a file that cannot be saved shows among the Problems
			}
		}
		before = list
		for _, id := range a.config.Identities.refused() {
			if s, err := a.Find(string(id)); err != nil || s.Keeper != 0 || s.Status.State == status.Asleep {
				a.config.Identities.setRefused(id, false)
			} else if s.Status.Ended && table.Doubt(string(id)) == nil {
				a.config.Identities.setRefused(id, false)
				_ = a.Restart(ctx, id) // its tile tells
			}
		}
		select {
		case <-tableChanged:
		case <-listChanged:
		case <-sessionsChanged:
		case <-ctx.Done():
		}
	}
}
