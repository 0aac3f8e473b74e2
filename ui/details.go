package ui

import (
	"context"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/sidebar"
)

// followDetails keeps the sidebar told of workspaces, worktrees, notes, tabs and pull requests, until ctx ends.
func followDetails(ctx context.Context, state *service.State, bar *sidebar.Sidebar) {
	// Read when it is needed, the table has a new session before its tile is first drawn.
	of := func(session string) (workspace.Workspace, bool) { return state.Membership.Get().Of(session) }
	group := func() { bar.SetWorkspaces(present.Workspaces{List: state.Workspaces.Get(), Of: of}) }
	tie := func() {
		bar.SetDetails(present.Details{Notes: state.Notes.Get(), Tabs: state.Tabs.Get(), Pulls: state.PullOwners.Get()})
	}
	group()
	go onChange(ctx, state.Workspaces, group)
	go onChange(ctx, state.Membership, group)
	go onChange(ctx, state.Notes, tie)
	go onChange(ctx, state.Tabs, tie)
	go onChange(ctx, state.PullOwners, tie)
	go kit.Follow(ctx, state.UnusedWorktrees, bar.SetOffers)
}

func onChange[T any](ctx context.Context, source latest.Reader[T], draw func()) {
	kit.Follow(ctx, source, func(T) { draw() })
}
