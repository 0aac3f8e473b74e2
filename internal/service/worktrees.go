package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/ports"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
)

// Worktrees makes worktrees for sessions, and removes them when the user says so.
type Worktrees struct {
	state      *State
	store      *worktree.Store
	manager    *sessions.Manager
	workspaces *workspace.Store
	accounts   *Accounts
	notes      *Notes
	problems   *Problems
	ports      *ports.Store
	log        *slog.Logger
	sessionEnv func(ctx context.Context, dir string, caller launch.Env) (launch.Env, error)

	unused latest.Value[[]WorktreeDetails]
	// outdated is set to have the unused ones read again.
	outdated latest.Value[int]
}

// start comes before any session is restored, so that sessions follow worktrees that have moved.
func (svc *Worktrees) start(ctx context.Context, group *sync.WaitGroup) {
	svc.store.Moved = func(from, to string) error {
		if err := svc.manager.Unknown(); err != nil {
			return err
		}
		return svc.manager.Relocate(from, to)
	}
	svc.problems.report("moved worktrees", svc.store.Open(), "A session in a worktree that was moved may not find it.")
	svc.problems.report("half-made worktrees", svc.store.Recover(ctx, svc.accounts.git), "Delete its folder, and run git worktree prune.")
	svc.problems.followStored(ctx, group, svc.store.Files()[0], "no worktree is made or removed")
	group.Go(func() { svc.followUnused(ctx) })
}

// remake brings back the worktree that held dir. If that has only moved, its sessions follow it.
// It does nothing if dir exists, or was in no worktree of Perch's.
func (svc *Worktrees) remake(ctx context.Context, dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err := svc.store.Refresh(); err != nil {
		return fmt.Errorf("the folder %s does not exist, and Perch cannot tell whether it was a worktree: %w", dir, err)
	}
	former, found := svc.store.FindRemoved(dir)
	if !found {
		return nil
	}
	w, _ := svc.workspaces.At(former.Source)
	program, err := svc.accounts.gitAs(ctx, w.Account, former.Source)
	if err != nil {
		return err
	}
	created, release, err := svc.store.Recreate(ctx, program, former)
	if err != nil {
		return err
	}
	defer release()
	for _, s := range occupants(former, slices.Concat(svc.state.Sessions.Get(), svc.state.Closed.Get()), persist.Resolve) {
		svc.notes.setWorktree(s.ID, worktreeNotes(created))
	}
	return os.MkdirAll(dir, 0o777) // git may not have tracked it
}

// repair fixes the worktrees of a repository that has moved with the folder from, and makes their sessions follow.
func (svc *Worktrees) repair(ctx context.Context, from, to string) error {
	program, _ := svc.accounts.git() // without git there are no worktrees, or their repair says so
	return svc.store.Repair(ctx, program, from, to)
}

// protect keeps a session's worktrees from removal while it is between the open and the closed list.
func (svc *Worktrees) protect(s sessions.Session) (release func()) {
	// Where a removal is under way there is nothing left to protect.
	releaseDir, _ := svc.store.Acquire(s.Dir)
	releaseCwd, _ := svc.store.Acquire(s.Status.Cwd)
	return func() { releaseDir(); releaseCwd() }
}
