package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"perch/internal/base/latest"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/status"
)

// setUp gives a session's worktree its ignored files and runs the setup command there, unless that was done before.
func (p *preparer) setUp(ctx context.Context, job *preparation) error {
	s, err := p.state.Session(job.session)
	if err := cmp.Or(err, p.worktrees.store.Refresh(), p.worktrees.workspaces.Reread()); err != nil {
		return err
	}
	tree, found := p.worktrees.store.Containing(persist.Resolve(s.Dir))
	if !found || !tree.NeedsSetup {
		return p.closeSetup(s.ID)
	}
	program, err := p.worktrees.accounts.git()
	if err := cmp.Or(err, p.manager.Report(s.ID, "Setting up its worktree…")); err != nil {
		return err
	}
	w, _ := p.state.Membership.Get().Of(string(s.ID))
	if tree.Foreign { // neither the user's secrets nor a command goes to a stranger's files
		if included, _ := program.Included(ctx, tree.Source); w.Commands.Setup != "" || len(included) > 0 {
			p.notes.addWorktree(s.ID, setupSkippedNote())
		}
		return p.worktrees.store.MarkReady(tree.ID)
	}

	copied, err := tree.CopyIncluded(ctx, program)
	if err != nil && ctx.Err() == nil {
		p.notes.addWorktree(s.ID, notCopiedNote(err))
	}
	runs := w.Commands.Setup != "" && !job.skipSetup
	var failure error
	if runs {
		failure = p.runSetup(ctx, job, commandDir(tree, w), w.Commands.Setup)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if (runs || copied > 0) && !job.retried && !job.resumed { // later, the user may have been at work there
		_ = p.worktrees.store.RecordSetupFiles(ctx, program, tree) // without it the worktree is only offered for removal
	}
	if failure != nil {
		return failure
	}
	return cmp.Or(p.worktrees.store.MarkReady(tree.ID), p.closeSetup(s.ID))
}

// runSetup runs the command as a child of the session, and shows its last line until it has ended.
func (p *preparer) runSetup(ctx context.Context, job *preparation, dir, command string) error {
	if earlier, found := p.state.Child(job.session, sessions.RoleSetup); !found || !job.resumed || earlier.CutOff {
		if _, err := p.manager.StartChild(sessions.Child{Parent: job.session, Role: sessions.RoleSetup, Dir: dir, Command: command}); err != nil {
			return err
		}
	}
	var shown string
	for range latest.Changes(ctx, p.state.Children) {
		setup, found := p.state.Child(job.session, sessions.RoleSetup)
		switch {
		case setup.Succeeded():
			return nil
		case setup.Status.Ended && setup.Status.State == status.Error:
			return setupFailure(setup.Status.Tail)
		case setup.Status.Ended, !found:
			return errors.New("Setup was stopped before it had finished") //nolint:staticcheck // it is the tile's line
		}
		if step := "Setup: " + cmp.Or(setup.LastLine, setup.Command); step != shown {
			if err := p.manager.Report(job.session, step); err != nil {
				return err
			}
			shown = step
		}
		job.markUnderway()
	}
	return ctx.Err()
}

// setupFailure puts the command's last words ahead of its exit status, as a tile has room for little.
func setupFailure(tail string) error {
	if ending, said, found := strings.Cut(tail, ": "); found {
		tail = said + " (" + ending + ")"
	}
	return errors.New("Setup failed: " + tail)
}

// closeSetup closes the setup's terminal, if there is one.
func (p *preparer) closeSetup(id sessions.ID) error {
	if setup, found := p.state.Child(id, sessions.RoleSetup); found {
		return p.manager.Close(setup.ID)
	}
	return nil
}

// commandDir is the workspace's own folder within a worktree, or else the worktree's top.
func commandDir(tree worktree.Worktree, w workspace.Workspace) string {
	own, relative, found := git.Locate(w.Dir)
	made, _ := git.Find(tree.Dir)
	if dir := filepath.Join(tree.Dir, relative); found && own.Repository() == made.Repository() && persist.CheckFolder(dir) == nil {
		return dir
	}
	return tree.Dir
}
