package machine

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"perch/sessions/status"
)

const (
	// explainWithin is how long the transcript gets to say whether a turn failed at a usage limit.
	explainWithin = 3 * time.Second
	// continuesWithin outlasts Claude's own wait after a reset, which is up to five minutes.
	continuesWithin = 10 * time.Minute
	// clockCheck is how often a wait for a reset looks at the time, as timers stand still while the computer sleeps.
	clockCheck = time.Minute
)

// Failure is what a transcript tells of the last turn that ended in an API error.
type Failure struct {
	At time.Time
	// ResetsAt is zero unless the cause was a usage limit.
	ResetsAt time.Time
	// Continues says that Claude has promised to go on by itself after the reset, and has not taken that back.
	Continues bool
}

// After returns f as the next line of the transcript leaves it.
func (f Failure) After(line []byte) Failure {
	var l struct {
		Type, Content                  string
		IsSidechain, IsAPIErrorMessage bool
		Timestamp                      time.Time
		Message                        struct{ Content json.RawMessage }
		QuotaLimits                    struct {
			Status   string
			ResetsAt int64
		}
	}
	if json.Unmarshal(line, &l) != nil || l.IsSidechain {
		return f
	}
	if l.Type == "user" { // what was chosen in Claude's dialog about the limit shows as a command's output
		if output, ok := strings.CutPrefix(opening(l.Message.Content), "<local-command-stdout>"); ok {
			l.Type, l.Content = "system", output
		}
	}
	switch notice := strings.ToLower(l.Content); {
	case l.Type == "assistant" && l.IsAPIErrorMessage:
		f.At, f.ResetsAt = l.Timestamp, time.Time{} // a promise stands, and is not repeated
		if quota := l.QuotaLimits; quota.Status == "rejected" && quota.ResetsAt > 0 {
			f.ResetsAt = time.Unix(quota.ResetsAt, 0)
		}
	case l.Type == "assistant":
		return Failure{}
	case l.Type != "system":
	case strings.HasPrefix(notice, "automatic continue "): // was cancelled, stopped or turned off
		f.Continues = false
	case strings.Contains(notice, "continue automatically"), strings.Contains(notice, "continuing automatically"):
		f.Continues = true
	}
	return f
}

// limit is a failed turn that met a usage limit, or may have. It is kept apart from the outcome,
// since Claude goes on waiting through slash commands and dialogs.
type limit struct {
	Failure
	text     string
	failedAt time.Time // zero when there is none
	// readUntil is how long the transcript may have more to say of it.
	readUntil time.Time
	// inherited says that it was met before this launch, so this Claude does not wait for it.
	inherited bool
}

func (l limit) reached() bool { return !l.ResetsAt.IsZero() }

// unexplained reports whether it is too soon to call the failure an error.
func (l limit) unexplained(now time.Time) bool {
	return !l.failedAt.IsZero() && l.At.IsZero() && now.Before(l.failedAt.Add(explainWithin))
}

func (l limit) tail() string {
	switch {
	case l.inherited && l.Continues:
		return "Continues when the usage limit resets"
	case l.Continues:
		return l.text
	}
	return cmp.Or(l.text, "Usage limit reached") + " · will not continue by itself"
}

// overdueAt is when a promise to continue counts as broken.
func (l limit) overdueAt() time.Time {
	if l.failedAt.After(l.ResetsAt) {
		return l.failedAt.Add(continuesWithin)
	}
	return l.ResetsAt.Add(continuesWithin)
}

func (l limit) deadlines(now time.Time) []time.Time {
	if !l.reached() {
		return []time.Time{l.failedAt.Add(explainWithin)}
	}
	if l.inherited && !now.Before(l.ResetsAt) {
		return nil
	}
	return []time.Time{l.ResetsAt, l.overdueAt(), now.Add(clockCheck)}
}

// ResumesAt returns when a turn that a usage limit cut off is due to go on, for the next Launch. It is zero if none is.
func (m *Machine) ResumesAt() time.Time {
	if !m.limit.Continues {
		return time.Time{}
	}
	return m.limit.ResetsAt
}

// mayBeLimited notes a failure that only the transcript can explain, a moment later.
func (m *Machine) mayBeLimited(text string, now time.Time) {
	if m.thread.transcript == "" {
		return
	}
	if m.limit.failedAt.IsZero() {
		m.limit = limit{failedAt: now}
	}
	m.limit.text, m.limit.readUntil = text, now.Add(explainWithin)
}

// limitMayChange notes that the user may have cancelled Claude's wait, or asked for it.
func (m *Machine) limitMayChange(now time.Time) {
	if m.limit.reached() && !m.limit.inherited {
		m.limit.readUntil = now.Add(explainWithin)
	}
}

func (m *Machine) endLimit() {
	if !m.limit.failedAt.IsZero() {
		m.lastFailedAt = m.limit.failedAt
	}
	m.limit = limit{}
}

func (m *Machine) failureRead(f Failure) {
	if !m.limit.failedAt.IsZero() && f.At.After(m.lastFailedAt) {
		m.limit.Failure = f
	}
}

// limitNotification takes Claude's word that it will not go on by itself after all.
func (m *Machine) limitNotification(kind, message string, now time.Time) {
	switch {
	case m.thread.inTurn:
	case kind == "quota_auto_resume_stale": // the computer slept through the reset
		m.endLimit()
		m.setOutcome(status.NeedsInput, message)
	case kind != "quota_auto_resume_disabled":
	case now.Before(m.limit.ResetsAt):
		m.limit.Continues = false
	default:
		m.endLimit()
		m.setOutcome(status.Error, message)
	}
}

// reconcileLimit ends a limit that has reset, unless its turn is about to go on.
func (m *Machine) reconcileLimit(now time.Time) {
	l := m.limit
	switch {
	case !l.reached() || now.Before(l.ResetsAt):
		return
	case l.Continues && (l.inherited || now.Before(l.overdueAt())):
		return
	case l.Continues:
		m.setOutcome(status.Error, "The usage limit has reset, but Claude did not continue")
	case l.ResetsAt.After(l.At):
		m.setOutcome("", "The usage limit has reset")
	default:
		m.setOutcome(status.Error, l.text) // refused after the time that it names
	}
	m.endLimit()
}
