package notify

import "time"

// settleTime is how long a call must last to be announced. A permission request
// that a rule or another hook settles is over well before that.
const settleTime = 500 * time.Millisecond

// alert is a note as raised for one call. Two calls may have the same words.
type alert struct {
	note   Note
	raised time.Time
}

// alerts holds at most one alert for each subject's ID.
type alerts map[string]alert

// ledger decides which calls are announced. It does no I/O and reads no clock.
type ledger struct {
	opened  time.Time
	entries map[string]entry
}

// entry follows the calls of one subject.
type entry struct {
	call  int       // the last call seen
	since time.Time // the subject's Since during that call
	ended bool      // the subject has since reported no call
	due   time.Time // when to announce it; zero once announced or passed over
	shown *alert
}

func newLedger(now time.Time) *ledger {
	return &ledger{opened: now}
}

// update returns the alerts that belong on screen now, and when that will next
// change if the subjects do not: the zero time for never.
func (l *ledger) update(subjects []Subject, now time.Time) (shown alerts, next time.Time) {
	shown = alerts{}
	entries := make(map[string]entry, len(subjects))
	for _, s := range subjects {
		e := l.advance(l.entries[s.ID], s, now)
		entries[s.ID] = e
		if e.shown != nil {
			shown[s.ID] = *e.shown
		}
		if !e.ended && !e.due.IsZero() && (next.IsZero() || e.due.Before(next)) {
			next = e.due
		}
	}
	l.entries = entries
	return shown, next
}

func (l *ledger) advance(e entry, s Subject, now time.Time) entry {
	if s.Call == 0 || s.Kind == None {
		e.ended, e.shown = true, nil
		return e
	}
	// A restarted session counts from one again, so a number alone is not enough.
	isNew := s.Call != e.call || e.ended && !s.Since.Equal(e.since)
	resumed := e.ended && !e.due.IsZero()
	if isNew || resumed {
		e.due = now.Add(settleTime)
	}
	e.call, e.since, e.ended = s.Call, s.Since, false

	switch {
	case s.Watched || l.isOldNews(s):
		e.due, e.shown = time.Time{}, nil
	case !e.due.IsZero() && !now.Before(e.due):
		e.due, e.shown = time.Time{}, &alert{note: noteFor(s), raised: now}
	}
	return e
}

// isOldNews reports a turn that ended before the app started. Sessions outlive
// the app, and each relaunch would otherwise announce them all again.
func (l *ledger) isOldNews(s Subject) bool {
	return s.Kind == Finished && !s.Since.IsZero() && s.Since.Before(l.opened)
}
