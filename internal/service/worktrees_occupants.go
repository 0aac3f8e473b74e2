package service

import (
	"slices"
	"sync"

	"perch/internal/feature/worktree"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/pty"
)

// locations says where the sessions and all their processes work at one moment.
type locations struct {
	sessions []sessions.Session
	resolve  func(dir string) string
	// folders has the working folders of each session's processes, and of its children's.
	folders map[sessions.ID][]string
}

func (svc *Worktrees) locateSessions() locations {
	w := locations{sessions: svc.state.Sessions.Get(), resolve: resolver(), folders: map[sessions.ID][]string{}}
	processes := pty.ReadTable() // if it is empty, the sessions' own folders still count
	for _, s := range svc.state.withChildren() {
		for _, pid := range processes.Below(s.Keeper) {
			if dir := pty.Folder(pid); dir != "" {
				w.folders[s.Owner()] = append(w.folders[s.Owner()], dir)
			}
		}
	}
	return w
}

// in returns the sessions that are in a worktree, or have a process there.
func (w locations) in(tree worktree.Worktree) []sessions.Session {
	return slices.DeleteFunc(slices.Clone(w.sessions), func(s sessions.Session) bool {
		return !occupies(s, tree, w.resolve) && !slices.ContainsFunc(w.folders[s.ID], tree.Contains)
	})
}

func occupants(w worktree.Worktree, list []sessions.Session, resolve func(string) string) []sessions.Session {
	return slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return !occupies(s, w, resolve) })
}

// occupies is also true for a session that has exited or is asleep, as it comes back to its folder.
func occupies(s sessions.Session, w worktree.Worktree, resolve func(string) string) bool {
	return w.Contains(resolve(s.Dir)) || w.Contains(resolve(s.Status.Cwd))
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
