package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/shirou/gopsutil/v4/process"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// OpenWorktrees loads the worktrees. It comes before any session is restored, so that they follow those that have moved.
func (a *Actions) OpenWorktrees() {
	a.config.Worktrees.Moved = func(from, to string) error {
		if err := a.sessions.Unknown(); err != nil {
			return err
		}
		return a.sessions.Relocate(from, to)
	}
	a.Report("moved worktrees", a.config.Worktrees.Open(), "A session in a worktree that was moved may not find it.")
}

// gitAs returns git with a workspace's account. Without that a public repository can still be fetched, and the tile will tell of both.
func (a *Actions) gitAs(ctx context.Context, w workspace.Workspace, dir string) (git.Program, error) {
	env, _ := a.config.Identities.actAs(ctx, a.config.Env(), dir, w.Account)
	return FindGit(env)
}

// startWithWorktree starts a session in a worktree of its folder's repository.
func (a *Actions) startWithWorktree(ctx context.Context, spec sessions.Spec, w workspace.Workspace, request worktree.Request) error {
	program, err := a.gitAs(ctx, w, spec.Dir)
	if err != nil {
		return err
	}
	cut, leave, err := a.config.Worktrees.Cut(ctx, program, spec.Dir, request)
	if err != nil {
		return err
	}
	defer leave()
	// Whoever names a branch wants a checkout that no other session edits.
	if inside := occupants(cut.Worktree, a.Sessions().Get(), persist.Resolve); cut.Reused && request.For == "" && len(inside) > 0 {
		return fmt.Errorf("the branch %s exists already, and the session %q is in its worktree; to join it, start a session in %s",
			request.Branch, inside[0].Name, cut.Dir)
	}
	spec.Dir = cut.Start
	a.notes.setWorktree(spec.ID, cutNotes(cut))
	if err := a.startIn(spec, w.ID); err != nil {
		return errors.Join(err, a.config.Worktrees.Undo(ctx, program, cut))
	}
	return nil
}

// remakeWorktree brings back the worktree that held dir. If that has only moved, its sessions follow it.
// It does nothing if dir exists, or was in no worktree of Perch's.
func (a *Actions) remakeWorktree(ctx context.Context, dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err := a.config.Worktrees.Refresh(); err != nil {
		return fmt.Errorf("the folder %s does not exist, and Perch cannot tell whether it was a worktree: %w", dir, err)
	}
	former, found := a.config.Worktrees.Former(dir)
	if !found {
		return nil
	}
	w, _ := a.WorkspaceAt(former.Source)
	program, err := a.gitAs(ctx, w, former.Source)
	if err != nil {
		return err
	}
	cut, leave, err := a.config.Worktrees.Remake(ctx, program, former)
	if err != nil {
		return err
	}
	defer leave()
	for _, s := range occupants(former, slices.Concat(a.Sessions().Get(), a.Closed().Get()), persist.Resolve) {
		a.notes.setWorktree(s.ID, cutNotes(cut))
	}
	return os.MkdirAll(dir, 0o777) // git may not have tracked it
}

// repairWorktrees mends the worktrees of a repository that has moved with the folder from, and makes their sessions follow.
func (a *Actions) repairWorktrees(ctx context.Context, from, to string) error {
	program, _ := FindGit(a.config.Env()) // without git there are no worktrees, or their repair says so
	return a.config.Worktrees.Repair(ctx, program, from, to)
}

// whereabouts is where the sessions and all their processes work at one moment.
type whereabouts struct {
	sessions []sessions.Session
	resolve  func(dir string) string
	// folders has the working folders of the processes below each keeper.
	folders map[int][]string
}

func (a *Actions) whereabouts() whereabouts {
	w := whereabouts{sessions: a.Sessions().Get(), resolve: resolver(), folders: map[int][]string{}}
	pids, _ := process.Pids() // the sessions' own folders still count
	children := map[int32][]int32{}
	for _, pid := range pids {
		if parent, err := (&process.Process{Pid: pid}).Ppid(); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	for _, s := range w.sessions {
		if s.Keeper == 0 {
			continue
		}
		below := children[int32(s.Keeper)]
		for i := 0; i < len(below); i++ {
			if dir, err := (&process.Process{Pid: below[i]}).Cwd(); err == nil {
				w.folders[s.Keeper] = append(w.folders[s.Keeper], dir)
			}
			below = append(below, children[below[i]]...)
			delete(children, below[i]) // ids that were reused could form a ring
		}
	}
	return w
}

// in returns the sessions that are in a worktree, or have a process there.
func (w whereabouts) in(tree worktree.Worktree) []sessions.Session {
	return slices.DeleteFunc(slices.Clone(w.sessions), func(s sessions.Session) bool {
		return !occupies(s, tree, w.resolve) && !slices.ContainsFunc(w.folders[s.Keeper], tree.Holds)
	})
}

func occupants(w worktree.Worktree, list []sessions.Session, resolve func(string) string) []sessions.Session {
	return slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return !occupies(s, w, resolve) })
}

// occupies holds for a session that has exited or sleeps too, as it comes back to its folder.
func occupies(s sessions.Session, w worktree.Worktree, resolve func(string) string) bool {
	return w.Holds(resolve(s.Dir)) || w.Holds(resolve(s.Status.Cwd))
}

// resolver returns a persist.Resolve that asks the disk once for each folder. It is safe for concurrent use.
func resolver() func(dir string) string {
	var mu sync.Mutex
	resolved := map[string]string{}
	return func(dir string) string {
		mu.Lock()
		defer mu.Unlock()
		if _, known := resolved[dir]; !known {
			resolved[dir] = persist.Resolve(dir)
		}
		return resolved[dir]
	}
}
