package ui

import (
	"context"
	"image"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/app"
	"perch/internal/base/latest"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/board"
	"perch/ui/hub"
	"perch/ui/issues"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/preferences"
	"perch/ui/present"
	"perch/ui/prompts"
	"perch/ui/pulls"
	"perch/ui/terminal"
	"perch/ui/transcript"
)

// views are the windows that are made on demand.
type views struct {
	terminals   *terminal.Windows
	hub         *hub.Hub
	palette     *palette.Palette
	preferences *preferences.Preferences
	boards      *board.Shared
	transcripts *transcript.Window

	hotkeyErr, cardHotkeyErr latest.Value[error]
}

func (c *commands) makeViews(fyneApp fyne.App, on *native.Desktop, desktop app.Desktop, perch latest.Reader[present.App], home string, space func() image.Rectangle) {
	v, m, saved, drafts := &c.views, c.machine, c.settings.Current(), desktop.Drafts
	desk := &prompts.Shared{App: fyneApp, State: m.State, Settings: saved, Commands: c, Home: home, Now: time.Now, Drafts: drafts}
	go desk.Read(c.ctx)
	v.palette = &palette.Palette{App: fyneApp, State: m.State, Machine: m, Commands: c, SessionTable: c.sessionTable, Perch: perch, Home: home}
	v.terminals = terminal.NewWindows(terminal.Config{
		App: fyneApp, Desktop: on, Machine: m, Settings: c.settings, Placements: desktop.Placements, Drafts: drafts, Home: home,
		Attach: func(ctx context.Context, id sessions.ID) (terminal.Viewer, error) { return api.Attach.Call(ctx, m, id) },
		Table:  v.palette.Table, SessionTable: c.sessionTable, Restart: c.Restart, TakeStep: c.TakeStep,
		Close:         func(id sessions.ID) { c.Close(id, nil) },
		FindInHistory: c.findInHistory,
		ShowInHub:     func(id sessions.ID) { v.hub.ShowSession(id) },
	})
	v.transcripts = &transcript.Window{App: fyneApp, Machine: m, Home: home, Table: v.palette.Table, OpenLink: c.OpenWebLink, Resume: c.resumeConversation}
	v.boards = &board.Shared{App: fyneApp, Machine: m, Commands: c, Home: home, Now: time.Now, Drafts: drafts}
	issuesTab := func(host hub.Host) hub.Screen {
		return issues.New(c.ctx, issues.Config{
			App: fyneApp, Host: host, Machine: m, Async: kit.InBackground, Now: time.Now, Drafts: drafts,
			Ask: c.ask, OpenSession: c.Open, OpenLink: c.OpenWebLink, EditWorkspace: c.EditWorkspace,
		})
	}
	pullsTab := func(host hub.Host) hub.Screen {
		return pulls.New(c.ctx, pulls.Config{
			App: fyneApp, Host: host, Machine: m, Fonts: v.terminals, Async: kit.InBackground, Now: time.Now, Home: home, Drafts: drafts,
			Ask: c.ask, OpenSession: c.Open, OpenLink: c.OpenWebLink, AddWorkspace: c.AddWorkspace, EditWorkspace: c.EditWorkspace,
		})
	}
	v.hub = hub.New(c.ctx, hub.Config{
		App: fyneApp, State: m.State, Settings: saved, Commands: c, Palette: v.palette, Terminals: v.terminals, Prompts: desk, Home: home, Drafts: drafts,
		Desktop: on, Placements: desktop.Placements, Space: space,
		Tabs: []hub.Tab{v.boards.Tab(issuesTab), pullsTab},
	})
	v.palette.Features = []func(palette.Origin) kit.Commands{
		func(from palette.Origin) kit.Commands { return v.hub.Table(from, board.Title, pulls.Title) },
		v.boards.Table, c.machineTable,
		func(from palette.Origin) kit.Commands { return desk.Table(from.Workspace) },
	}
	v.preferences = preferences.New(c.ctx, preferences.Config{
		App: fyneApp, Commands: c, Settings: saved, Perch: perch,
		HotkeyErr: &v.hotkeyErr, CardHotkeyErr: &v.cardHotkeyErr,
	})
}

func (c *commands) ShowHub()      { c.views.hub.Show() }
func (c *commands) ShowPalette()  { c.views.palette.Show(palette.Origin{}) }
func (c *commands) ShowSettings() { c.views.preferences.Show() }

// showSession brings a session's view to the front, and returns it. That is nil for an unknown session.
func (c *commands) showSession(id sessions.ID) *terminal.View {
	if c.views.terminals.HasWindow(id) || c.settings.Current().Get().Terminal.OwnWindows && !c.views.hub.Shows(id) {
		return c.showWindow(id)
	}
	return c.views.hub.ShowSession(id)
}

func (c *commands) showWindow(id sessions.ID) *terminal.View {
	defer c.views.hub.Update()
	return c.views.terminals.Show(id)
}

func (c *commands) OpenWindow(id sessions.ID) {
	c.showWindow(id)
	if s, _ := sessions.ByID(c.machine.Sessions.Get(), id); s.Status.State == status.Asleep {
		c.Open(id) // which wakes it
	}
}

func (c *commands) ShowChanges(id sessions.ID, since git.Since) {
	if view := c.showSession(id); view != nil {
		view.ShowChanges(since)
	}
}

func (c *commands) OpenShell(id sessions.ID) {
	if view := c.showSession(id); view != nil {
		view.OpenShell()
	}
}

func (c *commands) Run(id sessions.ID) {
	if view := c.showSession(id); view != nil {
		view.Run()
	}
}
