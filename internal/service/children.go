package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions"
)

// Children starts and stops what runs beside a session's agent: shells, and the workspace's commands.
type Children struct {
	state     *State
	manager   *sessions.Manager
	worktrees *Worktrees
}

// OpenShell starts a shell in a session's checkout.
func (svc *Children) OpenShell(ctx context.Context, id sessions.ID) (sessions.Session, error) {
	return svc.start(ctx, id, sessions.RoleShell, "")
}

// Run starts the workspace's run command in a session's checkout, unless it is running there already.
func (svc *Children) Run(ctx context.Context, id sessions.ID) (sessions.Session, error) {
	s, err := svc.state.Session(id)
	if err != nil {
		return s, err
	}
	command, err := workspaceCommand(svc.state, s.Owner(), sessions.RoleRun, func(c workspace.Commands) string { return c.Run })
	if err != nil {
		return sessions.Session{}, err
	}
	return svc.start(ctx, id, sessions.RoleRun, command)
}

// workspaceCommand returns one of the commands of a session's workspace, or says how to set it.
func workspaceCommand(state *State, id sessions.ID, role sessions.Role, pick func(workspace.Commands) string) (string, error) {
	w, found := state.Membership.Get().Of(string(id))
	switch {
	case !found:
		return "", fmt.Errorf("the session is in no workspace, so it has no %s command; add one with perch workspace add DIR --%[1]s COMMAND", role)
	case pick(w.Commands) == "":
		return "", fmt.Errorf("the workspace %s has no %s command; set one with perch workspace set %s --%[2]s COMMAND", w.Name, role, w.ID)
	}
	return pick(w.Commands), nil
}

// StopRun ends a session's run command, if it is running, and keeps its output.
func (svc *Children) StopRun(_ context.Context, id sessions.ID) error {
	s, err := svc.state.Session(id)
	run, found := svc.state.Child(s.Owner(), sessions.RoleRun)
	if err != nil || !found {
		return err
	}
	return svc.manager.StopChild(run.ID)
}

// start has the user's shell run command for a session, or for the parent of a child. If the launch fails, the new child has the cause.
func (svc *Children) start(ctx context.Context, id sessions.ID, role sessions.Role, command string) (sessions.Session, error) {
	parent, err := svc.state.Owner(id)
	if err != nil {
		return parent, err
	}
	return svc.startIn(ctx, parent, commandFolder(parent.Dir, parent.Status.Cwd), role, command)
}

func (svc *Children) startIn(ctx context.Context, parent sessions.Session, dir string, role sessions.Role, command string) (sessions.Session, error) {
	if parent.Unplaced {
		return sessions.Session{}, errors.New("the session has no worktree yet")
	}
	defer svc.worktrees.protect(parent)()
	if err := cmp.Or(svc.worktrees.remake(ctx, dir), persist.CheckFolder(dir)); err != nil {
		return sessions.Session{}, err
	}
	child := sessions.Child{Parent: parent.ID, Role: role, Dir: dir, Command: command}
	if role == sessions.RoleRun {
		foreign, err := svc.worktrees.store.Foreign(dir)
		child.Rerun = err == nil && !foreign // a stranger's code runs only when the user says so
	}
	id, err := svc.manager.StartChild(child)
	if err != nil {
		return sessions.Session{}, err
	}
	return svc.state.Session(id)
}
