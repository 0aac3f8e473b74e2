package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/pulls"
)

func (c viewCommands) pullsTab(app fyne.App, home string) hub.Tab {
	return func(host hub.Host) hub.Screen {
		return pulls.New(c.ctx, pulls.Config{
			App: app, Host: host, Source: c.actions, Lettering: c.views.terminals, Aside: kit.InBackground, Now: time.Now, Home: home,
			Ask: c.ask, OpenSession: c.Open, OpenLink: c.OpenWebLink, AddWorkspace: c.AddWorkspace, EditWorkspace: c.EditWorkspace,
		})
	}
}
