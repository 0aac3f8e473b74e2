package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"perch/internal/feature/evidence"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
)

const (
	// checkTimeLimit keeps a command that never ends from holding up every other session's check.
	checkTimeLimit = 30 * time.Minute
	// recheckFiles is how often a running check's files are looked at, in case they cannot be watched.
	recheckFiles = 2 * time.Second
	filesChanged = "the files changed while it ran"
)

// followTurns acts on each turn that runs to its end.
func (svc *Checks) followTurns(ctx context.Context, group *sync.WaitGroup) {
	var was []sessions.Session
	for list := range svc.state.Sessions.Watch(ctx) {
		for _, s := range list {
			before, _ := sessions.ByID(was, s.ID)
			sameLaunch := before.Keeper != 0 && before.Keeper == s.Keeper
			if sameLaunch && s.Status.State.AtRest() && s.Status.Completed && !s.Occupied() && (before.Occupied() || before.Status.Steps != s.Status.Steps) {
				done := svc.await(s.ID)
				group.Go(func() {
					defer done()
					svc.afterTurn(ctx, s)
				})
			}
		}
		was = list
	}
}

// await marks a session's check as Awaited until done is called, or else as Late.
func (svc *Checks) await(id sessions.ID) (done func()) {
	if svc.command(id) == "" {
		return func() {}
	}
	end := &Check{}
	change := func(edit func()) {
		svc.mu.Lock()
		defer svc.mu.Unlock()
		edit()
		svc.changed.Set(struct{}{})
	}
	change(func() {
		maps.DeleteFunc(svc.turnEnds, func(id sessions.ID, _ *Check) bool { return !svc.state.isOpen(string(id)) })
		svc.turnEnds[id], end.Awaited = end, true
	})
	timer := time.AfterFunc(maxAwait, func() { change(func() { *end = Check{Late: true} }) })
	return func() {
		timer.Stop()
		change(func() { end.Awaited = false })
	}
}

// afterTurn runs the check if the turn has changed files that have no result yet. The new snapshot also brings conflicts up to date.
func (svc *Checks) afterTurn(ctx context.Context, s sessions.Session) {
	p := placeOf(s)
	files, err := svc.snapshots.take(ctx, p.checkout)
	if err != nil || !svc.store.EndTurn(string(s.ID), files.ID) || svc.command(s.ID) == "" {
		return
	}
	if foreign, err := svc.worktrees.store.Foreign(p.dir); foreign || err != nil { // a stranger's code runs only when the user says so
		return
	}
	unlock, err := svc.locks.Lock(ctx, string(s.ID))
	if err != nil {
		return
	}
	defer unlock()
	if !svc.confirmed(ctx, s.ID).IsResult() {
		_ = svc.run(ctx, s.ID, true) // the record has the reason
	}
}

// run waits for the other checks, runs a session's, and saves what came of it. The caller holds the session's lock.
func (svc *Checks) run(ctx context.Context, id sessions.ID, automatic bool) (err error) {
	run := evidence.Run{State: evidence.Running}
	svc.store.SetRun(string(id), run)
	defer func() {
		if err != nil {
			run.State, run.Reason = evidence.Stale, err.Error()
		}
		svc.store.SetRun(string(id), run)
		_ = svc.store.Flush() // a failure shows among the Problems
	}()
	select {
	case svc.slot <- struct{}{}:
		defer func() { <-svc.slot }()
	case <-ctx.Done():
		return ctx.Err()
	}
	s, err := svc.state.Session(id)
	if err != nil {
		return err
	}
	p := placeOf(s)
	if automatic {
		if foreign, err := svc.worktrees.store.Foreign(p.dir); foreign || err != nil {
			return errors.New("the session went to a worktree that may hold a stranger's files")
		}
	}
	files, _ := svc.snapshots.take(ctx, p.checkout) // it can run without, though its result then holds for no files
	run.Subject = svc.subject(id, p, files)
	if run.Subject.Command == "" {
		return errors.New("the check command was removed")
	}
	if earlier, found := svc.state.Child(id, sessions.RoleCheck); found && !earlier.Status.Ended {
		if err := svc.manager.StopChild(earlier.ID); err != nil {
			return err
		}
	}
	child, err := svc.children.startIn(ctx, s, p.dir, sessions.RoleCheck, run.Subject.Command)
	if err != nil {
		return err
	}
	run.State, run.Status, run.Reason = svc.outcome(ctx, child.ID, p.checkout, files)
	return nil
}

// outcome waits for a check to end, and stops it if its files change.
func (svc *Checks) outcome(ctx context.Context, id sessions.ID, c git.Checkout, files git.Snapshot) (_ evidence.State, exit int, reason string) {
	limit, recheck := time.After(checkTimeLimit), time.Tick(recheckFiles)
	for reason == "" {
		children, childChanged := svc.state.Children.Next()
		snapshots, filesRead := svc.snapshots.current.Next()
		child, found := sessions.ByID(children, id)
		switch now := snapshots[c].ID; {
		case !found || child.Status.Ended && (child.Stopped || child.CutOff):
			return evidence.Stale, 0, "it was stopped"
		case now != files.ID && now != "":
			reason = filesChanged
			continue
		case child.Status.Ended:
			return svc.result(ctx, child, c, files)
		}
		select {
		case <-childChanged:
		case <-filesRead:
		case <-recheck:
			_, _ = svc.snapshots.confirm(ctx, c) // it publishes what it finds
		case <-limit:
			reason = fmt.Sprintf("it did not finish within %v", checkTimeLimit)
		case <-ctx.Done():
			return evidence.Stale, 0, "Perch was stopped"
		}
	}
	_ = svc.manager.StopChild(id) // it is stopped even if that cannot be saved
	return evidence.Stale, 0, reason
}

func (svc *Checks) result(ctx context.Context, ended sessions.Session, c git.Checkout, files git.Snapshot) (_ evidence.State, exit int, reason string) {
	if after, _ := svc.snapshots.take(ctx, c); after.ID != files.ID {
		return evidence.Stale, 0, filesChanged
	}
	switch {
	case ended.Succeeded():
		return evidence.Passed, 0, ""
	case ended.Status.AlertID == status.AlertKeeperLost:
		return evidence.Stale, 0, ended.Status.Tail
	}
	return evidence.Failed, max(svc.manager.Address(ended.ID).ExitStatus(), 1), ""
}

// stopStrays ends a check that nothing waits for, such as one that outlived the last app. Its result would be of unknown files.
func (svc *Checks) stopStrays(ctx context.Context) {
	for children := range svc.state.Children.Watch(ctx) {
		for _, child := range children {
			if child.Role != sessions.RoleCheck || child.PID == 0 {
				continue
			}
			if unlock, free := svc.locks.TryLock(string(child.Parent)); free {
				if now, err := svc.state.Session(child.ID); err == nil && !now.Status.Ended {
					_ = svc.manager.StopChild(child.ID) // it is stopped even if that cannot be saved
				}
				unlock()
			}
		}
	}
}
