package ui

import (
	"fyne.io/fyne/v2"

	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/pulls"
	"perch/ui/steps"
)

func (c *commands) makeDialogs(app fyne.App, unsaved *drafts.Store, home string) {
	c.newSession = &dialog.NewSession{
		App: app, Machine: c.machine, Home: home, Settings: c.settings.Current(), Drafts: unsaved, Async: kit.InBackground,
		Remember: c.rememberChoices, Started: c.Open, Browse: c.browse, EditWorkspace: c.addOrEditWorkspace,
	}
	c.steps = &steps.Windows{App: app, Machine: c.machine, Drafts: unsaved, Ask: c.ask, Resolve: c.resolveConflict}
	c.merging = &pulls.MergeForms{App: app, Machine: c.machine, Async: kit.InBackground, Ask: c.ask, Forms: &form.Set{}}
	c.worktrees = &dialog.Worktrees{
		App: app, Machine: c.machine, Home: home, Async: kit.InBackground,
		Open: c.Open, Remove: c.removeWorktree, NewSession: func(p settings.Place) { c.newSession.Show(c.ctx, p) },
	}
}
