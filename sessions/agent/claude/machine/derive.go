package machine

import (
	"cmp"
	"time"

	"perch/sessions/status"
)

// derive reads the state and its tail off what is known.
func (m *Machine) derive(now time.Time) (status.State, string) {
	if m.ended {
		return m.outcome.state, m.outcome.text
	}
	if state, tail, ok := m.waiting(now); ok {
		return state, tail
	}
	switch {
	case m.upAt.IsZero() && now.Sub(m.launchedAt) >= startupGrace:
		return status.NeedsInput, "Claude is asking something before it starts"
	case m.upAt.IsZero():
		return status.Starting, ""
	case m.limit.reached():
		return status.Limited, m.limit.tail()
	case m.limit.unexplained(now):
		return status.Working, ""
	case m.outcome.state == status.Error, m.outcome.state == status.NeedsInput:
		return m.outcome.state, m.outcome.text
	case m.busy():
		if call, ok := m.thread.running(); ok {
			return status.ToolRunning, call.label()
		}
		return status.Working, cmp.Or(m.thread.line, m.reports.osc.Message)
	case m.outcome.state == status.Finished:
		return status.Finished, m.outcome.text
	case m.launch.Prompted && now.Sub(m.upAt) < startupGrace:
		return status.Starting, ""
	}
	return status.Idle, cmp.Or(m.outcome.text, m.thread.line)
}

func (m *Machine) waiting(now time.Time) (state status.State, tail string, ok bool) {
	reported := m.blocked()
	if reported == "" && !m.waits.unconfirmed(now, m.reports.live()) {
		return "", "", false
	}
	if w, ok := m.waits.first(); ok {
		return w.state, w.tail, true
	}
	if m.current.State.Waiting() && m.waits.settledByHook {
		return m.current.State, m.current.Tail, true // the report is about to follow
	}
	if osc := m.reports.osc; osc.State == status.ReportBlocked && osc.Kind != "" { // else all that it says is "dialog open"
		tail = osc.Message
	}
	return reported, cmp.Or(tail, m.limit.text, "Waiting for you in the terminal"), true
}

// blocked returns the waiting state that Claude reports, if any.
func (m *Machine) blocked() status.State {
	osc, file := m.reports.osc, m.reports.file
	switch {
	case osc.State == status.ReportBlocked && osc.Kind == status.KindPermission && !m.upAt.IsZero():
		return status.NeedsPermission
	case osc.State == status.ReportBlocked && osc.Kind != status.KindAuth:
		return status.NeedsInput
	case file.dialog() && m.reports.dialogBlocks:
		return status.NeedsInput
	case osc.State != "" || file.Status != fileWaiting || file.dialog():
		return ""
	case file.WaitingFor == "permission prompt":
		return status.NeedsPermission
	}
	return status.NeedsInput
}

// reportedState is what the reports say of the main thread.
type reportedState int

const (
	reportsNothing reportedState = iota
	reportsRest
	reportsBusy
	// reportsEither is "busy" while background work would explain it just as well.
	reportsEither
)

func (m *Machine) reported() reportedState {
	osc, file, work := m.reports.osc, m.reports.file.Status, m.thread.background
	switch {
	case osc.AtRest(), file == fileShell, osc.State == "" && file == fileIdle:
		return reportsRest
	case osc.State != status.ReportWorking && (osc.State != "" || file != fileBusy):
		return reportsNothing
	case work.agents, work.shells && file != fileBusy:
		return reportsEither
	}
	return reportsBusy
}

func (m *Machine) busy() bool { return m.thread.inTurn || m.reported() == reportsBusy }

// cancelled notes a sign that the user stopped the turn. It is the last resort, for when
// background work keeps the reports at "busy" and the transcript has nothing to say.
func (m *Machine) cancelled(now time.Time) {
	if m.reports.file.dialog() || m.waits.firstIsSubagents() {
		return // Esc closes that dialog and the turn goes on
	}
	m.thread.cancelledAt = now
	m.limitMayChange(now)
	if m.limit.inherited && m.current.State == status.Limited {
		m.limit.Continues = false // as Esc does to Claude's own wait
	}
	if m.outcome.state == status.Finished && m.reported() == reportsBusy && now.Sub(m.thread.heardAt) >= reportLag {
		m.setOutcome("", m.outcome.text) // another hook refused that Stop
	}
}

// reconcile ends what the hooks left open.
func (m *Machine) reconcile(now time.Time) {
	m.reconcileLimit(now)
	if m.reports.live() {
		m.waits.expireUnseen(now)
	}
	t := &m.thread
	if !t.inTurn || now.Sub(t.heardAt) < reportLag {
		return
	}
	work, atRest := m.activity.background(), m.reported() == reportsRest
	hidden := work.agents || work.shells && m.reports.file.Status == "" || !m.reports.live()
	// Esc also closes menus, and leaves no line in the transcript only if it comes before any output.
	cancelled := t.cancelledAt.After(t.heardAt) && now.Sub(t.cancelledAt) >= reportLag && (t.unanswered || !t.transcriptLive(t.cancelledAt))
	if !atRest && (m.blocked() != "" || !hidden || !cancelled && !t.closedByTranscript()) {
		return
	}
	m.endTurn(now)
	m.steps++
	if t.unanswered {
		m.box.draft = true // Claude hands such a prompt back
		m.setOutcome(m.outcome.state, cmp.Or(m.outcome.text, "Claude did not act on the last prompt"))
	}
	if !atRest {
		t.background = work
	}
}

func (m *Machine) endTurn(now time.Time) {
	m.thread.inTurn, m.thread.endedAt, m.thread.mark = false, now, Mark{}
	m.forget("")
}

// forget drops the calls and requests of one agent, or of the main thread.
func (m *Machine) forget(agent string) {
	m.thread.dropCalls(func(c call) bool { return c.agent == agent })
	m.waits.drop(func(w wait) bool { return w.agent == agent })
}
