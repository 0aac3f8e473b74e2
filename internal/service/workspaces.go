package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
)

// Workspaces keeps the user's named folders.
type Workspaces struct {
	state     *State
	store     *workspace.Store
	manager   *sessions.Manager
	sessions  *Sessions
	worktrees *Worktrees
	accounts  *Accounts
	problems  *Problems
}

func (svc *Workspaces) start(ctx context.Context, group *sync.WaitGroup) {
	folders := map[string]string{}
	for _, s := range slices.Concat(svc.state.Sessions.Get(), svc.state.Closed.Get()) {
		folders[string(s.ID)] = s.Dir
	}
	svc.store.Load(folders, knownTo(svc.manager))
	svc.problems.followEdited(ctx, group, svc.store.ListFile(), "no session starts, as it might use the wrong account")
	svc.problems.followStored(ctx, group, svc.store.MembersFile(), "a session does not start if it might use the wrong account")
	group.Go(func() { svc.followEdits(ctx) })
}

// ListedWorkspace is a workspace with its open sessions.
type ListedWorkspace struct {
	workspace.Workspace
	Sessions []sessions.ID `json:"sessions"`
}

// List returns the workspaces as their file has them now.
func (svc *Workspaces) List(context.Context) ([]ListedWorkspace, error) {
	err := svc.store.Reread()
	members, table := map[workspace.ID][]sessions.ID{}, svc.state.Membership.Get()
	for _, s := range svc.state.Sessions.Get() {
		w, _ := table.Of(string(s.ID))
		members[w.ID] = append(members[w.ID], s.ID)
	}
	listed := []ListedWorkspace{}
	for _, w := range svc.state.Workspaces.Get() {
		listed = append(listed, ListedWorkspace{w, members[w.ID]})
	}
	return listed, err
}

// Find returns the workspace that an id, a name or a folder stands for, as its file has it now.
func (svc *Workspaces) Find(_ context.Context, ref string) (workspace.Workspace, error) {
	if err := svc.store.Reread(); err != nil {
		return workspace.Workspace{}, err
	}
	return svc.state.Workspace(ref)
}

// Add saves a new workspace and returns it with its id. Only its folder is required.
func (svc *Workspaces) Add(_ context.Context, w workspace.Workspace) (workspace.Workspace, error) {
	if err := svc.check(&w, workspace.Workspace{}); err != nil {
		return w, err
	}
	return svc.store.Add(w)
}

// Edit gives the workspace with w's id all that the user sets of w.
// Sessions take a new account when they restart, and carry a Note until then. They follow a folder that was moved.
func (svc *Workspaces) Edit(ctx context.Context, w workspace.Workspace) error {
	before, err := svc.state.Workspace(string(w.ID))
	if err == nil {
		err = svc.check(&w, before)
	}
	if err != nil {
		return err
	}
	moved := w.Dir != before.Dir && wasMoved(before.Dir, w.Dir)
	if moved { // what is not known now could not follow later
		if err := cmp.Or(svc.manager.Unknown(), svc.store.MembersFile().Reread()); err != nil {
			return err
		}
	}
	err = svc.store.Edit(before.ID, func(saved *workspace.Workspace) { *saved = ChangedWorkspace(*saved, before, w) })
	if err != nil || !moved {
		return err
	}
	return svc.relocate(ctx, before.Dir, w.Dir)
}

// check finds the mistakes that the store cannot, and completes the account from what gh knows.
func (svc *Workspaces) check(w *workspace.Workspace, before workspace.Workspace) (err error) {
	if err := agents.Check(agent.Kind(w.Agent)); err != nil {
		return err
	}
	if runs := agents.Of(agent.Kind(w.Agent)); runs.CheckPrompt(w.Args, "any") != nil {
		return errors.New("a workspace's arguments are flags for " + runs.Program().Title + ", and cannot hold a prompt")
	}
	if err := w.Account.Check(); err != nil || w.Account == before.Account {
		return err
	}
	if key := w.Account.SSHKey; key != "" && key != before.Account.SSHKey {
		if info, err := os.Stat(key); err != nil || info.IsDir() {
			return fmt.Errorf("there is no SSH key at %s", key)
		}
	}
	known, _ := gh.Accounts(svc.accounts.env()) // one may log in later; until then its sessions say so
	w.Account, err = w.Account.Resolve(known)
	return err
}

// Collapsing folds or unfolds a workspace's group of tiles.
type Collapsing struct {
	Workspace workspace.ID `json:"workspace"`
	Collapsed bool         `json:"collapsed"`
}

// Collapse saves whether a workspace's tiles are folded.
func (svc *Workspaces) Collapse(_ context.Context, c Collapsing) error {
	return svc.store.Edit(c.Workspace, func(w *workspace.Workspace) { w.Collapsed = c.Collapsed })
}

// Remove forgets a workspace, and returns what that affects. It touches none of its files and closes none of its sessions.
func (svc *Workspaces) Remove(ctx context.Context, id workspace.ID) ([]Dependent, error) {
	dependents, _ := svc.Dependents(ctx, id) // it cannot fail
	return dependents, svc.store.Remove(id)
}
