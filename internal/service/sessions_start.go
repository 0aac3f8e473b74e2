package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"perch/internal/base/confine"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/persist"
	"perch/sessions"
)

const maxRecentFolders = 12

// Start says what session to start, and where.
type Start struct {
	// Spec's Dir may be left empty for the workspace's folder.
	sessions.Spec
	// Workspace is a workspace's id or name. Without one, the folder decides.
	Workspace string `json:"workspace,omitempty"`
	// Worktree, unless zero, puts the session in a new worktree of the folder's repository.
	Worktree worktree.Request `json:"worktree,omitzero"`
	// NewWorktree names the worktree's branch from the prompt. It may go with Worktree.Base.
	NewWorktree bool `json:"new_worktree,omitempty"`
	// Background has the start return as soon as the tile exists. Whatever then goes wrong shows on the tile.
	Background bool `json:"background,omitempty"`
}

// Start starts a session with its workspace's arguments and account. If its launch or its setup fails, its
// tile has the cause. It returns once the agent is launched or the setup command runs, which may mean waiting
// for the network. If it gets no worktree, that is an error and leaves nothing behind, unless it is in the Background.
func (svc *Sessions) Start(ctx context.Context, start Start) (sessions.Session, error) {
	if start.NewWorktree {
		spec, _, _ := svc.complete(start) // it fails again below
		_, prompt := spec.Agent().TakePrompt(start.Args)
		start.Worktree.Branch, start.Worktree.Numbered = worktree.BranchName(cmp.Or(start.Prompt, prompt, start.Name)), true
		if start.Prompt != "" || prompt != "" {
			start.Task = worktree.TaskOf(start.Worktree.Branch) // the prompt itself is never saved with a session
		}
	}
	spec, w, err := svc.complete(start)
	inWorktree := start.Worktree != worktree.Request{}
	switch {
	case err != nil:
	case inWorktree:
		err = svc.preparer.add(spec, w.ID, start.Worktree)
	case start.Workspace != "":
		err = svc.add(spec, w.ID, start.Background)
	default:
		err = svc.add(spec, "", start.Background)
	}
	switch {
	case err != nil:
	case start.Background:
		svc.preparer.begin(&preparation{session: spec.ID, launchOnly: !inWorktree})
	case inWorktree:
		err = svc.preparer.await(ctx, &preparation{session: spec.ID, withdraw: true})
	}
	if err != nil {
		return sessions.Session{}, err
	}
	svc.rememberFolder(filepath.Clean(spec.Dir))
	return svc.state.Session(spec.ID)
}

// startAfter is Start for a session in a worktree, of which only the label and the workspace are known until lookUp
// has asked the network. Its tile is there meanwhile, and says what it waits for.
func (svc *Sessions) startAfter(ctx context.Context, start Start, step string, lookUp func(*Start) error) (sessions.Session, error) {
	start.ID = sessions.NewID()
	spec, w, err := svc.complete(start)
	if err == nil {
		start.Kind = spec.Kind
		err = svc.preparer.list(spec, w.ID)
	}
	if err == nil {
		err = cmp.Or(svc.manager.Report(spec.ID, step), lookUp(&start))
	}
	if err == nil {
		spec, w, err = svc.complete(start)
	}
	if err == nil {
		err = svc.manager.Complete(spec)
	}
	if err == nil { // last, as a new app goes on with a session that has its request
		svc.preparer.adding.Lock()
		err = svc.preparer.saveRequest(spec.ID, w.ID, start.Worktree)
		svc.preparer.adding.Unlock()
	}
	if err != nil {
		_ = svc.manager.Withdraw(start.ID) // it may never have been listed
		return sessions.Session{}, err
	}
	if err := svc.preparer.await(ctx, &preparation{session: spec.ID, withdraw: true}); err != nil {
		return sessions.Session{}, err
	}
	return svc.state.Session(spec.ID)
}

// complete fills in what the workspace decides.
func (svc *Sessions) complete(start Start) (sessions.Spec, workspace.Workspace, error) {
	spec := start.Spec
	w, err := svc.workspaceFor(start)
	if err != nil {
		return spec, w, err
	}
	spec.ID, spec.Dir = cmp.Or(spec.ID, sessions.NewID()), cmp.Or(spec.Dir, w.Dir)
	spec, err = svc.withAgent(spec, w)
	if err != nil {
		return spec, w, err
	}
	if spec.Conversation != "" && start.Worktree.Branch != "" {
		return spec, w, errors.New("a past conversation belongs to its own folder, and cannot go with a new worktree")
	}
	return spec, w, cmp.Or(spec.Check(), confine.Check(spec.Dir))
}

// workspaceFor returns the workspace that is named or, with none, any that holds the
// folder. It fails if the account for a session there cannot be determined.
func (svc *Sessions) workspaceFor(start Start) (workspace.Workspace, error) {
	if err := svc.workspaces.Reread(); err != nil {
		return workspace.Workspace{}, fmt.Errorf("no session starts until this is fixed: %w", err)
	}
	if start.Workspace == "" {
		w, _ := svc.workspaces.At(start.Dir)
		return w, w.CheckUsable()
	}
	w, err := svc.state.Workspace(start.Workspace)
	return w, cmp.Or(err, w.CheckUsable())
}

// add starts a session in a folder that exists, or leaves the launch for later. With no chosen workspace, the folder decides.
func (svc *Sessions) add(spec sessions.Spec, chosen workspace.ID, later bool) error {
	release, err := svc.worktrees.store.Acquire(spec.Dir)
	if err != nil {
		return err
	}
	defer release()
	if spec.Agent().Can().LoadProjectSettings {
		foreign, err := svc.worktrees.store.Foreign(spec.Dir)
		if err != nil {
			return err
		}
		if foreign {
			spec.Args = spec.Agent().WithoutProjectSettings(spec.Args)
		}
	}
	if err := svc.workspaces.Register(string(spec.ID), chosen, spec.Dir); err != nil {
		return err
	}
	if later {
		_, err = svc.manager.StartPreparing(spec, false)
	} else {
		_, err = svc.manager.Start(spec)
	}
	return err
}

func (svc *Sessions) rememberFolder(dir string) {
	if persist.CheckFolder(dir) != nil {
		return // the tile says so, and it is no folder to offer again
	}
	_ = svc.settings.Update(func(s *settings.Settings) { // no folder is refused, and a failed save shows among the Problems
		others := slices.DeleteFunc(s.RecentFolders, func(recent string) bool { return recent == dir })
		s.RecentFolders = slices.Insert(others[:min(len(others), maxRecentFolders-1)], 0, dir)
	})
}
