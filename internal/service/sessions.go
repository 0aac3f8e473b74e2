package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// Sessions starts, ends and arranges sessions, each with its workspace and its worktree.
type Sessions struct {
	checks     *Checks
	state      *State
	manager    *sessions.Manager
	home       persist.Home
	env        func() launch.Env
	settings   *settings.Store
	workspaces *workspace.Store
	worktrees  *Worktrees
	preparer   *preparer
	notes      *Notes
	problems   *Problems
}

func (svc *Sessions) start(ctx context.Context, group *sync.WaitGroup) {
	svc.problems.report("saved sessions", svc.manager.Open(), "Check that no session is missing.")
	svc.problems.follow(ctx, group, "session list", svc.manager.ReadError(), "Its sessions come back once that is fixed. Until then nothing of theirs is removed.")
	svc.problems.follow(ctx, group, "saving", svc.manager.SaveError(), "Sessions keep running, but changes to the list are not saved until this is fixed.")
}

// Find returns the session that an id, the start of one, or a name stands for. It does no I/O.
func (svc *Sessions) Find(_ context.Context, ref string) (sessions.Session, error) {
	return sessions.Find(svc.state.withChildren(), ref)
}

// Renaming names a session. An empty name brings back the automatic one.
type Renaming struct {
	Session sessions.ID `json:"session"`
	Name    string      `json:"name"`
}

// Rename saves a session's name.
func (svc *Sessions) Rename(_ context.Context, r Renaming) error {
	return svc.manager.Rename(r.Session, r.Name)
}

// Moving puts a session at an index in the list.
type Moving struct {
	Session sessions.ID `json:"session"`
	Index   int         `json:"index"`
}

// Move saves a session's place in the list.
func (svc *Sessions) Move(_ context.Context, m Moving) error {
	return svc.manager.Move(m.Session, m.Index)
}

// Restarting says which session to start again, and what to change.
type Restarting struct {
	Session sessions.ID `json:"session"`
	sessions.Restart
	// SkipSetup starts it although its worktree's setup has not succeeded.
	SkipSetup bool `json:"skip_setup,omitempty"`
}

// Restart starts a session again, with its conversation unless a fresh one is asked for.
// If its worktree is not ready, it returns once the setup command runs.
func (svc *Sessions) Restart(ctx context.Context, r Restarting) (sessions.Session, error) {
	s, err := svc.state.Session(r.Session)
	switch {
	case err != nil:
	case r.Dir != "":
		err = confine.Check(r.Dir)
	default:
		err = svc.worktrees.remake(ctx, s.Dir)
	}
	if err == nil && s.Keeper != 0 {
		err = svc.workspaces.CheckIdentity(string(s.Owner()), s.Dir)
	}
	switch r.Session = s.ID; {
	case err != nil:
	case svc.preparer.needed(s):
		err = svc.preparer.restart(ctx, r)
	default:
		err = svc.manager.Restart(s.ID, r.Restart)
	}
	if err != nil {
		return s, err
	}
	return svc.state.Session(s.ID)
}

// SkipSetup starts a session that waits for its worktree's setup, which has failed or still runs.
func (svc *Sessions) SkipSetup(ctx context.Context, id sessions.ID) error {
	if s, err := svc.state.Session(id); err != nil || !s.Preparing {
		return err
	}
	_, err := svc.Restart(ctx, Restarting{Session: id, SkipSetup: true})
	return err
}

// FirstPrompt returns the whole of the prompt that a session which has not started is to begin with.
func (svc *Sessions) FirstPrompt(_ context.Context, id sessions.ID) (string, error) {
	s, err := svc.state.Session(id)
	if err != nil {
		return "", err
	}
	return svc.manager.Address(s.ID).FirstPrompt()
}

func (svc *Sessions) restart(ctx context.Context, id sessions.ID) error {
	_, err := svc.Restart(ctx, Restarting{Session: id})
	return err
}

