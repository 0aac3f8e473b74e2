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

// followTies keeps the sidebar told of workspaces, worktrees, notes, tabs and pull requests, until ctx ends.
func followTies(ctx context.Context, a *service.Actions, bar *sidebar.Sidebar) {
	// Read when it is needed, the table has a new session before its tile is first drawn.
	of := func(session string) (workspace.Workspace, bool) { return a.Membership().Get().Of(session) }
	group := func() { bar.SetWorkspaces(present.Workspaces{List: a.Workspaces().Get(), Of: of}) }
	tie := func() {
		bar.SetTies(present.Ties{Notes: a.Notes().Get(), Tabs: a.Tabs().Get(), Pulls: a.Pulls().Get()})
	}
	group()
	go onChange(ctx, a.Workspaces(), group)
	go onChange(ctx, a.Membership(), group)
	go onChange(ctx, a.Notes(), tie)
	go onChange(ctx, a.Tabs(), tie)
	go onChange(ctx, a.Pulls(), tie)
	go kit.Follow(ctx, a.Offers(), bar.SetOffers)
}

func onChange[T any](ctx context.Context, source latest.Reader[T], draw func()) {
	kit.Follow(ctx, source, func(T) { draw() })
}
