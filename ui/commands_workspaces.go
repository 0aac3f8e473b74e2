package ui

import (
	"context"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/present"
)

// workspaceBackend is the part of the actions that is about workspaces and worktrees. Its methods may block.
type workspaceBackend interface {
	Workspaces() latest.Reader[[]workspace.Workspace]
	FindWorkspace(ref string) (workspace.Workspace, error)
	KnownAccounts(context.Context) ([]gh.Account, error)
	AddWorkspace(context.Context, workspace.Workspace) (workspace.Workspace, error)
	EditWorkspace(context.Context, workspace.Workspace) error
	CollapseWorkspace(id workspace.ID, collapsed bool) error
	Dependents(workspace.ID) []service.Dependent
	RemoveWorkspace(context.Context, workspace.ID) error
	StartSession(context.Context, service.Start) (sessions.ID, error)
	RemoveWorktree(ctx context.Context, id worktree.ID, confirmed string) error
	KeepWorktree(worktree.ID) error
}

func (c *commands) NewSession() { c.NewSessionIn("") }

func (c *commands) NewSessionIn(id workspace.ID) {
	c.pick(dialog.Places{Recent: c.recentFolders(), Workspaces: c.backend.Workspaces().Get(), Preferred: id}, c.start)
}

func (c *commands) recentFolders() []string { return c.backend.Settings().Get().RecentFolders }

func (c *commands) start(start service.Start, done func(error)) (cancel func()) {
	ctx, cancel := context.WithCancel(c.ctx)
	c.run("The session started, but not all went well", func() error {
		defer cancel()
		id, err := c.backend.StartSession(ctx, start)
		if id == "" {
			c.onUI(func() { done(err) })
			return nil
		}
		c.onUI(func() {
			done(nil)
			c.Open(id)
		})
		return err
	})
	return cancel
}

func (c *commands) AddWorkspace() {
	c.fillIn(workspace.Workspace{}, func(ctx context.Context, w workspace.Workspace) error {
		_, err := c.backend.AddWorkspace(ctx, w)
		return err
	})
}

func (c *commands) EditWorkspace(id workspace.ID) {
	c.run("The workspace cannot be edited", func() error {
		w, err := c.backend.FindWorkspace(string(id))
		save := func(ctx context.Context, asked workspace.Workspace) error {
			now, err := c.backend.FindWorkspace(string(id)) // its file may have been edited while the form was open
			if err != nil {
				return err
			}
			return c.backend.EditWorkspace(ctx, service.ChangedWorkspace(now, w, asked))
		}
		if err == nil {
			c.onUI(func() { c.fillIn(w, save) })
		}
		return err
	})
}

func (c *commands) fillIn(w workspace.Workspace, save func(context.Context, workspace.Workspace) error) {
	c.edit(dialog.WorkspaceForm{
		Workspace: w, Recent: c.recentFolders(),
		Accounts: func(got func([]gh.Account, error)) {
			go func() {
				known, err := c.backend.KnownAccounts(c.ctx)
				c.onUI(func() { got(known, err) })
			}()
		},
		Save: func(w workspace.Workspace, done func(error)) {
			go func() {
				err := save(c.ctx, w)
				c.onUI(func() { done(err) })
			}()
		},
	})
}

func (c *commands) CollapseWorkspace(id workspace.ID, collapsed bool) {
	c.runInOrder("The workspace could not be saved", func() error { return c.backend.CollapseWorkspace(id, collapsed) })
}

func (c *commands) RemoveWorkspace(id workspace.ID) {
	const failure = "The workspace could not be removed"
	c.run(failure, func() error {
		w, err := c.backend.FindWorkspace(string(id))
		if err != nil {
			return err
		}
		q := dialog.Question{
			Title: "Remove workspace", Heading: "Remove the workspace “" + w.Name + "”?", Detail: present.Dependents(c.backend.Dependents(id)),
			Agree: "Remove", Agreed: func() { c.run(failure, func() error { return c.backend.RemoveWorkspace(c.ctx, id) }) },
		}
		c.onUI(func() { c.ask(q) })
		return nil
	})
}

// RemoveWorktree asks first if anything would be lost, and confirms only what it has shown.
func (c *commands) RemoveWorktree(offer service.Offer) {
	remove := func() {
		c.run("The worktree was not removed", func() error { return c.backend.RemoveWorktree(c.ctx, offer.ID, offer.Losses.Digest) })
	}
	if offer.Losses.None() {
		remove()
		return
	}
	c.ask(dialog.Question{
		Title: "Remove worktree", Heading: present.RemovalQuestion(offer), Detail: present.Losses(offer.Losses),
		Agree: "Remove anyway", Agreed: remove, Risky: true,
	})
}

func (c *commands) KeepWorktree(id worktree.ID) {
	c.run("The worktree could not be marked as kept", func() error { return c.backend.KeepWorktree(id) })
}
