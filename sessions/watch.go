package sessions

import (
	"context"
	"reflect"
	"sync"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// Responder is a keeper.Responder for all sessions.
type Responder func(ctx context.Context, id ID, q agent.Question) (answer string)

// SetResponder sets the Responder.
func (m *Manager) SetResponder(responder Responder) { m.responder.Set(responder) }

// watch follows e's keeper until it ends, and returns a channel that closes at
// its first message. The caller holds e.lifecycle.
func (m *Manager) watch(e *entry) (heard <-chan struct{}) {
	ctx, cancel := context.WithCancel(context.Background())
	first, done := make(chan struct{}), make(chan struct{})
	hear := sync.OnceFunc(func() { close(first) })
	e.unwatch = func() { cancel(); <-done }
	go func() {
		defer close(done)
		defer hear()
		_ = e.address.Watch(ctx, keeper.Watcher{ // it fails only by unwatch
			Looking: &e.looking,
			Changed: func(state keeper.State) {
				m.observe(e, state)
				hear()
				if state.Status.Ended {
					m.config.Log.Info("session ended", "session", e.address.ID, "state", state.Status.State)
				}
			},
			Silent: func() { m.change(func() { e.setUnresponsive(keeper.ErrNoAnswer.Error()) }) },
			Respond: func(ctx context.Context, q agent.Question) string {
				if respond := m.responder.Get(); respond != nil {
					return respond(ctx, ID(e.address.ID), q)
				}
				return ""
			},
		})
	}()
	return first
}

// await waits for a keeper's first message. A stopped keeper sends none, and must not hold up the app.
func (m *Manager) await(ctx context.Context, e *entry, heard <-chan struct{}) {
	select {
	case <-heard:
	case <-ctx.Done():
		m.change(func() {
			if e.state.Keeper == 0 && !e.state.Status.Ended {
				e.state.Status = failure(keeper.ErrNoAnswer.Error()).Status
				e.state.Status.AlertID = 0 // it may only be slow
			}
		})
	}
}

func failure(cause string) keeper.State {
	return keeper.State{Status: status.Snapshot{
		State: status.Error, Since: time.Now(), Tail: plain.Line(cause, 500), Ended: true, AlertID: status.AlertKeeperLost,
	}}
}

// observe takes a keeper's new state, and saves the part that a restore needs.
func (m *Manager) observe(e *entry, state keeper.State) {
	var before record
	s, news := state.Status, false
	m.change(func() {
		r, was := &e.record, e.state.Status
		before, news = *r, s.State != was.State || s.Conversation != was.Conversation
		e.state, e.inConversation, e.unresponsive = state, !s.Ended, unresponsive{}
		r.follow(state)
		r.Blank = r.Blank && !endsTurn(was, s)
		r.Unread = r.Unread && (was.State != status.Finished || s.State != status.Idle) // else the keeper saw the user look
		crashed := s.Ended && (state.CutOff || s.AlertID == status.AlertKeeperLost && r.InTurn)
		r.CutOff = r.CutOff && !s.State.Busy() || crashed && r.resumes()
		if s.AlertID != status.AlertKeeperLost { // else no exit record tells what was cut off
			r.InTurn, r.Finished = s.Occupied() && s.Conversation != "", s.State == status.Finished
		}
		// An agent that can resume comes back after a crash. Any other stays ended, however it ended.
		if s.Ended && r.Intent == intentRunning && !state.Stopped && s.AlertID != status.AlertKeeperLost && (!r.resumes() || s.State == status.Exited) {
			r.Intent = intentExited
		}
		e.restoring.follow(s)
	})
	if news {
		m.noteMessage(e)
		m.noteFinalMode(e, s)
	}
	if s.Ended {
		m.showSavedQueue(e)
	}
	after, _ := m.read(e)
	if !reflect.DeepEqual(before, after) {
		_ = m.save() // SaveError has it
	}
	if after.wasLeft(s) {
		go func() { _ = m.Close(after.ID) }() // it waits for this watch to end; after a quit, the next app closes it
	}
}
