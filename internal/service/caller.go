package service

import (
	"context"
	"errors"
	"fmt"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/persist"
)

// Caller is what tells which workspace a command is meant for.
type Caller struct {
	// Workspace is the one that it named, if any, and Session the one that it runs in.
	Workspace, Session, Dir string
	// Agent says that an agent started it, which keeps it to its session's workspace.
	Agent bool
}

// CallersWorkspace reads from a home's files, and so needs no app.
func CallersWorkspace(home persist.Home, caller Caller) (workspace.Workspace, error) {
	store := workspace.NewStore(home)
	if err := store.LoadReadOnly(); err != nil {
		return workspace.Workspace{}, err
	}
	if err := store.Table().Get().MembershipErr(caller.Session); err != nil && (caller.Workspace == "" || caller.Agent) {
		return workspace.Workspace{}, err
	}
	own, found := store.Table().Get().Of(caller.Session)
	if caller.Workspace != "" {
		named, err := workspace.Find(store.List().Get(), caller.Workspace)
		if err == nil && caller.Agent && found && named.ID != own.ID {
			err = fmt.Errorf("an agent session can use only its own workspace, %s", own.Name)
		}
		return named, err
	}
	if !found {
		own, found = store.At(caller.Dir)
	}
	if !found {
		return own, errors.New("this folder is in no workspace; name one with --workspace, or make it one with: perch workspace add DIR")
	}
	return own, nil
}

// CallersBoard is the cards of CallersWorkspace.
func CallersBoard(home persist.Home, caller Caller) (board.Board, error) {
	w, err := CallersWorkspace(home, caller)
	if err != nil {
		return board.Board{}, err
	}
	store := board.NewStore(home)
	places, err := store.ReadLocations()
	if err != nil {
		return board.Board{}, err
	}
	return cardsAt(store, w, places)
}

type agentKey struct{}

// AsAgent marks the calls made with ctx as those of a process that an agent started.
func AsAgent(ctx context.Context, pid int) context.Context {
	return context.WithValue(ctx, agentKey{}, pid)
}

// AgentOf returns the process that AsAgent named, if any.
func AgentOf(ctx context.Context) (pid int, isAgent bool) {
	pid, isAgent = ctx.Value(agentKey{}).(int)
	return pid, isAgent
}
