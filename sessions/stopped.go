package sessions

import (
	"time"

	"perch/sessions/keeper"
	"perch/sessions/pty"
	"perch/sessions/status"
)

// unresponsive is why a live session's status cannot be believed, and since when.
type unresponsive struct {
	cause string
	since time.Time
}

// apply puts the cause in place of a status that may be long out of date.
func (q unresponsive) apply(s status.Snapshot) status.Snapshot {
	if q.cause != "" && !s.Ended {
		s.State, s.Tail, s.Since, s.AlertID, s.Requests = status.Error, q.cause, q.since, status.AlertKeeperLost, nil
	}
	return s
}

// setUnresponsive is called under m.mu.
func (e *entry) setUnresponsive(cause string) {
	if cause != e.unresponsive.cause {
		e.unresponsive = unresponsive{cause, time.Now()}
	}
}

// markStopped asks the system which sessions a signal has stopped. Pinging them instead would wake every keeper.
func (m *Manager) markStopped() {
	for _, s := range m.all() {
		e, err := m.entry(s.ID)
		if err != nil || s.Keeper == 0 {
			continue
		}
		cause := ""
		switch {
		case pty.Stopped(s.Keeper):
			cause = keeper.ErrNoAnswer.Error()
		case pty.Stopped(s.PID):
			cause = "its program was stopped by a signal, and does not answer; Restart replaces it"
		}
		if cause != e.stoppedCause {
			e.stoppedCause = cause
			m.change(func() { e.setUnresponsive(cause) })
		}
	}
}
