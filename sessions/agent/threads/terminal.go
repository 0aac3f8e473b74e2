package threads

import (
	"cmp"
	"slices"
	"time"

	"perch/sessions/status"
)

// The methods in this file make a Machine a status.Machine.

// Snapshot implements status.Machine.
func (m *Machine) Snapshot() status.Snapshot { return m.current }

// Readiness implements status.Machine.
func (m *Machine) Readiness(now time.Time) status.Readiness {
	r := status.Readiness{Settled: true, Ended: m.ended, Keys: m.keys}
	switch {
	case m.blocked.State != "" || m.dialog || slices.ContainsFunc(m.requests, func(p pending) bool { return !p.Optional }):
		r.WaitReasons = []status.WaitReason{status.DialogUp}
	case !m.up || m.ended || m.lost != "":
		r.WaitReasons = []status.WaitReason{status.NotUp}
	case m.inTurn(now):
		r.WaitReasons = []status.WaitReason{status.InTurn}
	}
	return r
}

// Deadline implements status.Machine.
func (m *Machine) Deadline(now time.Time) (at time.Time, ok bool) {
	times := []time.Time{m.expectedUntil}
	if !m.up {
		times = append(times, m.upBy)
	}
	if m.blocked.State != "" {
		times = append(times, m.blockedFrom)
	}
	times = slices.DeleteFunc(times, func(t time.Time) bool { return !t.After(now) })
	if len(times) == 0 || m.ended {
		return time.Time{}, false
	}
	return slices.MinFunc(times, time.Time.Compare), true
}

// Tick implements status.Machine.
func (m *Machine) Tick(now time.Time) { m.change(now, func() {}) }

// Report takes only dialogs from the terminal, as some have no event.
func (m *Machine) Report(body string, now time.Time) {
	r := status.ParseReport(body)
	m.change(now, func() {
		switch {
		case r.AtStartup() && r.State == status.ReportBlocked:
			m.blocked, m.blockedFrom = r, now
		case r.ID != "" && !r.AtStartup():
		case r.State == status.ReportBlocked && m.blocked.State == "":
			m.blocked, m.blockedFrom = r, now.Add(reportLag)
		case r.State == status.ReportBlocked:
			m.blocked = r
		case r.AtRest(), r.State == status.ReportWorking, r.State == status.ReportClear:
			if m.blocked.AtStartup() {
				m.upBy = now.Add(m.launch.UpWithin)
			}
			m.blocked = status.Report{}
		}
	})
}

// Notice changes nothing, as events tell the same.
func (m *Machine) Notice(status.Notice, time.Time) {}

// WindowTitle changes nothing, likewise.
func (m *Machine) WindowTitle(string, time.Time) {}

// Typed implements status.Machine.
func (m *Machine) Typed(input []byte, now time.Time) {
	const ctrlC = "\x03" // empties the input box
	k := status.ReadKeys(input)
	m.change(now, func() {
		m.touched = m.touched || k.Pressed || k.Clicked
		if k.Enter {
			m.see()
		}
		if reasons := m.Readiness(now).WaitReasons; !k.Pressed || slices.Contains(reasons, status.DialogUp) { // those keys are the dialog's
			return
		}
		if !m.inTurn(now) {
			m.dropRequests(now, func(p pending) bool { return p.Optional })
		}
		m.keys++
		m.used = m.used || k.Text
		if k.Text || k.Enter || string(input) == ctrlC {
			m.draft = k.TextLast
		}
	})
}

// Sent implements status.Machine.
func (m *Machine) Sent(now time.Time) { m.change(now, func() { m.used = true }) }

// Watch implements status.Machine.
func (m *Machine) Watch(watched bool, now time.Time) { m.change(now, func() { m.watched = watched }) }

// Seen implements status.Machine.
func (m *Machine) Seen(now time.Time) { m.change(now, m.see) }

// Exit implements status.Machine.
func (m *Machine) Exit(failed bool, cause string, now time.Time) {
	m.change(now, func() {
		m.ended, m.requests = true, nil
		if failed {
			m.setOutcome(status.Error, cause)
		} else {
			m.setOutcome(status.Exited, cause)
		}
	})
}

// Unseen implements status.Machine.
func (m *Machine) Unseen() string {
	if m.outcome.state != status.Finished {
		return ""
	}
	return cmp.Or(oneLine(m.outcome.text), "Finished")
}

// Unprompted implements status.Machine.
func (m *Machine) Unprompted() bool { return m.firstDue }
