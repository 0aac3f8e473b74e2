package sessions

import (
	"slices"
	"sync"
)

// stop ends e's processes. Its last state is read from the exit record rather than
// watched for, so that the tile does not flash "exited" on its way elsewhere. The caller holds e.lifecycle.
func (m *Manager) stop(e *entry) {
	e.unwatch()
	m.mu.Lock()
	pid := e.state.Keeper
	m.mu.Unlock()
	e.address.Close(pid)
	if last, ok := e.address.LastState(); ok {
		m.change(func() { e.record.follow(last.Status) })
	}
}

// Close removes a session from the list at once, and returns when its processes are gone.
func (m *Manager) Close(id ID) error {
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
			m.closed = slices.Insert(m.closed[:min(len(m.closed), maxClosed-1)], 0, e.record)
			m.work.Add(1)
		}
	})
	if err != nil {
		return err
	}
	defer m.work.Done()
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
	m.work.Wait()
	m.save()
}
