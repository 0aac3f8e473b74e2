package sessions

import (
	"context"
	"sync"
	"time"

	"perch/sessions/keeper"
	"perch/sessions/status"
)

const (
	// stagger spaces out restored sessions, each of which takes a core for a moment.
	stagger = 300 * time.Millisecond
	// reattachWait keeps one stopped keeper from holding up the app's start.
	reattachWait = 2 * time.Second
)

// Open loads the saved sessions and rejoins those whose keepers still run. The rest
// wait for Restore. The error is for the user to hear; the Manager works regardless.
func (m *Manager) Open() error {
	content, loadErr := savedFile(m.config.Home).Load()
	m.unread = unreadable(loadErr) // nothing saves yet
	if m.unread {
		m.unknown.Set(loadErr)
	}
	var entries []*entry
	for _, r := range content.Sessions {
		entries = append(entries, m.newEntry(r))
	}
	m.change(func() { m.entries = entries; m.setClosed(content.Closed) })

	rejoining := map[*entry]<-chan struct{}{}
	for _, e := range entries {
		if e.address.Alive() && e.record.Intent == intentAsleep { // the app died putting it to sleep
			m.stop(e)
		}
		if e.address.Alive() {
			rejoining[e] = m.watch(e)
		} else {
			m.recall(e)
		}
	}
	timeout, cancel := context.WithTimeout(context.Background(), reattachWait)
	defer cancel()
	for e, heard := range rejoining {
		m.await(timeout, e, heard)
	}

	for _, r := range content.Closed { // the app may have died in the middle of closing one
		if e := m.newEntry(r); e.address.Alive() {
			m.closing.RLock()
			go func() {
				defer m.closing.RUnlock()
				_ = m.discard(e) // leftover files do no harm
			}()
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
			e.restoring = restoring{stage: pending, cutOff: last.CutOff || !recorded && e.record.InTurn}
		case e.record.Intent == intentAsleep:
			e.state = keeper.State{Status: asleep(e.address.Leftover().Unseen)}
		case !recorded:
			e.state = keeper.State{Status: status.Snapshot{State: status.Exited, Since: time.Now(), Ended: true}}
		}
	})
}

// Restore starts the sessions that Open found not running. They begin one after
// another, but none waits for another's shell.
func (m *Manager) Restore(ctx context.Context) {
	var launching sync.WaitGroup
	defer launching.Wait()
	for _, s := range m.list.Get() {
		if s.Keeper != 0 || s.Status.State != status.Starting {
			continue
		}
		launching.Go(func() {
			_ = m.alone(s.ID, func(e *entry) error { // it may have been closed meanwhile
				if e.due {
					m.stop(e) // a keeper that was killed has left its processes behind
					m.launch(e, "")
				}
				return nil
			})
		})
		if s.Exec {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(stagger):
		}
	}
}
