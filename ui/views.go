package ui

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/board"
	"perch/ui/dialog"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/preferences"
	"perch/ui/present"
	"perch/ui/prompts"
	"perch/ui/pulls"
	"perch/ui/terminal"
	"perch/ui/terminal/raster"
)

// views are the windows that are made on demand.
type views struct {
	terminals   *terminal.Windows
	hub         *hub.Hub
	palette     *palette.Palette
	preferences *preferences.Preferences
	boards      *board.Desk

	hotkeyFault, cardHotkeyFault latest.Value[error]
}

// viewCommands adds the commands that only those windows give.
type viewCommands struct {
	*commands
	actions *service.Actions
}

// terminalActions has a terminal's Restart ask about what is missing, as a tile's does.
type terminalActions struct {
	*service.Actions
	commands *commands
}

func (t terminalActions) Restart(ctx context.Context, id sessions.ID) error {
	return t.commands.restartAndOffer(ctx, id, sessions.Restart{})
}

func (c *commands) makeViews(app fyne.App, on *native.Desktop, a *service.Actions, perch latest.Reader[present.App], home string) {
	v, do := &c.views, viewCommands{c, a}
	desk := &prompts.Desk{App: app, State: a, Commands: do, Home: home, Now: time.Now, Drafts: a.Drafts()}
	go desk.Read(c.ctx)
	v.palette = &palette.Palette{App: app, State: a, Commands: do, Perch: perch, Home: home}
	v.terminals = terminal.NewWindows(app, on, terminalActions{a, c}, v.palette.Table)
	v.boards = &board.Desk{App: app, State: a, Commands: boardCommands{do, dialog.NewPicker(app, home, nil)}, Home: home, Now: time.Now, Drafts: a.Drafts()}
	v.hub = hub.New(c.ctx, hub.Config{
		App: app, State: a, Commands: do, Palette: v.palette, Terminals: v.terminals, Prompts: desk, Home: home, Drafts: a.Drafts(),
		Tabs: []hub.Tab{v.boards.Tab(do.issuesTab(app)), do.pullsTab(app, home)},
	})
	v.palette.Features = []func(palette.Origin) kit.Commands{
		func(from palette.Origin) kit.Commands { return v.hub.Table(from, board.Title, pulls.Title) },
		v.boards.Table,
		c.changesTable,
		func(from palette.Origin) kit.Commands { return desk.Table(from.Workspace) },
	}
	v.preferences = preferences.New(c.ctx, preferences.Config{
		App: app, Commands: do, Settings: a.Settings(), Perch: perch,
		HotkeyFault: &v.hotkeyFault, CardHotkeyFault: &v.cardHotkeyFault,
	})
}

func (c *commands) ShowHub()      { c.views.hub.Show() }
func (c *commands) ShowPalette()  { c.views.palette.Show(palette.Origin{}) }
func (c *commands) ShowSettings() { c.views.preferences.Show() }

func (c viewCommands) Zoom(id sessions.ID) { c.views.hub.Zoom(id) }

func (c viewCommands) ShowSidebar() { c.run("The sidebar could not be shown", c.actions.ShowSidebar) }

func (c viewCommands) OpenWebLink(link string) {
	c.run("The link could not be opened", func() error { return c.actions.OpenWebLink(link) })
}

func (c viewCommands) Broadcast(ids []sessions.ID, text string, done func([]service.Sent)) {
	go func() {
		sent := c.actions.Broadcast(c.ctx, ids, text)
		c.onUI(func() { done(sent) })
	}()
}

func (c viewCommands) ChangeSettings(change func(*settings.Settings), done func(error)) {
	c.runInOrder("", func() error {
		err := c.backend.UpdateSettings(change)
		c.onUI(func() { done(err) })
		return nil
	})
}

func (c viewCommands) CheckFont(family string, done func(error)) {
	if family == "" {
		done(nil)
		return
	}
	go func() {
		installed, err := raster.Lister(raster.SystemFonts).HasFamily(family)
		if err == nil && !installed {
			err = fmt.Errorf("no font named %q is installed", family)
		}
		c.onUI(func() { done(err) })
	}()
}
