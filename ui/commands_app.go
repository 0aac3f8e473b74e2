package ui

import (
	"fmt"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/ui/dialog"
	"perch/ui/present"
	"perch/ui/terminal/raster"
)

// followApp keeps app up to date from its several sources, until the context ends.
func (c *commands) followApp(app *latest.Value[present.App]) {
	c.readStartAtLogin()
	m, saved := c.machine, c.settings.Current()
	for range latest.Changes(c.ctx, saved, m.Closed, m.Receipt, m.Update, m.PlanLimits, m.Outside, &c.atLogin) {
		app.Set(present.App{
			DoNotDisturb: saved.Get().DoNotDisturb, Pill: !saved.Get().Pill.Hidden, StartAtLogin: c.atLogin.Get(),
			Closed: m.Closed.Get(), Receipt: m.Receipt.Get(), Update: m.Update.Get(), PlanLimits: m.PlanLimits.Get(), Outside: m.Outside.Get(),
		})
	}
}

func (c *commands) readStartAtLogin() {
	if on, err := api.StartsAtLogin.Call(c.ctx, c.machine); err == nil {
		c.atLogin.Set(on)
	}
}

func (c *commands) SetStartAtLogin(on bool) {
	c.runInOrder("Starting at login could not be changed", func() error {
		defer c.readStartAtLogin()
		return api.SetStartAtLogin.Call(c.ctx, c.machine, on)
	})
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
	c.runInOrder("The setting could not be saved", func() error { return c.settings.Update(change) })
}

func (c *commands) ChangeSettings(change func(*settings.Settings), done func(error)) {
	c.runInOrder("", c.thenDone(func() error { return c.settings.Update(change) }, done))
}

func (c *commands) CheckFont(family string, done func(error)) {
	if family == "" {
		done(nil)
		return
	}
	c.run("", c.thenDone(func() error {
		installed, err := raster.Lister(raster.SystemFonts).HasFamily(family)
		if err == nil && !installed {
			return fmt.Errorf("no font named %q is installed", family)
		}
		return err
	}, done))
}

func (c *commands) ShowSidebar() {
	c.run("The sidebar could not be shown", func() error { return api.ShowSidebar.Call(c.ctx, c.machine) })
}

func (c *commands) DismissReceipt() {
	c.run("The receipt could not be dismissed", func() error { return api.DismissReceipt.Call(c.ctx, c.machine) })
}

func (c *commands) InstallUpdate() {
	c.run("Perch could not be updated", func() error { return api.InstallUpdate.Call(c.ctx, c.machine) })
}

func (c *commands) CheckForUpdate() {
	const failure = "Perch could not check for updates"
	c.run(failure, func() error {
		found, err := api.CheckUpdate.Call(c.ctx, c.machine)
		if err != nil {
			return err
		}
		q := dialog.Question{Title: "Perch", Heading: "Version " + found.Version + " is out", Detail: found.Advice}
		switch {
		case found.Phase == update.Failed:
			q.Heading, q.Detail = failure, found.Error
		case found.CanInstall():
			q.Detail, q.Agree, q.Agreed = "Your sessions keep running while Perch restarts.", "Update", c.InstallUpdate
		case found.Phase == update.UpToDate:
			q.Heading, q.Detail = "Perch is up to date", ""
		case found.Advice == "": // another check or an update is under way, and shows in the menus
			return nil
		case found.Version == "":
			q.Heading = "This copy of Perch does not update itself"
		}
		c.onUI(func() { c.ask(q) })
		return nil
	})
}
