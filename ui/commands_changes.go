package ui

import (
	"fyne.io/fyne/v2"

	"perch/internal/git"
	"perch/sessions"
	"perch/ui/changes"
	"perch/ui/kit"
)

func (c *commands) ShowChanges(id sessions.ID, since git.Since) {
	if c.changes == nil {
		c.changes = changes.New(c.ctx, changes.Config{
			App: fyne.CurrentApp(), Source: c.backend, Lettering: c.views.terminals, Table: c.views.palette.Table, Aside: kit.InBackground,
		})
	}
	c.changes.Show(id, since)
}
