// Package hub is the window that shows a workspace whole. It is made when it is
// asked for, keeps nothing once it is closed, and is for the UI thread only.
package hub

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
	"perch/ui/prompts"
	"perch/ui/terminal"
)

// Commands are what the hub asks for. Each returns at once.
type Commands interface {
	Open(sessions.ID)
	NewSession()
	NewSessionIn(workspace.ID)
	AddWorkspace()
	EditWorkspace(workspace.ID)
	RemoveWorkspace(workspace.ID)
	ShowSettings()
	// Broadcast tells done, on the UI thread, what became of the prompt in each session.
	Broadcast(ids []sessions.ID, text string, done func([]service.Sent))
}

// Palette has the commands that all windows share.
type Palette interface {
	Table(palette.Origin) kit.Commands
	Show(palette.Origin)
}

// Config is what a hub is made of.
type Config struct {
	App       fyne.App
	State     *service.State
	Settings  latest.Reader[settings.Settings]
	Commands  Commands
	Palette   Palette
	Terminals *terminal.Windows
	Prompts   *prompts.Shared
	Drafts    *drafts.Store
	// Tabs go between the deck and the saved prompts.
	Tabs []Tab
	// Home is the user's folder, which is written as ~.
	Home string
}

// Hub opens the window, and remembers how it was left.
type Hub struct {
	Config
	ctx   context.Context
	scope scope
	size  fyne.Size
	open  *window
}

// New returns a hub that is closed. Its window follows the state until it closes or ctx ends.
func New(ctx context.Context, config Config) *Hub {
	return &Hub{Config: config, ctx: ctx, size: fyne.NewSize(1240, 820)}
}

// Show brings the window to the front, making it first if need be.
func (h *Hub) Show() {
	if h.open == nil {
		h.open = newWindow(h)
		h.open.start()
	} else {
		h.open.Raise()
	}
}

// Zoom shows the window with a session zoomed.
func (h *Hub) Zoom(id sessions.ID) {
	h.Show()
	h.open.GoTo(id)
	h.open.deck.zoom(id)
}

// A scope is the sessions of one workspace, those outside any, or for the zero scope, all.
type scope struct {
	workspace workspace.ID
	outside   bool
}

func scopeOf(id sessions.ID, table workspace.Table) scope {
	w, in := table.Of(string(id))
	return scope{workspace: w.ID, outside: !in}
}

func (s scope) filter(list []sessions.Session, table workspace.Table) []sessions.Session {
	return slices.DeleteFunc(slices.Clone(list), func(session sessions.Session) bool {
		return s != scope{} && s != scopeOf(session.ID, table)
	})
}

// A view is a scope with its current sessions.
type view struct {
	scope
	name     string
	sessions []sessions.Session
}

// views returns all sessions first, then each workspace, and last those outside any. Sessions are in the sidebar's order.
func (h *Hub) views() []view {
	views := []view{{name: "All sessions"}}
	spaces, table := h.State.Workspaces.Get(), h.State.Membership.Get()
	for _, w := range spaces {
		views = append(views, view{scope: scope{workspace: w.ID}, name: w.Name})
	}
	if len(views) > 1 {
		views = append(views, view{scope: scope{outside: true}, name: "Other folders"})
	}
	list := present.Workspaces{List: spaces, Of: table.Of}.Sorted(h.State.Sessions.Get())
	for i := range views {
		views[i].sessions = views[i].filter(list, table)
	}
	return views
}

// view falls back on all sessions when the chosen workspace has gone.
func (h *Hub) view() view {
	views := h.views()
	return views[max(slices.IndexFunc(views, func(v view) bool { return v.scope == h.scope }), 0)]
}

func (v view) ids() []sessions.ID {
	ids := make([]sessions.ID, len(v.sessions))
	for i, s := range v.sessions {
		ids[i] = s.ID
	}
	return ids
}
