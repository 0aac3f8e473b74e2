package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"perch/sessions/keeper"
	"perch/sessions/status"
)

// Sleep ends the process of a session at rest, which keeps its tile and wakes with its conversation.
func (m *Manager) Sleep(id ID) error {
	return m.withSession(id, func(e *entry) error { return m.sleep(e, func(record) bool { return true }) })
}

// sleep asks stillDue at the last moment. The caller holds e.lifecycle.
func (m *Manager) sleep(e *entry, stillDue func(record) bool) error {
	m.followMove(e)
	r, state := m.read(e)
	s := Session{Kind: r.kind(), Status: state.Status, Queue: state.Queue}
	switch {
	case r.Intent == intentAsleep:
		return nil
	case !r.resumes():
		return errors.New("only an agent can sleep, as no other program can be resumed")
	case s.Status.Lacks != "":
		return errors.New("it cannot sleep, as Perch cannot tell which conversation it has")
	case s.Status.Draft:
		return errors.New("there may be a draft in its terminal; submit it, or clear it with Ctrl+C")
	case s.Status.State == status.Limited:
		return errors.New("it waits for a usage limit to reset, and would not continue asleep")
	case !s.CanSleep():
		return fmt.Errorf("the session is %s; it can sleep only at rest, with no dialog, background work or waiting prompt", s.Status.State)
	}
	if _, err := m.checkLaunch(r, m.environment(e)); err != nil {
		return fmt.Errorf("it stays awake, as it could not be woken: %w", err)
	}
	r, state = m.read(e)
	if !state.Status.SafeToEnd() || len(state.Queue) > 0 || !stillDue(r) { // a shell takes a moment
		return errors.New("the session is no longer at rest")
	}
	if err := m.saveIntent(e, intentAsleep); err != nil {
		return fmt.Errorf("it stays awake, as nothing can be saved: %w", err)
	}
	e.unwatch()
	m.change(func() {
		e.record.Since, e.record.Unread = time.Now(), e.record.Unread || e.state.Status.State == status.Finished
		e.state.Status = asleep(e.state.Status, e.record.Since)
	})
	m.stop(e)
	m.change(func() { e.state.PID, e.state.Keeper = 0, 0 })
	_ = m.save() // SaveError has it
	return nil
}

// asleep keeps what the last status said of the conversation.
func asleep(last status.Snapshot, since time.Time) status.Snapshot {
	question := status.Question(last.Turn.Message)
	return status.Snapshot{
		State: status.Asleep, Since: since, Ended: true, Tail: cmp.Or(question, last.Tail), Asks: question != "", Turn: last.Turn, Model: last.Model,
	}
}

// idle reports whether the session has been read, and has nothing pending that a sleep would end or miss.
// An older keeper does not report all that may be pending.
func (s Session) idle() bool {
	return s.CanSleep() && s.Status.State == status.Idle && !s.Status.RemoteControl && !s.OlderKeeper && !s.CutOff &&
		!s.Detached && len(s.Ports) == 0 && len(s.ChildCommands) == 0
}

// noteIdle keeps the records' IdleSince up to date. It is called under m.mu.
func (m *Manager) noteIdle(list, children []Session) {
	now := time.Now().Round(0) // by the wall clock, which also counts while the machine is suspended
	for _, e := range m.entries {
		s, hasTile := ByID(list, e.record.ID)
		if m.quitting || !hasTile {
			continue
		}
		serving := slices.ContainsFunc(children, func(child Session) bool { return child.Parent == s.ID && len(child.Ports) > 0 })
		switch since := &e.record.IdleSince; {
		case s.Keeper == 0 || s.Status.Ended: // what was last known stands, for a restore
		case !s.idle() || serving || e.looking.Get():
			*since = time.Time{}
		case since.IsZero():
			*since = now
		case s.Status.Since.After(*since): // it had a turn while no app ran
			*since = s.Status.Since
		}
	}
}

func (m *Manager) longIdle(r record) bool {
	if m.config.SleepAfter == nil || r.IdleSince.IsZero() {
		return false
	}
	after := m.config.SleepAfter()
	return after > 0 && time.Since(r.IdleSince) >= after
}

// sleepIdle puts the sessions that have long been idle to sleep. One that cannot sleep is tried again after as long.
func (m *Manager) sleepIdle(ctx context.Context) {
	for _, s := range m.list.Get() {
		e, err := m.entry(s.ID)
		if err != nil || !s.idle() || ctx.Err() != nil {
			continue
		}
		if r, _ := m.read(e); !m.longIdle(r) {
			continue
		}
		err = m.withSession(s.ID, func(e *entry) error { return m.sleep(e, m.longIdle) })
		if err != nil {
			m.config.Log.Info("idle session stays awake", "session", s.ID, "error", err)
			m.change(func() { e.record.IdleSince = time.Time{} })
		}
	}
}

// restoresAsleep reports whether a session that was running when its keeper ended had long been idle, and has nothing to go on with.
func (m *Manager) restoresAsleep(e *entry, last keeper.State) bool {
	if r, _ := m.read(e); r.Intent != intentRunning || !m.longIdle(r) || last.CutOff {
		return false
	}
	queue, err := e.address.SavedQueue()
	return err == nil && len(queue) == 0 && e.address.Leftover().Unseen == ""
}
