package api

import (
	"context"
	"net/http"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions"
)

// The calls about workspaces and worktrees. A string is either one as the user named it.
const (
	Workspaces      Method[None, []ListedWorkspace]                  = "workspaces"
	AddWorkspace    Method[workspace.Workspace, workspace.Workspace] = "add-workspace"
	EditWorkspace   Method[workspace.Workspace, None]                = "edit-workspace"
	FindWorkspace   Method[string, workspace.Workspace]              = "find-workspace"
	RemoveWorkspace Method[workspace.ID, []service.Dependent]        = "remove-workspace"
	Dependents      Method[workspace.ID, []service.Dependent]        = "dependents"
	Accounts        Method[None, []gh.Account]                       = "accounts"
	Worktrees       Method[None, []ListedWorktree]                   = "worktrees"
	InspectWorktree Method[string, service.Offer]                    = "inspect-worktree"
	RemoveWorktree  Method[Removal, None]                            = "remove-worktree"
	KeepWorktree    Method[worktree.ID, None]                        = "keep-worktree"
)

// ListedWorkspace is a workspace in the result of Workspaces.
type ListedWorkspace struct {
	workspace.Workspace
	Sessions []sessions.ID `json:"sessions"`
}

// ListedWorktree is a worktree in the result of Worktrees.
type ListedWorktree struct {
	service.Offer
	// Offered says that the app is offering to remove it.
	Offered bool `json:"offered"`
}

// Removal is the request of RemoveWorktree.
type Removal struct {
	Worktree  worktree.ID `json:"worktree"`
	Confirmed string      `json:"confirmed"`
}

func routeWorkspaces(mux *http.ServeMux, a *service.Actions) {
	handle(mux, Workspaces, func(context.Context, None) ([]ListedWorkspace, error) {
		err := a.RereadWorkspaces()
		return listWorkspaces(a), err
	})
	handle(mux, AddWorkspace, a.AddWorkspace)
	handle(mux, EditWorkspace, func(ctx context.Context, w workspace.Workspace) (None, error) { return None{}, a.EditWorkspace(ctx, w) })
	handle(mux, FindWorkspace, a.FindWorkspaceAfresh)
	handle(mux, Dependents, func(_ context.Context, id workspace.ID) ([]service.Dependent, error) { return a.Dependents(id), nil })
	handle(mux, RemoveWorkspace, func(ctx context.Context, id workspace.ID) ([]service.Dependent, error) {
		dependents := a.Dependents(id)
		return dependents, a.RemoveWorkspace(ctx, id)
	})
	handle(mux, Accounts, func(ctx context.Context, _ None) ([]gh.Account, error) { return a.KnownAccounts(ctx) })
	handle(mux, Worktrees, func(ctx context.Context, _ None) ([]ListedWorktree, error) { return listWorktrees(ctx, a) })
	handle(mux, InspectWorktree, a.InspectWorktree)
	handle(mux, RemoveWorktree, func(ctx context.Context, r Removal) (None, error) {
		return None{}, a.RemoveWorktree(ctx, r.Worktree, r.Confirmed)
	})
	handle(mux, KeepWorktree, func(_ context.Context, id worktree.ID) (None, error) { return None{}, a.KeepWorktree(id) })
}

func listWorkspaces(a *service.Actions) []ListedWorkspace {
	members, table := map[workspace.ID][]sessions.ID{}, a.Membership().Get()
	for _, s := range a.Sessions().Get() {
		w, _ := table.Of(string(s.ID))
		members[w.ID] = append(members[w.ID], s.ID)
	}
	listed := []ListedWorkspace{}
	for _, w := range a.Workspaces().Get() {
		listed = append(listed, ListedWorkspace{w, members[w.ID]})
	}
	return listed
}

func listWorktrees(ctx context.Context, a *service.Actions) ([]ListedWorktree, error) {
	all, err := a.Worktrees(ctx)
	offered := map[worktree.ID]bool{}
	for _, offer := range a.Offers().Get() {
		offered[offer.ID] = true
	}
	listed := []ListedWorktree{}
	for _, w := range all {
		listed = append(listed, ListedWorktree{w, offered[w.ID]})
	}
	return listed, err
}
