package sessions

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"perch/internal/latest"
	"perch/sessions/status"
)

// stop ends e's processes. Its last state is read from the exit record rather than
// watched for, so that the tile does not flash "exited" on its way elsewhere. The caller holds e.lifecycle.
func (m *Manager) stop(e *entry) {
	e.unwatch()
	e.address.Close()
	last, _ := e.address.LastState()
	m.change(func() {
		e.record.follow(last.Status)
		e.holding = false
	})
}

// Sleep ends the process of a session at rest, which keeps its tile and wakes with its conversation.
func (m *Manager) Sleep(id ID) error {
	return m.alone(id, func(e *entry) error {
		r, state := m.read(e)
		s := Session{Exec: r.Exec, Status: state.Status, Queue: state.Queue}
		switch {
		case r.Intent == intentAsleep:
			return nil
		case r.Exec:
			return errors.New("only Claude Code can sleep, as no other program can be resumed")
		case s.Status.Draft:
			return errors.New("there may be a draft in its terminal; submit it, or clear it with Ctrl+C")
		case !s.CanSleep():
			return fmt.Errorf("the session is %s; it can sleep only at rest, with no dialog, background work or waiting prompt", s.Status.State)
		}
		e.unwatch()
		m.change(func() { e.record.Intent, e.state.Status = intentAsleep, asleep(s.Status.Tail) })
		m.save()
		m.stop(e)
		m.change(func() { e.state.PID, e.state.Keeper = 0, 0 })
		return nil
	})
}

func asleep(tail string) status.Snapshot {
	return status.Snapshot{State: status.Asleep, Since: time.Now(), Tail: tail, Ended: true}
}

// Closed is the last sessions that the user closed, newest first.
func (m *Manager) Closed() latest.Reader[[]Session] { return &m.closedList }

// Knows reports whether a session is in the list or can be reopened, so that what is kept about it is still of use.
// While the list is Unknown, any session may be.
func (m *Manager) Knows(id ID) bool {
	if m.Unknown() != nil {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.entries, func(e *entry) bool { return e.record.ID == id }) ||
		slices.ContainsFunc(m.closed, func(r record) bool { return r.ID == id })
}

// setClosed is called under m.mu.
func (m *Manager) setClosed(closed []record) {
	m.closed = closed
	list := make([]Session, len(closed))
	for i, r := range closed {
		list[i] = Session{ID: r.ID, Name: r.name(), Dir: r.Dir, Exec: r.Exec}
		list[i].Status = status.Snapshot{State: status.Exited, Ended: true, Conversation: r.Conversation}
	}
	m.closedList.Set(list)
}

// Reopen brings back a closed session, with its conversation.
func (m *Manager) Reopen(id ID) error {
	m.closing.Lock() // its processes may still be on their way out
	m.mu.Lock()
	closed := slices.Clone(m.closed)
	m.mu.Unlock()
	m.closing.Unlock()
	i := slices.IndexFunc(closed, func(r record) bool { return r.ID == id })
	if i < 0 {
		return fmt.Errorf("%q is not among the last %d sessions closed", id, maxClosed)
	}
	closed[i].Intent = intentRunning
	return m.add(m.newEntry(closed[i]), "")
}

// Close removes a session from the list at once, and returns when its processes are gone.
func (m *Manager) Close(id ID) error {
	m.closing.RLock()
	defer m.closing.RUnlock()
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	m.change(func() {
		i := slices.Index(m.entries, e)
		switch {
		case m.quitting:
			err = errQuitting
		case i < 0:
			err = notFound(string(id))
		default:
			m.entries = slices.Delete(m.entries, i, i+1)
			m.setClosed(slices.Insert(m.closed[:min(len(m.closed), maxClosed-1)], 0, e.record))
		}
	})
	if err != nil {
		return err
	}
	m.save()
	m.config.Log.Info("session closed", "session", id)
	return m.discard(e)
}

func (m *Manager) discard(e *entry) error {
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	m.stop(e)
	return e.address.Forget()
}

// Quit ends every session's processes, leaving the sessions to be restored by the next Open.
func (m *Manager) Quit() { m.leave(m.stop) }

// Detach lets go of the sessions, which keep running.
func (m *Manager) Detach() { m.leave(func(e *entry) { e.unwatch() }) }

func (m *Manager) leave(each func(*entry)) {
	m.mu.Lock()
	m.quitting = true
	entries := slices.Clone(m.entries)
	m.mu.Unlock()

	var leaving sync.WaitGroup
	for _, e := range entries {
		leaving.Go(func() {
			e.lifecycle.Lock()
			defer e.lifecycle.Unlock()
			each(e)
		})
	}
	leaving.Wait()
	m.closing.Lock()
	defer m.closing.Unlock()
	m.save()
}
