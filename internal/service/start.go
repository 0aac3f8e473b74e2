package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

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
}

// NewSession is StartSession in the spec's folder.
func (a *Actions) NewSession(ctx context.Context, spec sessions.Spec) (sessions.ID, error) {
	return a.StartSession(ctx, Start{Spec: spec})
}

// StartSession starts a session with its workspace's arguments and account. If its launch fails, its tile has
// the cause. If no session comes of it, nor does a worktree. Cutting one may wait for the network.
func (a *Actions) StartSession(ctx context.Context, start Start) (sessions.ID, error) {
	spec, w, err := a.complete(start)
	if err != nil {
		return "", err
	}
	var chosen workspace.ID
	if start.Workspace != "" {
		chosen = w.ID
	}
	if start.Worktree == (worktree.Request{}) {
		err = a.startIn(spec, chosen)
	} else {
		err = a.startWithWorktree(ctx, spec, w, start.Worktree)
	}
	if err != nil {
		return "", err
	}
	a.rememberFolder(filepath.Clean(spec.Dir))
	return spec.ID, nil
}

func (a *Actions) complete(start Start) (spec sessions.Spec, w workspace.Workspace, err error) {
	spec = start.Spec
	if w, err = a.workspaceToStartIn(start.Workspace, spec.Dir); err != nil {
		return spec, w, err
	}
	spec.ID, spec.Dir = cmp.Or(spec.ID, sessions.NewID()), cmp.Or(spec.Dir, w.Dir)
	if !spec.Exec {
		spec.Args = withDefaults(w.Args, spec.Args)
	}
	if spec.Conversation != "" && start.Worktree.Branch != "" {
		return spec, w, errors.New("a past conversation belongs to its own folder, and cannot go with a new worktree")
	}
	return spec, w, cmp.Or(spec.Check(), confine.Check(spec.Dir))
}

// withDefaults lets the session's own flags come last, and so win. A prompt
// ahead of them stays first, where no default flag can take it for a value.
func withDefaults(defaults, own []string) []string {
	if len(own) > 0 && !strings.HasPrefix(own[0], "-") {
		return slices.Concat(own[:1], defaults, own[1:])
	}
	return slices.Concat(defaults, own)
}

// withoutProjectSettings is for a stranger's files, unless args choose for themselves. Claude
// trusts a worktree as it does the repository, and would run a fork's hooks unasked.
func withoutProjectSettings(args []string) []string {
	const flag = "--setting-sources"
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag) }) {
		return args
	}
	return withDefaults([]string{flag, "user"}, args)
}

func (a *Actions) startIn(spec sessions.Spec, chosen workspace.ID) error {
	leave, err := a.config.Worktrees.Enter(spec.Dir)
	if err != nil {
		return err
	}
	defer leave()
	if !spec.Exec {
		foreign, err := a.config.Worktrees.Foreign(spec.Dir)
		if err != nil {
			return err
		}
		if foreign {
			spec.Args = withoutProjectSettings(spec.Args)
		}
	}
	if err := a.config.Workspaces.Enrol(string(spec.ID), chosen, spec.Dir); err != nil {
		return err
	}
	_, err = a.sessions.Start(spec)
	return err
}

func (a *Actions) rememberFolder(dir string) {
	if persist.CheckFolder(dir) != nil {
		return // the tile says so, and it is no folder to offer again
	}
	_ = a.UpdateSettings(func(s *settings.Settings) { // no folder is refused, and a failed save shows among the Problems
		others := slices.DeleteFunc(s.RecentFolders, func(recent string) bool { return recent == dir })
		s.RecentFolders = slices.Insert(others[:min(len(others), maxRecentFolders-1)], 0, dir)
	})
}
