package sessions

import (
	"fmt"
	"time"

	"perch/sessions/status"
)

// markGrace outlasts the moment in which the menu that marked a session gives the keyboard back to its terminal.
const markGrace = 2 * time.Second

// CanMarkUnread reports whether the session is at rest, and has been read.
func (s Session) CanMarkUnread() bool {
	return !s.Unread && s.Parent == "" && (s.Status.State == status.Idle || s.Status.State == status.Asleep)
}

// MarkUnread has a session at rest show as finished, until the user goes to it or it begins a turn.
func (m *Manager) MarkUnread(id ID) error {
	s, err := Find(m.List().Get(), string(id))
	switch {
	case err != nil || s.Unread:
		return err
	case !s.CanMarkUnread():
		return fmt.Errorf("the session is %s; only one at rest can be marked unread", s.Status.State)
	}
	return m.edit(s.ID, func(e *entry) { e.record.Unread, e.markedAt = true, time.Now() })
}

// MarkRead undoes MarkUnread, as the user has asked for the session.
func (m *Manager) MarkRead(id ID) { m.markRead(id, 0) }

// MarkLookedAt is MarkRead for a session whose terminal has got the keyboard.
func (m *Manager) MarkLookedAt(id ID) { m.markRead(id, markGrace) }

func (m *Manager) markRead(id ID, grace time.Duration) {
	e, err := m.entry(id)
	if err != nil {
		return
	}
	if r, _ := m.read(e); r.Unread {
		_ = m.edit(id, func(e *entry) { e.record.Unread = time.Since(e.markedAt) < grace }) // SaveError has it
	}
}
