package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/sessions/agent/agents"
)

// Workspaces is the workspaces, in the order they were added. It does no I/O.
func (a *Actions) Workspaces() latest.Reader[[]workspace.Workspace] {
	return a.config.Workspaces.List()
}

// Membership tells which workspace each session is in, by Of(string(id)). A new
// session is in it before it is among the Sessions. It does no I/O.
func (a *Actions) Membership() latest.Reader[workspace.Table] { return a.config.Workspaces.Table() }

// RereadWorkspaces takes in what the user has written in the file, or says why that cannot be read.
func (a *Actions) RereadWorkspaces() error { return a.config.Workspaces.Reread() }

// FindWorkspace returns the workspace that an id, a name or a folder stands for. It does no I/O.
func (a *Actions) FindWorkspace(ref string) (workspace.Workspace, error) {
	w, err := workspace.Find(a.Workspaces().Get(), ref)
	if err != nil {
		err = cmp.Or(a.Membership().Get().Fault(), err)
	}
	return w, err
}

// FindWorkspaceAfresh is FindWorkspace once what the user has written in the file is taken in.
func (a *Actions) FindWorkspaceAfresh(_ context.Context, ref string) (workspace.Workspace, error) {
	if err := a.RereadWorkspaces(); err != nil {
		return workspace.Workspace{}, err
	}
	return a.FindWorkspace(ref)
}

// workspaceToStartIn returns the workspace named or, with no ref, any that holds dir. It
// fails if it is not known who a session there would act as.
func (a *Actions) workspaceToStartIn(ref, dir string) (w workspace.Workspace, err error) {
	if err := a.RereadWorkspaces(); err != nil {
		return w, fmt.Errorf("no session starts until this is mended: %w", err)
	}
	if ref == "" {
		w, _ = a.WorkspaceAt(dir)
	} else if w, err = a.FindWorkspace(ref); err != nil {
		return w, err
	}
	return w, w.Usable()
}

// WorkspaceAt returns the workspace that holds dir, or whose worktree does.
func (a *Actions) WorkspaceAt(dir string) (workspace.Workspace, bool) {
	return a.config.Workspaces.At(dir)
}

// AddWorkspace saves a new workspace and returns it with its id. Only its folder is required.
func (a *Actions) AddWorkspace(_ context.Context, w workspace.Workspace) (workspace.Workspace, error) {
	if err := a.vet(&w, workspace.Workspace{}); err != nil {
		return w, err
	}
	return a.config.Workspaces.Add(w)
}

// EditWorkspace gives the workspace with w's id w's name, folder, arguments and account.
// Sessions take a new account when they restart, and carry a Note until then. They follow a folder that was moved.
func (a *Actions) EditWorkspace(ctx context.Context, w workspace.Workspace) error {
	before, err := a.FindWorkspace(string(w.ID))
	if err == nil {
		err = a.vet(&w, before)
	}
	if err != nil {
		return err
	}
	moved := w.Dir != before.Dir && vacated(before.Dir, w.Dir)
	if moved { // what is not known now could not follow later
		if err := cmp.Or(a.sessions.Unknown(), a.config.Workspaces.MembersFile().Reread()); err != nil {
			return err
		}
	}
	err = a.config.Workspaces.Edit(before.ID, func(saved *workspace.Workspace) { *saved = ChangedWorkspace(*saved, before, w) })
	if err != nil || !moved {
		return err
	}
	return a.relocate(ctx, before.Dir, w.Dir)
}

// vet checks what the store cannot, and completes the account from what gh knows.
func (a *Actions) vet(w *workspace.Workspace, before workspace.Workspace) (err error) {
	if err := agents.Default().CheckPrompt(w.Args, "any"); err != nil {
		return errors.New("a workspace's arguments are flags for Claude Code, and cannot hold a prompt")
	}
	if err := w.Account.Check(); err != nil || w.Account == before.Account {
		return err
	}
	if key := w.Account.SSHKey; key != "" && key != before.Account.SSHKey {
		if info, err := os.Stat(key); err != nil || info.IsDir() {
			return fmt.Errorf("there is no SSH key at %s", key)
		}
	}
	known, _ := gh.Accounts(a.config.Env()) // one may log in later; until then its sessions say so
	w.Account, err = w.Account.Among(known)
	return err
}

// CollapseWorkspace folds or unfolds a workspace's group of tiles.
func (a *Actions) CollapseWorkspace(id workspace.ID, collapsed bool) error {
	return a.config.Workspaces.Edit(id, func(w *workspace.Workspace) { w.Collapsed = collapsed })
}

// Dependent is something that the removal of a workspace would affect.
type Dependent struct {
	// Kind is a noun, such as "session" or "saved prompt".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Effect ends a sentence that begins with the kind and the name, such as "stays on disk".
	Effect string `json:"effect"`
}

// Dependents returns what to name before a workspace is removed. A feature adds to it through Config.Dependents.
func (a *Actions) Dependents(id workspace.ID) (list []Dependent) {
	table := a.Membership().Get()
	for _, s := range a.Sessions().Get() {
		if w, _ := table.Of(string(s.ID)); w.ID == id {
			effect := "stays open"
			if !w.Account.IsZero() {
				effect += ", but no longer acts as " + w.Account.String() + " once it restarts"
			}
			list = append(list, Dependent{Kind: "session", Name: s.Name, Effect: effect})
		}
	}
	for _, tree := range a.config.Worktrees.List().Get() {
		if w, _ := a.WorkspaceAt(tree.Dir); w.ID == id {
			list = append(list, Dependent{Kind: "worktree", Name: tree.Dir, Effect: "stays on disk"})
		}
	}
	for _, more := range a.config.Dependents {
		list = slices.Concat(list, more(id))
	}
	return list
}

// RemoveWorkspace forgets a workspace. It touches none of its files and closes none of its sessions.
func (a *Actions) RemoveWorkspace(_ context.Context, id workspace.ID) error {
	return a.config.Workspaces.Remove(id)
}
