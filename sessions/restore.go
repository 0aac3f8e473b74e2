package sessions

import (
	"context"
	"time"

	"perch/sessions/keeper"
	"perch/sessions/status"
)

const (
	// stagger spaces out restored sessions, each of which takes a core for a moment.
	stagger = 300 * time.Millisecond
	// reattachWait keeps one stopped keeper from holding up the app's start.
	reattachWait = time.Second
)

// Open loads the saved sessions and rejoins those whose keepers still run. The rest
// wait for Restore. The error is for the user to hear; the Manager works regardless.
func (m *Manager) Open() error {
	content, loadErr := savedFile(m.config.Home).Load()
	var entries []*entry
	for _, r := range content.Sessions {
		entries = append(entries, m.newEntry(r))
	}
	m.change(func() { m.entries, m.closed = entries, content.Closed })

	var rejoining []<-chan struct{}
	for _, e := range entries {
		if e.address.Alive() {
			rejoining = append(rejoining, m.watch(e))
		} else {
			m.recall(e)
		}
	}
	timeout, cancel := context.WithTimeout(context.Background(), reattachWait)
	defer cancel()
	for _, heard := range rejoining {
		select {
		case <-heard:
		case <-timeout.Done():
		}
	}

	for _, r := range content.Closed { // the app may have died in the middle of closing one
		if e := m.newEntry(r); e.address.Alive() {
			m.work.Go(func() { _ = m.discard(e) }) // leftover files do no harm
		}
	}
	return loadErr
}

// recall takes in how a session with no keeper ended, perhaps while the app was away.
func (m *Manager) recall(e *entry) {
	last, recorded := e.address.LastState()
	if recorded {
		last.Status.Call = 0 // old news
		m.observe(e, last)
	}
	m.change(func() {
		switch {
		case e.record.Intent == intentRunning:
			e.state, e.due = starting(), true
		case !recorded:
			e.state = keeper.State{Status: status.Snapshot{State: status.Exited, Since: time.Now(), Ended: true}}
		}
	})
}

// Restore starts, one after another, the sessions that Open found not running.
func (m *Manager) Restore(ctx context.Context) {
	for _, s := range m.list.Get() {
		e, err := m.entry(s.ID)
		if err != nil || !m.restore(e) || s.Exec {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(stagger):
		}
	}
}

func (m *Manager) restore(e *entry) (launched bool) {
	e.lifecycle.Lock()
	defer e.lifecycle.Unlock()
	if !e.due || m.usable(e) != nil {
		return false
	}
	m.stop(e) // a keeper that was killed has left its processes behind
	m.launch(e)
	return true
}
