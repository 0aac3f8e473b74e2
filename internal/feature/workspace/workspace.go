// Package workspace keeps the user's named folders, and which sessions are in each.
//
// It never touches the files in a workspace, and of an account it keeps no token.
package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/confine"
	"perch/internal/base/plain"
	"perch/internal/tool/gh"
	"perch/persist"
)

const maxName = 80

// ID names a workspace for good, whatever becomes of its name and folder.
type ID string

// Workspace is a named folder. One that was published is never modified.
type Workspace struct {
	ID ID `json:"id"`
	// Name is one printable line, and no other workspace has it.
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Agent is the kind that its sessions run unless they name another. It is empty for the default one.
	Agent string `json:"agent,omitempty"`
	// Args go to that agent, ahead of a new session's own.
	Args     []string   `json:"args,omitempty"`
	Account  gh.Account `json:"account,omitzero"`
	Commands Commands   `json:"commands,omitzero"`
	// WorktreeDir is the folder for its new worktrees. Without one, they go beside the repository.
	WorktreeDir string `json:"worktree_dir,omitempty"`
	// Collapsed says that the sidebar shows only the group's heading.
	Collapsed bool `json:"collapsed,omitempty"`
	// Error is why nothing may start in it: a key of its account or arguments is misspelt in the file.
	Error string `json:"-"`
}

// Find returns the workspace that has ref as its id, name or folder.
func Find(list []Workspace, ref string) (Workspace, error) {
	for _, matches := range []func(Workspace) bool{
		func(w Workspace) bool { return string(w.ID) == ref },
		func(w Workspace) bool { return strings.EqualFold(w.Name, ref) },
		func(w Workspace) bool { return w.Dir == filepath.Clean(ref) },
	} {
		if i := slices.IndexFunc(list, matches); i >= 0 {
			return list[i], nil
		}
	}
	return Workspace{}, fmt.Errorf("there is no workspace %q; perch workspace ls lists them", ref)
}

// CheckUsable says why nothing may start in w or act as its account, if so.
func (w Workspace) CheckUsable() error {
	if w.Error == "" {
		return nil
	}
	return fmt.Errorf("nothing starts in the workspace %q until this is fixed: %s", w.Name, w.Error)
}

// normalized fills in and cleans what a user may have typed.
func (w Workspace) normalized() Workspace {
	w.Dir = filepath.Clean(w.Dir)
	w.Name = cmp.Or(plain.Line(w.Name, maxName), plain.Line(filepath.Base(w.Dir), maxName))
	return w
}

// check says why w conflicts with the others, or is invalid.
func (w Workspace) check(others []Workspace) error {
	switch {
	case w.ID == "":
		return fmt.Errorf("the workspace %q has no id; any word will do", w.Name)
	case !filepath.IsAbs(w.Dir):
		return persist.At(fmt.Errorf("the folder %q is not an absolute path", w.Dir), "dir")
	case w.WorktreeDir != "" && !filepath.IsAbs(w.WorktreeDir):
		return persist.At(fmt.Errorf("the folder for worktrees, %q, is not an absolute path", w.WorktreeDir), "worktree_dir")
	}
	for _, other := range others {
		switch {
		case other.ID == w.ID:
			return fmt.Errorf("two workspaces have the id %q", w.ID)
		case strings.EqualFold(other.Name, w.Name):
			return fmt.Errorf("there is a workspace named %q already; choose another name", other.Name)
		}
	}
	return persist.At(w.Account.Check(), "account")
}

// checkFolder is for a folder that was just chosen. One that vanishes later keeps its workspace.
func (w Workspace) checkFolder(others []Workspace) error {
	if err := cmp.Or(confine.Check(w.Dir), persist.CheckFolder(w.Dir)); err != nil {
		return err
	}
	for _, other := range others {
		if persist.Resolve(other.Dir) == persist.Resolve(w.Dir) {
			return fmt.Errorf("%s is the workspace %q already", w.Dir, other.Name)
		}
	}
	return nil
}
