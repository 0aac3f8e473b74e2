package ui

import (
	"context"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/present"
)

// appBackend is the part of the actions that is about Perch itself. Its methods may block.
type appBackend interface {
	Settings() latest.Reader[settings.Settings]
	UpdateSettings(change func(*settings.Settings)) error
	Closed() latest.Reader[[]sessions.Session]
	Receipt() latest.Reader[sessions.Receipt]
	DismissReceipt()
	StartsAtLogin() bool
	SetStartAtLogin(bool) error
	Update() latest.Reader[update.State]
	CheckForUpdate(context.Context)
	InstallUpdate(context.Context) error
}

// gatherApp keeps app up to date from its several sources, until the context ends.
func (c *commands) gatherApp(app *latest.Value[present.App]) {
	c.atLogin.Set(c.backend.StartsAtLogin())
	for c.ctx.Err() == nil {
		saved, savedChanged := c.backend.Settings().Next()
		closed, closedChanged := c.backend.Closed().Next()
		receipt, receiptChanged := c.backend.Receipt().Next()
		release, releaseChanged := c.backend.Update().Next()
		atLogin, atLoginChanged := c.atLogin.Next()
		app.Set(present.App{
			DoNotDisturb: saved.DoNotDisturb, Pill: !saved.Pill.Hidden, StartAtLogin: atLogin,
			Closed: closed, Receipt: receipt, Update: release,
		})
		select {
		case <-c.ctx.Done():
		case <-savedChanged:
		case <-closedChanged:
		case <-receiptChanged:
		case <-releaseChanged:
		case <-atLoginChanged:
		}
	}
}

func (c *commands) SaveSidebar(layout settings.Sidebar) {
	c.save(func(s *settings.Settings) { s.Sidebar = layout })
}

func (c *commands) SavePill(layout settings.Pill) {
	c.save(func(s *settings.Settings) { s.Pill = layout })
}

func (c *commands) ShowPill(on bool) { c.save(func(s *settings.Settings) { s.Pill.Hidden = !on }) }

func (c *commands) SetDoNotDisturb(on bool) {
	c.save(func(s *settings.Settings) { s.DoNotDisturb = on })
}

func (c *commands) save(change func(*settings.Settings)) {
	c.runInOrder("The setting could not be saved", func() error { return c.backend.UpdateSettings(change) })
}

func (c *commands) SetStartAtLogin(on bool) {
	c.runInOrder("Starting at login could not be changed", func() error {
		err := c.backend.SetStartAtLogin(on)
		c.atLogin.Set(c.backend.StartsAtLogin())
		return err
	})
}

func (c *commands) DismissReceipt() { go c.backend.DismissReceipt() }

func (c *commands) InstallUpdate() {
	c.run("Perch could not be updated", func() error { return c.backend.InstallUpdate(c.ctx) })
}

func (c *commands) CheckForUpdate() {
	go func() {
		c.backend.CheckForUpdate(c.ctx)
		found := c.backend.Update().Get()
		q := dialog.Question{Title: "Perch", Heading: "Version " + found.Version + " is out", Detail: found.Advice}
		switch {
		case found.Phase == update.Failed:
			q.Heading, q.Detail = "Perch could not check for updates", found.Error
		case found.CanInstall():
			q.Detail, q.Agree, q.Agreed = "Your sessions keep running while Perch restarts.", "Update", c.InstallUpdate
		case found.Phase == update.UpToDate:
			q.Heading, q.Detail = "Perch is up to date", ""
		case found.Advice == "": // another check or an update is under way, and shows in the menus
			return
		case found.Version == "":
			q.Heading = "This copy of Perch does not update itself"
		}
		c.onUI(func() { c.ask(q) })
	}()
}
