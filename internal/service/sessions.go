package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/sessions"
	"perch/sessions/status"
)

// Sessions is the sessions, in the user's order.
func (a *Actions) Sessions() latest.Reader[[]sessions.Session] { return a.sessions.List() }

// Find returns the session that an id, the start of one, or a name stands for.
func (a *Actions) Find(ref string) (sessions.Session, error) {
	return sessions.Find(a.Sessions().Get(), ref)
}

// Rename names a session. An empty name brings back the automatic one.
func (a *Actions) Rename(id sessions.ID, name string) error { return a.sessions.Rename(id, name) }

// Move puts a session's tile at index.
func (a *Actions) Move(id sessions.ID, index int) error { return a.sessions.Move(id, index) }

// Restart starts a session again with its conversation.
func (a *Actions) Restart(ctx context.Context, id sessions.ID) error {
	return a.RestartWith(ctx, id, sessions.Restart{})
}

// RestartWith is Restart in another folder, or with a new conversation.
func (a *Actions) RestartWith(ctx context.Context, id sessions.ID, how sessions.Restart) error {
	s, err := a.Find(string(id))
	switch {
	case err != nil:
	case how.Dir != "":
		err = confine.Check(how.Dir)
	default:
		err = a.remakeWorktree(ctx, s.Dir)
	}
	if err == nil && s.Keeper != 0 {
		err = a.config.Workspaces.Admit(string(id), s.Dir)
	}
	if err != nil {
		return err
	}
	return a.sessions.Restart(id, how)
}

// Sleep gives back the memory of a session at rest. Focus and Send wake it.
func (a *Actions) Sleep(_ context.Context, id sessions.ID) error { return a.sessions.Sleep(id) }

func (a *Actions) wake(id sessions.ID) error {
	s, err := a.Find(string(id))
	if err != nil || s.Status.State != status.Asleep && (s.Keeper != 0 || s.Status.Ended) {
		return err
	}
	if err := a.remakeWorktree(context.Background(), s.Dir); err != nil {
		return err
	}
	return a.sessions.Wake(id)
}

// Closed is the last sessions that were closed, newest first.
func (a *Actions) Closed() latest.Reader[[]sessions.Session] { return a.sessions.Closed() }

// Reopen brings back one of those, with its conversation.
func (a *Actions) Reopen(ctx context.Context, id sessions.ID) error {
	defer a.passing(id, a.Closed())()
	if s, found := a.sessions.FindClosed(id); found {
		if err := a.remakeWorktree(ctx, s.Dir); err != nil {
			return err
		}
	}
	return a.sessions.Reopen(id)
}

// Receipt is how the restore at this launch has gone.
func (a *Actions) Receipt() latest.Reader[sessions.Receipt] { return a.sessions.Receipt() }

// DismissReceipt empties the receipt. It never blocks.
func (a *Actions) DismissReceipt() { a.sessions.DismissReceipt() }

// Close removes a session's tile at once, and returns when all its processes are gone.
func (a *Actions) Close(_ context.Context, id sessions.ID) error {
	defer a.passing(id, a.Sessions())()
	return errors.Join(a.sessions.Close(id), os.RemoveAll(a.imageDir(id)))
}

// Wait returns the session once it is in one of the states. A rest that a queued prompt is about to end does not count.
func (a *Actions) Wait(ctx context.Context, id sessions.ID, states []status.State) (sessions.Session, error) {
	var last sessions.Session
	for list := range a.Sessions().Watch(ctx) {
		s, listed := sessions.ByID(list, id)
		if !listed {
			return last, fmt.Errorf("session %s was closed", id)
		}
		if last = s; slices.Contains(states, last.Status.State) && (!last.Status.State.AtRest() || !last.Expecting()) {
			return last, nil
		}
	}
	return last, ctx.Err()
}
