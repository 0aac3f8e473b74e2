package notify

import "time"

// settleTime is how long an alert must last to be announced. A permission request that
// a rule or another hook settles is over well before that.
const settleTime = 500 * time.Millisecond

// repeatAfter is how long a session must go on waiting, once its request can be answered only in the terminal,
// to be announced again. Mostly the user has just answered there, and a busy agent is slow to report that.
const repeatAfter = 5 * time.Second

// remindAfter is how long a session waits before the user is told a second time.
const remindAfter = 5 * time.Minute

// alert is a note as raised once. Two alerts may have the same text.
type alert struct {
	note     Notification
	raised   time.Time
	reminder bool
}

// alerts holds at most one alert for each subject's ID.
type alerts map[string]alert

// tracker decides which alerts are announced. It does no I/O and reads no clock.
type tracker struct {
	opened  time.Time
	entries map[string]entry
}

// entry follows the alerts of one subject.
type entry struct {
	alertID int       // the last alert seen
	since   time.Time // the subject's Since during that alert
	ended   bool      // the subject has since reported no alert
	due     time.Time // when to announce it; zero once announced or passed over
	remind  time.Time // likewise for its reminder
	shown   *alert
}

func newTracker(now time.Time) *tracker {
	return &tracker{opened: now}
}

// update returns the alerts that belong on screen now, and when that will next
// change if the subjects do not: the zero time for never.
func (l *tracker) update(subjects []Subject, now time.Time) (shown alerts, next time.Time) {
	shown = alerts{}
	entries := make(map[string]entry, len(subjects))
	for _, s := range subjects {
		e := l.advance(l.entries[s.ID], s, now)
		entries[s.ID] = e
		if e.shown != nil {
			shown[s.ID] = *e.shown
		}
		for _, at := range []time.Time{e.due, e.remind} {
			if !e.ended && !at.IsZero() && (next.IsZero() || at.Before(next)) {
				next = at
			}
		}
	}
	l.entries = entries
	return shown, next
}

func (l *tracker) advance(e entry, s Subject, now time.Time) entry {
	if s.AlertID == 0 || s.Kind == None {
		e.ended, e.shown = true, nil
		return e
	}
	// A restarted session counts from one again, so a number alone is not enough.
	isNew := s.AlertID != e.alertID || e.ended && !s.Since.Equal(e.since)
	resumed := e.ended && !e.due.IsZero()
	if isNew || resumed {
		e.due = now.Add(settleTime)
	}
	if isNew {
		e.remind = now.Add(remindAfter)
	}
	if e.shown != nil && e.shown.note.Request != "" && e.shown.note.Request != s.Request {
		e.due, e.shown = now.Add(settleTime), nil // its buttons have nothing left to answer
		if s.Request == "" && !isNew {
			e.due = now.Add(repeatAfter)
		}
	}
	e.alertID, e.since, e.ended = s.AlertID, s.Since, false

	reminder := isDue(e.remind, now) && s.Kind == Waiting
	if isDue(e.remind, now) {
		e.remind = time.Time{}
	}
	switch {
	case s.Muted || l.predatesStart(s):
		e.due, e.shown = time.Time{}, nil
	case reminder || isDue(e.due, now):
		e.due, e.shown = time.Time{}, &alert{note: notificationFor(s, reminder), raised: now, reminder: reminder}
	}
	return e
}

func isDue(due, now time.Time) bool { return !due.IsZero() && !now.Before(due) }

// predatesStart reports a turn that ended, or a notice that came, before the app started. Sessions
// outlive the app, and each relaunch would otherwise announce them all again.
func (l *tracker) predatesStart(s Subject) bool {
	return (s.Kind.quiet() || s.Kind == Noticed) && !s.Since.IsZero() && s.Since.Before(l.opened)
}
