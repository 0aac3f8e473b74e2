package ui

import (
	"errors"
	"fmt"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/present"
)

// TakeStep opens the window for a step, or takes one that needs none.
func (c *commands) TakeStep(id sessions.ID, step service.Step) {
	s, err := c.machine.Session(id)
	if err != nil {
		return
	}
	switch step {
	case service.StepCommit, service.StepCreatePull, service.StepLand:
		c.run("", fetching(c, api.DraftStep, service.StepRequest{Session: id, Step: step}, func(draft service.Text, _ error) {
			c.steps.Show(c.ctx, s, step, draft) // the step itself says what is wrong
		}))
	case service.StepSync, service.StepPush:
		c.steps.Show(c.ctx, s, step, service.Text{})
	case service.StepFix:
		c.withPull(id, "Nothing was sent", func(n service.Numbered, _ github.PullDetail) {
			c.run("Nothing was sent", discarding(c, api.FixPull, n))
		})
	case service.StepMerge:
		c.merge(id)
	case service.StepArchive:
		q := dialog.Question{
			Title: "Archive session", Heading: "Archive this session and stop its work?", Agree: "Archive",
			Agreed: func() { c.archive(service.Archiving{Session: id}) },
		}
		run, _ := c.machine.Child(id, sessions.RoleRun)
		switch {
		case s.Occupied(): // it is refused
			q.Agreed()
		case run.PID != 0 && len(s.ChildCommands) == 1: // to stop a server for finished work loses nothing
			c.confirm(c.only(id), sessions.Session.RestartWarning, q)
		default:
			c.confirm(c.only(id), sessions.Session.CloseWarning, q)
		}
	}
}

// withPull reads the pull request of a session's branch afresh.
func (c *commands) withPull(id sessions.ID, failure string, then func(service.Numbered, github.PullDetail)) {
	w, _ := c.machine.Membership.Get().Of(string(id))
	ref := c.machine.Progress(id).Pull.Ref
	n := service.Numbered{Workspace: w.ID, Number: ref.Number}
	c.run("", fetching(c, api.ReadPull, n, func(d github.PullDetail, err error) {
		switch {
		case err != nil:
			c.showFailure(failure, err)
		case !d.Repo.Is(ref.Repo):
			c.showFailure(failure, fmt.Errorf("%s is not in the workspace's repository", ref))
		default:
			then(n, d)
		}
	}))
}

func (c *commands) merge(id sessions.ID) {
	const failure = "The pull request cannot be merged"
	c.withPull(id, failure, func(n service.Numbered, d github.PullDetail) {
		if d.MergeBlocker != "" {
			c.showFailure(failure, errors.New(plain.Sentence(d.MergeBlocker)))
			return
		}
		c.merging.Show(c.ctx, n.Workspace, d, d.Head == c.machine.Stats.Get()[id].Position.Commit)
	})
}

// archive asks if anything would be lost, and confirms only what it has shown.
func (c *commands) archive(r service.Archiving) {
	c.run("", fetching(c, api.Archive, r, func(details service.WorktreeDetails, err error) {
		switch {
		case errors.Is(err, worktree.ErrUnconfirmed):
			r.Confirmed = details.Losses.Digest
			c.ask(dialog.Question{
				Title: "Archive session", Heading: present.RemovalQuestion(details), Detail: present.Losses(details.Losses),
				Agree: "Archive anyway", Agreed: func() { c.archive(r) }, Risky: true,
			})
		case err != nil:
			c.showFailure("Archive did not finish", err)
		}
	}))
}

func (c *commands) resolveConflict(r service.Resolving) {
	c.run("The agent could not be asked", discarding(c, api.ResolveConflict, r))
}
