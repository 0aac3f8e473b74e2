package sessions

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// stop ends e's processes. Its last state is read from the exit record rather than
// watched for, so that the tile does not flash "exited" on its way elsewhere. The caller holds e.lifecycle.
func (m *Manager) stop(e *entry) {
	m.followMove(e)
	e.unwatch()
	e.address.Close()
	last, _ := e.address.LastState()
	m.change(func() {
		e.record.follow(last)
		e.inConversation, e.unresponsive = false, unresponsive{}
	})
	m.noteMessage(e)
	m.noteFinalMode(e, last.Status)
}

// Closed is the last sessions that the user closed, newest first.
func (m *Manager) Closed() latest.Reader[[]Session] { return &m.closedList }

// Knows reports whether a session is in the list or can be reopened, so that what is kept about it is still of use.
// While the list is Unknown, any session may be.
func (m *Manager) Knows(id ID) bool {
	return m.Unknown() != nil || m.has(id)
}

func (m *Manager) has(id ID) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.entries, func(e *entry) bool { return e.record.ID == id }) ||
		slices.ContainsFunc(m.closed, func(r record) bool { return r.ID == id })
}

// setClosed keeps the newest, counting schedules' runs apart so that they push nothing else out. It is called under m.mu.
func (m *Manager) setClosed(closed []record) (dropped []record) {
	var list []Session
	var kept []record
	runs := 0
	for _, r := range closed {
		switch {
		case r.Parent != "":
			kept = append(kept, r)
		case r.isRun() && runs < maxClosed:
			kept, runs = append(kept, r), runs+1
		case !r.isRun() && len(list) < maxClosed:
			s := (&entry{record: r, state: keeper.State{Status: status.Snapshot{State: status.Exited, Ended: true}}}).session()
			kept, list = append(kept, r), append(list, s)
		default:
			dropped = append(dropped, r)
		}
	}
	m.closed = kept
	m.closedList.Set(list)
	return dropped
}

// FindClosed returns a session that can be reopened, which may be a schedule's run.
func (m *Manager) FindClosed(id ID) (s Session, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.closed, func(r record) bool { return r.ID == id && r.Parent == "" }); i >= 0 {
		return (&entry{record: m.closed[i]}).session(), true
	}
	return Session{}, false
}

// Reopen brings back a closed session, with its conversation.
func (m *Manager) Reopen(id ID) error { return m.reopen(id, intentRunning) }

func (m *Manager) reopen(id ID, next intent) error {
	m.closing.Lock() // its processes may still be on their way out
	m.mu.Lock()
	closed := slices.Clone(m.closed)
	m.mu.Unlock()
	m.closing.Unlock()
	i := slices.IndexFunc(closed, func(r record) bool { return r.ID == id && r.Parent == "" })
	if i < 0 {
		return fmt.Errorf("%q is not one closed session; perch reopen --list shows them", id)
	}
	closed[i].Intent, closed[i].CutOff, closed[i].Unread, closed[i].Failure = next, false, false, ""
	return m.add(m.newEntry(closed[i]), "")
}

// Close removes a session and its children from the list at once, and returns when their processes are gone.
func (m *Manager) Close(id ID) error {
	m.closing.RLock()
	defer m.closing.RUnlock()
	e, err := m.entry(id)
	if err != nil {
		return err
	}
	m.followMove(e)
	var family []*entry
	var dropped []record
	m.change(func() {
		switch {
		case m.quitting:
			err = errQuitting
		case !slices.Contains(m.entries, e):
			err = notFound(string(id))
		default:
			family = m.family(e)
			for _, member := range family {
				m.closed = slices.Insert(m.closed, 0, member.record)
			}
			m.entries = slices.DeleteFunc(m.entries, func(other *entry) bool { return slices.Contains(family, other) })
			dropped = m.setClosed(m.closed)
		}
	})
	if err != nil {
		return err
	}
	unsaved := m.save()
	m.config.Log.Info("session closed", "session", id)
	failures := make([]error, len(family))
	var ending sync.WaitGroup
	for i, member := range family {
		ending.Go(func() { failures[i] = m.discard(member) })
	}
	ending.Wait()
	for _, r := range dropped {
		if unsaved == nil {
			_ = m.Address(r.ID).Forget() // leftover files do no harm
		}
	}
	return errors.Join(notSaved("the session was closed", m.save()), errors.Join(failures...))
}

func (m *Manager) discard(e *entry) error {
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	m.stop(e)
	if r, _ := m.read(e); r.Parent != "" { // a child is never reopened
		m.change(func() { m.closed = slices.DeleteFunc(m.closed, func(other record) bool { return other.ID == r.ID }) })
		return e.address.Forget()
	}
	m.change(func() { // its last moments may have changed the conversation
		if i := slices.IndexFunc(m.closed, func(r record) bool { return r.ID == e.record.ID }); i >= 0 {
			m.closed[i] = e.record
			m.setClosed(m.closed)
		}
	})
	return e.address.ForgetAllButQueue()
}

// Quit ends every session's processes, leaving the sessions to be restored by the next Open.
func (m *Manager) Quit() error {
	unsaved := m.shutDown(m.stop)
	if m.Unknown() != nil { // those of the list that could not be read
		var ending sync.WaitGroup
		for _, address := range liveKeepers(m.config.Home) {
			ending.Go(address.Close)
		}
		ending.Wait()
	}
	return notSaved("the sessions have ended", unsaved)
}

// Detach lets go of the sessions, which keep running.
func (m *Manager) Detach() { _ = m.shutDown(func(e *entry) { e.unwatch() }) } // the log has it

func (m *Manager) shutDown(each func(*entry)) error {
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
	return m.save()
}

func (m *Manager) isQuitting() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.quitting
}
