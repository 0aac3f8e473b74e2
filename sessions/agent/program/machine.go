package program

import (
	"cmp"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/status"
)

// noticeEvery is the least time between two alerts for one program's notices.
const noticeEvery = 10 * time.Second

// machine goes by a program's OSC 7501 reports and its notices. With neither, the program is idle for as long as it runs.
type machine struct {
	report         status.Report
	outcome        outcome
	noticedAt      time.Time
	watched, ended bool

	// agent names the coding agent that the program is, if it is one. A prompt for it waits unless it has
	// reported since the last Enter, as Enter in a dialog would answer that.
	agent            string
	reported, worked bool
	lacks            string
	startsUntil      time.Time

	keys        int
	draft, used bool

	alerted alertKey
	alerts  int
	current status.Snapshot
}

// outcome is how the last piece of work, or the process, ended.
type outcome struct {
	state status.State // Finished, Error, Exited, or empty when there is nothing to tell
	text  string
	// notice says that the program called for attention, and completed that it reported its work done.
	notice, completed bool
	serial            int // tells one outcome from the next
}

// alertKey identifies one reason to alert the user.
type alertKey struct {
	state  status.State
	serial int
}

func newMachine(now time.Time) *machine {
	return &machine{current: status.Snapshot{State: status.Idle, Since: now}}
}

func (m *machine) Snapshot() status.Snapshot         { return m.current }
func (m *machine) Tick(now time.Time)                { m.apply(now, func() {}) }
func (m *machine) Unprompted() bool                  { return false }
func (m *machine) Unseen() string                    { return "" }
func (m *machine) Sent(now time.Time)                { m.apply(now, func() { m.used = true }) }
func (m *machine) Seen(now time.Time)                { m.apply(now, m.see) }
func (m *machine) Watch(watched bool, now time.Time) { m.apply(now, func() { m.watched = watched }) }

func (m *machine) Deadline(now time.Time) (time.Time, bool) {
	return m.startsUntil, now.Before(m.startsUntil)
}

func (m *machine) Readiness(time.Time) status.Readiness {
	reasons := m.current.WaitReasons(false)
	if m.agent != "" && !m.reported {
		reasons = append(reasons, status.MaybeDialog)
	}
	return status.Readiness{WaitReasons: reasons, Settled: true, Ended: m.ended, Keys: m.keys}
}

func (m *machine) Report(body string, now time.Time) {
	r := status.ParseReport(body)
	switch {
	case r.ID != "" && (m.agent == "" || !r.AtStartup()):
		return
	case r.State == status.ReportClear:
		r = status.Report{}
	case !r.AtRest() && r.State != status.ReportWorking && r.State != status.ReportBlocked:
		return
	}
	m.take(r, now)
}

func (m *machine) take(r status.Report, now time.Time) {
	m.apply(now, func() {
		previous := m.report
		m.report, m.reported = r, r.State != ""
		if m.reported {
			m.startsUntil = time.Time{}
		}
		switch {
		case r.State == status.ReportWorking && previous.AtRest():
			m.setOutcome("", m.outcome.text)
		case r.Failed() && m.outcome.state != status.Error:
			m.setOutcome(status.Error, cmp.Or(r.Message, "The turn failed"))
		case r.State == previous.State:
		case r.State == status.ReportDone:
			m.setOutcome(status.Finished, r.Message)
		case r.State == status.ReportIdle && m.outcome.state == "" && m.current.State.Busy():
			m.setOutcome("", r.Message)
		case r.State == status.ReportIdle:
			m.setOutcome("", m.outcome.text)
		}
	})
}

// Notice marks the session as having something new to read, unless the program reports a turn or a dialog.
func (m *machine) Notice(n status.Notice, now time.Time) {
	m.apply(now, func() {
		text, marked := plain.Join(n.Title, n.Body), m.current.Notice
		switch {
		case !marked && m.current.State != status.Idle, marked && (text == "" || text == m.outcome.text):
		case marked && now.Sub(m.noticedAt) < noticeEvery:
			m.outcome.text = text
		default:
			m.noticedAt = now
			m.setOutcome(status.Finished, text)
			m.outcome.notice, m.outcome.completed = true, false
		}
	})
}

