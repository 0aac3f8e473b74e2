// Package hub is Perch's main window: a session in full, or a workspace whole. It is made when it is
// asked for, keeps nothing once it is closed, and is for the UI thread only.
package hub

import (
	"context"
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/drafts"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/present"
	"perch/ui/prompts"
	"perch/ui/terminal"
)

// Commands are what the hub asks for. Each returns at once.
type Commands interface {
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
	App        fyne.App
	Desktop    *native.Desktop
	State      *service.State
	Settings   latest.Reader[settings.Settings]
	Commands   Commands
	Palette    Palette
	Terminals  *terminal.Windows
	Prompts    *prompts.Shared
	Drafts     *drafts.Store
	Placements *placement.Store
	// Space returns the part of the screen beside the sidebar, in pixels.
	Space func() image.Rectangle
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
	space image.Rectangle // when it was last asked for
	open  *window
}

// New returns a hub that is closed. Its window follows the state until it closes or ctx ends.
func New(ctx context.Context, config Config) *Hub {
	return &Hub{Config: config, ctx: ctx}
}

// Show brings the window to the front. If it was closed, it opens on the session that it was left on, or else on the deck.
func (h *Hub) Show() {
	if h.open != nil {
		h.open.Raise()
		return
	}
	was := h.Placements.Current().Get().Hub
	h.openWindow(true).resume(placement.Hub{Window: was.Window})
}

// Restore opens the window as it was when Perch last quit, if it was open then.
func (h *Hub) Restore() {
	if was := h.Placements.Current().Get().Hub; was.Open && h.open == nil {
		h.scope = scope{workspace: workspace.ID(was.Workspace)}
		h.openWindow(was.Focused).resume(was)
	}
}

// ShowSession brings the window to the front with a session in full, and returns its view. That is nil for an unknown session.
func (h *Hub) ShowSession(id sessions.ID) *terminal.View {
	if _, listed := sessions.ByID(h.State.Sessions.Get(), id); !listed {
		return nil
	}
	return h.raise().goTo(id)
}

// Shows reports whether a session is on the Session tab, and that tab is the current one.
func (h *Hub) Shows(id sessions.ID) bool {
	return h.open != nil && h.open.current == h.open.session && h.open.session.id() == id
}

// Update catches up with a session that has moved to a window of its own.
func (h *Hub) Update() {
	if h.open != nil {
		h.open.Update()
	}
}

// Place keeps a window that fills the space beside the sidebar in that space. Call it when the space may have changed.
func (h *Hub) Place() {
	if h.open == nil {
		return
	}
	was := h.space
	h.space = h.Space()
	if h.space != was && fills(h.open.place.Frame, was) {
		native.Move(h.open.fyne, h.space)
	}
}

// fills reports whether a frame is all of a space but for the borders that the desktop gives it.
func fills(frame, space image.Rectangle) bool {
	const border = 64
	return frame.In(space) && space.Inset(border).In(frame)
}

// raise returns the window, at the front. If it was closed, the caller must choose its tab.
func (h *Hub) raise() *window {
	if h.open == nil {
		return h.openWindow(true)
	}
	h.open.Raise()
	return h.open
}

func (h *Hub) openWindow(focus bool) *window {
	h.space = h.Space()
	frame := h.Placements.Current().Get().Hub.Frame
	if frame.Empty() {
		frame = h.space
	}
	h.open = newWindow(h)
	h.open.start(frame, focus)
	return h.open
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
