package sessions

import (
	"errors"
	"slices"

	"perch/persist"
)

// save writes the list. A failure is published rather than returned: the
// sessions go on all the same, and the next save tries again.
func (m *Manager) save() {
	m.saving.Lock()
	defer m.saving.Unlock()
	err := m.write()
	if err != nil {
		m.config.Log.Error("session list not saved", "error", err)
	}
	m.saveError.Set(err)
}

func (m *Manager) write() (err error) {
	file := savedFile(m.config.Home)
	if m.unread {
		if m.missed, err = file.Load(); unreadable(err) {
			return err
		}
		m.unread = false
	}
	content := m.content()
	if err = file.Save(content); damaged(err) {
		_, report := file.Load() // sets it aside
		m.config.Log.Warn("session list was damaged", "error", report)
		err = file.Save(content)
	}
	return err
}

func (m *Manager) content() saved {
	m.mu.Lock()
	defer m.mu.Unlock()
	content := saved{Sessions: append([]record{}, m.missed.Sessions...), Closed: slices.Concat(m.closed, m.missed.Closed)}
	for _, e := range m.entries {
		content.Sessions = append(content.Sessions, e.record)
	}
	return content
}

func damaged(err error) bool {
	_, is := errors.AsType[*persist.DamagedError](err)
	return is
}

// unreadable reports whether a Load got nothing of the file, as when another user owns it.
func unreadable(err error) bool { return err != nil && !damaged(err) }