// Sleep frees the memory of a session at rest. Focusing it or sending to it wakes it.
func (svc *Sessions) Sleep(_ context.Context, id sessions.ID) error { return svc.manager.Sleep(id) }

// Wake starts a session that is asleep, and does nothing to one that runs.
func (svc *Sessions) Wake(_ context.Context, id sessions.ID) error { return svc.wake(id) }

func (svc *Sessions) wake(id sessions.ID) error {
	s, err := svc.state.Session(id)
	if err != nil || s.Preparing || s.Status.State != status.Asleep && (s.Keeper != 0 || s.Status.Ended) {
		return err
	}
	if err := svc.worktrees.remake(context.Background(), s.Dir); err != nil {
		return err
	}
	if svc.preparer.needed(s) {
		return svc.preparer.restart(context.Background(), Restarting{Session: id})
	}
	return svc.manager.Wake(id)
}

// Close removes a session's tile at once, and returns when all its processes are gone.
func (svc *Sessions) Close(_ context.Context, id sessions.ID) error {
	s, err := svc.state.Session(id)
	if err != nil {
		return err
	}
	defer svc.worktrees.protect(s)()
	defer svc.preparer.stop(s.ID)
	return errors.Join(svc.manager.Close(s.ID), os.RemoveAll(svc.imageDir(s)))
}

// imageDir is inside the parent's for a child, so that they go together.
func (svc *Sessions) imageDir(s sessions.Session) string {
	return filepath.Join(svc.home.State, "images", string(s.Parent), string(s.ID))
}

// Closed returns the sessions that were closed last, newest first. It does no I/O.
func (svc *Sessions) Closed(context.Context) ([]sessions.Session, error) {
	return svc.state.Closed.Get(), nil
}

// Reopen brings back a closed session, with its conversation.
func (svc *Sessions) Reopen(ctx context.Context, id sessions.ID) (sessions.Session, error) {
	s, found := svc.manager.FindClosed(id)
	var err error
	if found {
		defer svc.worktrees.protect(s)()
		err = svc.worktrees.remake(ctx, s.Dir)
	}
	switch {
	case err != nil:
	case found && svc.preparer.needed(s):
		if err = svc.manager.ReopenPreparing(id); err == nil {
			err = svc.preparer.await(ctx, &preparation{session: id, retried: true})
		}
	default:
		err = svc.manager.Reopen(id)
	}
	if err != nil {
		return s, err
	}
	return svc.state.Session(id)
}

// Receipt is how the restore at this launch has gone. It does no I/O.
func (svc *Sessions) Receipt(context.Context) (sessions.Receipt, error) {
	return svc.state.Receipt.Get(), nil
}

// DismissReceipt empties the receipt. It does no I/O.
func (svc *Sessions) DismissReceipt(context.Context) error {
	svc.manager.DismissReceipt()
	return nil
}

// ErrWaitCutOff says nothing of the session, which may yet reach the state.
var ErrWaitCutOff = errors.New("the app ended during the wait")

// Waiting says which states to wait for.
type Waiting struct {
	Session sessions.ID    `json:"session"`
	States  []status.State `json:"states"`
	Timeout time.Duration  `json:"timeout"` // zero for none
}

// Wait returns the session once it is in one of the states. It keeps waiting while a prompt is queued.
func (svc *Sessions) Wait(ctx context.Context, w Waiting) (sessions.Session, error) {
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	var last sessions.Session
	for range latest.Changes(ctx, svc.state.Sessions, svc.state.Children) {
		s, listed := sessions.ByID(svc.state.withChildren(), w.Session)
		if !listed {
			return last, fmt.Errorf("session %s was closed", w.Session)
		}
		if slices.Contains(w.States, s.Status.State) && (!s.Status.State.AtRest() || !s.Expecting()) {
			return s, nil
		}
		last = s
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return last, fmt.Errorf("timed out after %v: the session is still %s", w.Timeout, last.Status.State)
	}
	return last, ErrWaitCutOff
}
