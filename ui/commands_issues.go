package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/hub"
	"perch/ui/issues"
	"perch/ui/kit"
)

func (c viewCommands) issuesTab(app fyne.App) hub.Tab {
	return func(host hub.Host) hub.Screen {
		return issues.New(c.ctx, issues.Config{
			App: app, Host: host, Source: c.actions, Aside: kit.InBackground, Now: time.Now, Drafts: c.actions.Drafts(),
			Ask: c.ask, OpenSession: c.Open, OpenLink: c.OpenWebLink, EditWorkspace: c.EditWorkspace,
		})
	}
}
