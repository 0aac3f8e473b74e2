package workspace

import (
	"path/filepath"
	"slices"

	"perch/internal/git"
	"perch/internal/github"
	"perch/persist"
)

// member is what is saved of one session.
type member struct {
	// Chosen is the workspace that it was started in by name.
	Chosen ID `json:"chosen,omitempty"`
	// Folders are its own and, in a worktree, the same place in the main checkout.
	Folders []string `json:"folders"`
	Launch  Launch   `json:"launch,omitzero"`
}

// Launch is who a session was last started as.
type Launch struct {
	Workspace ID             `json:"workspace,omitempty"`
	Account   github.Account `json:"account,omitzero"`
	// Fault is why the account was not attached, if it was not.
	Fault string `json:"fault,omitempty"`
}

func newMember(chosen ID, dir string) member {
	m := member{Chosen: chosen, Folders: []string{persist.Resolve(dir)}}
	if c, relative, ok := git.Locate(dir); ok && c.Main() != c {
		m.Folders = append(m.Folders, filepath.Join(c.Main().Root, relative))
	}
	return m
}

// Table is the workspaces and their sessions at one moment. Its methods do no I/O.
type Table struct {
	list    []Workspace
	folders []string // of list, with links followed
	members map[string]member
}

// Of returns a session's workspace: the one it was started in by name, else the innermost that holds its folder.
func (t Table) Of(session string) (Workspace, bool) { return t.of(t.members[session]) }

func (t Table) of(m member) (found Workspace, ok bool) {
	if i := t.index(m.Chosen); i >= 0 {
		return t.list[i], true
	}
	// Counting steps up lets a repository's workspace beat a wider one that also holds its worktrees.
	nearest := 0
	for _, dir := range m.Folders {
		for steps := 0; !ok || steps < nearest; steps++ {
			if i := slices.Index(t.folders, dir); i >= 0 {
				found, ok, nearest = t.list[i], true, steps
			}
			if dir == filepath.Dir(dir) {
				break
			}
			dir = filepath.Dir(dir)
		}
	}
	return found, ok
}

func (t Table) index(id ID) int {
	return slices.IndexFunc(t.list, func(w Workspace) bool { return w.ID == id })
}

// Launched returns who a session was last started as.
func (t Table) Launched(session string) Launch { return t.members[session].Launch }

// Due returns who a session would be started as now. If its workspace was lost
// rather than removed, that is nobody, lest a damaged file switch its account.
func (t Table) Due(session string) Launch {
	last := t.Launched(session)
	w, _ := t.Of(session)
	if last.Workspace != "" && t.index(last.Workspace) < 0 && !last.Account.IsZero() && w.Account.IsZero() {
		last.Fault = "its workspace is missing from " + listFile + "; add it again"
		return last
	}
	return Launch{Workspace: w.ID, Account: w.Account}
}
