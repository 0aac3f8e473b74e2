package ui

import (
	"cmp"
	"errors"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/ui/dialog"
	"perch/ui/present"
)

func (c *commands) AddWorkspace() { c.addOrEditWorkspace(workspace.Workspace{}) }

func (c *commands) addOrEditWorkspace(w workspace.Workspace) {
	if id, _ := qualified.Split(w.ID); id != "" {
		c.EditWorkspace(w.ID)
		return
	}
	c.showWorkspaceForm(w, func(w workspace.Workspace) error { return discarding(c, api.AddWorkspace, w)() })
}

func (c *commands) EditWorkspace(id workspace.ID) {
	shown, err := c.machine.Workspace(string(id))
	if err != nil {
		c.showFailure("The workspace cannot be edited", err)
		return
	}
	c.showWorkspaceForm(shown, func(asked workspace.Workspace) error {
		now, err := c.machine.Workspace(string(id)) // its file may have been edited while the form was open
		if err != nil {
			return err
		}
		return api.EditWorkspace.Call(c.ctx, c.machine, service.ChangedWorkspace(now, shown, asked))
	})
}

func (c *commands) showWorkspaceForm(w workspace.Workspace, save func(workspace.Workspace) error) {
	c.edit(dialog.WorkspaceForm{
		Workspace: w, Recent: c.recentFolders(), Ask: c.ask,
		Accounts: func(machine string, got func([]gh.Account, error)) {
			go func() {
				accounts, err := api.Accounts.Call(c.ctx, c.machine.On(machine))
				c.onUI(func() { got(accounts, err) })
			}()
		},
		Save: func(w workspace.Workspace, done func(error)) {
			c.run("", c.thenDone(func() error { return save(w) }, done))
		},
	})
}

func (c *commands) CollapseWorkspace(id workspace.ID, collapsed bool) {
	c.runInOrder("The workspace could not be saved", calling(c, api.CollapseWorkspace, service.Collapsing{Workspace: id, Collapsed: collapsed}))
}

func (c *commands) RemoveWorkspace(id workspace.ID) {
	const failure = "The workspace could not be removed"
	c.run("", fetching(c, api.Dependents, id, func(dependents []service.Dependent, err error) {
		w, missing := c.machine.Workspace(string(id))
		if err := cmp.Or(missing, err); err != nil {
			c.showFailure(failure, err)
			return
		}
		c.ask(dialog.Question{
			Title: "Remove workspace", Heading: "Remove the workspace “" + w.Name + "”?", Detail: present.Dependents(dependents),
			Agree: "Remove", Agreed: func() { c.run(failure, discarding(c, api.RemoveWorkspace, id)) },
		})
	}))
}

func (c *commands) ShowWorktrees(id workspace.ID) { c.worktrees.Show(c.ctx, id) }

func (c *commands) RemoveWorktree(offer service.WorktreeDetails) {
	c.removeWorktree(offer, func(bool) {})
}

// removeWorktree asks first if anything would be lost, and confirms only what it has shown.
func (c *commands) removeWorktree(offer service.WorktreeDetails, busy func(bool)) {
	remove := func() { c.remove(service.Removal{Worktree: offer.ID, Confirmed: offer.Losses.Digest}, busy) }
	if offer.Losses.None() {
		remove()
		return
	}
	c.ask(dialog.Question{
		Title: "Remove worktree", Heading: present.RemovalQuestion(offer), Detail: present.Losses(offer.Losses),
		Agree: "Remove anyway", Agreed: remove, Risky: true,
	})
}

// remove offers to go on without the teardown command, if that fails.
func (c *commands) remove(removal service.Removal, busy func(bool)) {
	busy(true)
	c.run("", c.thenDone(calling(c, api.RemoveWorktree, removal), func(err error) {
		busy(false)
		if errors.Is(err, service.ErrTeardown) {
			removal.SkipTeardown = true
			c.ask(dialog.Question{
				Title: "Teardown failed", Heading: "Remove the worktree without its teardown?", Detail: err.Error(),
				Agree: "Remove anyway", Agreed: func() { c.remove(removal, busy) }, Risky: true,
			})
		} else if err != nil {
			c.showFailure("The worktree was not removed", err)
		}
	}))
}

func (c *commands) KeepWorktree(id worktree.ID) {
	c.run("The worktree could not be marked as kept", calling(c, api.KeepWorktree, id))
}