func (m *machine) Typed(input []byte, now time.Time) {
	m.apply(now, func() {
		k := status.ReadKeys(input)
		if k.Enter {
			m.see()
		}
		if m.current.State.Waiting() { // those keys are the dialog's
			return
		}
		if k.Pressed {
			m.keys++
		}
		m.used, m.reported = m.used || k.Text, m.reported && !k.Enter
		if k.Text || k.Enter {
			m.draft = k.TextLast
		}
	})
}

// submitting says that Perch is about to press Enter on a prompt of its own, which may open a dialog as the user's can.
func (m *machine) submitting(now time.Time) {
	m.apply(now, func() { m.draft, m.reported = false, false; m.see() })
}

// leftDraft says that Perch pasted a prompt, and did not submit it.
func (m *machine) leftDraft(now time.Time) { m.apply(now, func() { m.draft = true }) }

func (m *machine) Exit(failed bool, cause string, now time.Time) {
	m.apply(now, func() {
		m.ended = true
		switch {
		case failed:
			m.setOutcome(status.Error, cause)
		case m.current.Notice: // often the last thing that a program says
			m.outcome.state = status.Exited
		default:
			m.setOutcome(status.Exited, cause)
		}
	})
}

func (m *machine) see() {
	if m.outcome.state == status.Finished && m.current.State == status.Finished {
		m.outcome.state, m.outcome.notice = "", false
	}
}

func (m *machine) setOutcome(state status.State, text string) {
	m.outcome = outcome{state: state, text: text, completed: state == status.Finished, serial: m.outcome.serial + 1}
}

func (m *machine) apply(now time.Time, event func()) {
	if m.ended {
		return
	}
	event()
	m.publish(now)
	if m.watched && m.current.State == status.Finished {
		m.see()
		m.publish(now)
	}
}

func (m *machine) publish(now time.Time) {
	state, tail := m.derive(now)
	next := status.Snapshot{
		State: state, Since: m.current.Since, Tail: plain.Line(tail, status.MaxTail), Ended: m.ended, Draft: m.draft, Used: m.used, Lacks: m.lacks,
		Completed: m.outcome.completed && !state.Busy(),
		Notice:    m.outcome.notice && (state == status.Finished || state == status.Exited),
	}
	if state.Light() != m.current.State.Light() {
		next.Since = now
	}
	next.AlertID = m.alertID(next)
	m.current = next
}

func (m *machine) derive(now time.Time) (status.State, string) {
	r, o := m.report, m.outcome
	blocked := r.State == status.ReportBlocked && !r.Failed()
	question := cmp.Or(r.Message, "Waiting for you in the terminal")
	if o.notice {
		o.text = cmp.Or(o.text, "Rang the bell")
	}
	switch {
	case m.ended:
		return o.state, o.text
	case now.Before(m.startsUntil):
		return status.Starting, ""
	case blocked && r.Kind == status.KindPermission && !r.AtStartup():
		return status.NeedsPermission, question
	case blocked:
		return status.NeedsInput, question
	case r.State == status.ReportWorking && o.state != status.Error:
		return status.Working, r.Message
	}
	return cmp.Or(o.state, status.Idle), o.text
}

func (m *machine) alertID(next status.Snapshot) int {
	key := alertKey{next.State, m.outcome.serial}
	switch {
	case next.State.Waiting() && m.current.State.Waiting():
		return m.alerts
	case next.State.Waiting():
		m.alerted = alertKey{}
	case next.Notice:
		key.state = status.Finished
	case next.State != status.Error && next.State != status.Finished:
		return 0
	}
	if key != m.alerted {
		m.alerted = key
		m.alerts++
	}
	return m.alerts
}
