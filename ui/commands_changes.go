package ui

import (
	"fyne.io/fyne/v2"

	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/changes"
	"perch/ui/kit"
	"perch/ui/palette"
)

func (c *commands) changesTable(from palette.Origin) kit.Commands {
	return kit.Commands{{
		Label: "Show changes", Chords: kit.On(changes.Key), Off: from.Session == "",
		Run: func() { c.ShowChanges(from.Session, git.LastCommit) },
	}}
}

func (c *commands) ShowChanges(id sessions.ID, since git.Since) {
	if c.changes == nil {
		c.changes = changes.New(c.ctx, changes.Config{
			App: fyne.CurrentApp(), Source: c.backend, Lettering: c.views.terminals, Table: c.views.palette.Table, Aside: kit.InBackground,
		})
	}
	c.changes.Show(id, since)
}
