package workspace

import (
	"fmt"
	"path/filepath"
	"slices"

	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/persist"
)

// member is what is saved of one session.
type member struct {
	// Chosen is the workspace that it was started in by name.
	Chosen ID `json:"chosen,omitempty"`
	// Folders are its own and, in a worktree, the same place in the main checkout.
	Folders []string `json:"folders"`
	Launch  Launch   `json:"launch,omitzero"`
	// registered says that it is new in this run, so that the file has nothing to add.
	registered bool
}

// Launch is who a session was last started as.
type Launch struct {
	Workspace ID         `json:"workspace,omitempty"`
	Account   gh.Account `json:"account,omitzero"`
	// Error is why the account was not attached, if it was not.
	Error string `json:"fault,omitempty"`
}

// newMember places a session that starts in dir.
func (s *Store) newMember(chosen ID, dir string) member {
	return member{Chosen: chosen, Folders: append([]string{persist.Resolve(dir)}, git.Counterparts(dir, s.table.Get().folders)...)}
}

// Table is the workspaces and their sessions at one moment. Its methods do no I/O.
type Table struct {
	list    []Workspace
	folders []string // of list, with links followed
	members map[string]member
	// The errors are why a file could not be read.
	listErr, membersErr error
}

// Err is why the workspaces could not be read, or nil. They are then those last read, if any.
func (t Table) Err() error { return t.listErr }

// MembershipErr returns an error if the session's workspace is only a guess.
func (t Table) MembershipErr(session string) error {
	if session == "" || t.members[session].registered {
		return nil
	}
	return t.membersErr
}

// IdentityErr returns an error if the session's account cannot be determined.
func (t Table) IdentityErr(session string) error {
	unread := t.listErr
	if unread == nil && slices.ContainsFunc(t.list, func(w Workspace) bool { return !w.Account.IsZero() }) {
		unread = t.MembershipErr(session)
	}
	if unread != nil {
		return fmt.Errorf("it is not known which account to use: %w", unread)
	}
	w, _ := t.Of(session)
	return w.CheckUsable()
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

// LastLaunch returns who a session was last started as.
func (t Table) LastLaunch(session string) Launch { return t.members[session].Launch }

// NextLaunch returns the identity that a session would start with now. If its workspace was
// lost rather than removed, that is nobody, so that a damaged file cannot switch its
// account. If its workspace is only a guess, it is the last identity used. See
// IdentityErr.
func (t Table) NextLaunch(session string) Launch {
	last := t.LastLaunch(session)
	w, _ := t.Of(session)
	if t.listErr == nil && t.IdentityErr(session) != nil || t.list == nil && t.listErr != nil {
		return last
	}
	if last.Workspace != "" && t.index(last.Workspace) < 0 && !last.Account.IsZero() && w.Account.IsZero() {
		last.Error = "its workspace is missing from " + listFile + "; add it again"
		return last
	}
	return Launch{Workspace: w.ID, Account: w.Account}
}
