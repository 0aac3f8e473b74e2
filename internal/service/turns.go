package service

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"perch/internal/feature/evidence"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
)

// turnLog remembers each session's files as they were at its last prompt.
type turnLog struct {
	state     *State
	store     *evidence.Store
	snapshots *snapshotter
	manager   *sessions.Manager
	problems  *Problems
}

func (l *turnLog) start(ctx context.Context, group *sync.WaitGroup) {
	report := func(err error) {
		l.problems.report("evidence", err, "The results of checks, and the changes since a prompt, may not outlast a restart.")
	}
	report(l.store.Load())
	group.Go(func() { l.store.Save(ctx, report) })
	group.Go(func() {
		var was []sessions.Session
		for list := range l.state.Sessions.Watch(ctx) {
			for _, s := range list {
				before, _ := sessions.ByID(was, s.ID)
				unannounced := s.OlderKeeper || s.Status.Hooks != status.HooksArrive
				if unannounced && s.Can().Prompt && before.Status.State.AtRest() && s.Status.State.Busy() {
					group.Go(func() { l.begin(ctx, s.ID) })
				}
			}
			was = list
		}
	})
}

// begin records the start of a turn. The agent waits for it, though not for long.
func (l *turnLog) begin(ctx context.Context, id sessions.ID) {
	s, err := l.state.Session(id)
	c, found := git.Find(gitFolder(s.Dir, s.Status.Cwd))
	if err != nil || !found {
		return
	}
	snapshot, _ := l.snapshots.take(ctx, c) // a turn with no tree is better than the turn before it
	l.store.BeginTurn(string(id), evidence.Turn{Root: c.Root, Tree: snapshot.Tree, Files: snapshot.ID})
	l.store.Prune(knownTo(l.manager))
}

// changes reads what has changed in a session's checkout since its last prompt.
func (l *turnLog) changes(ctx context.Context, id sessions.ID, c git.Checkout, around int) (git.Changes, error) {
	turn, found := l.store.Records().Get().Turns[string(id)]
	switch {
	case !found:
		return git.Changes{}, errors.New("the session has had no prompt in this repository yet")
	case turn.Tree == "":
		return git.Changes{}, errors.New("its files could not be read at the last prompt")
	}
	store, err := l.snapshots.store()
	if err != nil {
		return git.Changes{}, err
	}
	changes, err := store.Changes(ctx, c, turn.Tree, around)
	if err != nil {
		return changes, fmt.Errorf("cannot compare with %s as it was at the last prompt: %w", turn.Root, err)
	}
	return changes, nil
}
