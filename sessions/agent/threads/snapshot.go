package threads

import (
	"cmp"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/status"
)

// alertKey identifies one reason to alert the user.
type alertKey struct {
	light   status.State
	serial  int
	request string
}

func oneLine(text string) string { return plain.Line(text, status.MaxTail) }

func (m *Machine) inTurn(now time.Time) bool {
	return m.thread(m.shown).busy() || now.Before(m.expectedUntil)
}

func (m *Machine) publish(now time.Time) {
	t, open := m.thread(m.shown), m.openRequests(now)
	state, tail := m.derive(open, now)
	next := status.Snapshot{
		State: state, Since: m.current.Since, Tail: oneLine(tail), Completed: m.outcome.completed && !state.Busy(), Ended: m.ended,
		Dialog: m.dialog && !m.ended, Draft: m.draft, Used: m.used, Steps: m.steps, PlanLimits: m.limits,
		Conversation: m.shown, Left: m.left, Transcript: m.transcript, Title: oneLine(t.title), Model: oneLine(t.model), ContextWindow: t.window,
		PermissionMode: oneLine(t.mode), Turn: status.Turn{Prompt: t.prompt},
	}
	switch {
	case m.up:
		next.Hooks = status.HooksArrive
	case !now.Before(m.upBy):
		next.Lacks = m.launch.Unheard
	}
	if t.completed && !m.inTurn(now) {
		next.Turn.Message = t.said
	}
	for _, p := range open {
		next.Requests = append(next.Requests, status.Request{ID: p.id, Tool: oneLine(p.Tool), Summary: oneLine(p.Summary), Answerable: p.Reply != nil})
	}
	if !m.ended && m.lost == "" {
		for _, id := range m.background() {
			other := m.threads[id]
			next.Activity = append(next.Activity, status.Item{Kind: status.Subagent, ID: id, Title: oneLine(cmp.Or(other.title, other.prompt, "Subagent")), Since: other.since})
		}
		for _, running := range m.leftOver {
			next.Activity = append(next.Activity, status.Item{Kind: status.Shell, ID: running.id, Title: oneLine(running.summary), Since: running.since})
		}
	}
	if state.Light() != m.current.State.Light() {
		next.Since = now
	}
	next.AlertID = m.alertID(next)
	m.current = next
}

func (m *Machine) openRequests(now time.Time) (open []pending) {
	for _, p := range m.requests {
		if !p.Optional || p.thread == m.shown && !m.inTurn(now) {
			open = append(open, p)
		}
	}
	return open
}

func (m *Machine) derive(open []pending, now time.Time) (status.State, string) {
	const inTerminal = "Waiting for you in the terminal"
	t, blocked := m.thread(m.shown), m.blocked.State != "" && !now.Before(m.blockedFrom)
	switch {
	case m.ended:
		return m.outcome.state, m.outcome.text
	case m.lost != "":
		return status.Error, m.lost
	case len(open) > 0 && len(open[0].Questions) > 0:
		return status.NeedsInput, open[0].Summary
	case len(open) > 0:
		return status.NeedsPermission, open[0].Tool + ": " + open[0].Summary
	case blocked && m.blocked.Kind == status.KindPermission && !m.blocked.AtStartup():
		return status.NeedsPermission, inTerminal
	case blocked, m.unasked:
		return status.NeedsInput, inTerminal
	case !m.up && now.Before(m.upBy):
		return status.Starting, ""
	case !m.up && m.launch.Unheard == "":
		return status.NeedsInput, inTerminal
	case !m.up:
		return status.Idle, ""
	case len(t.tools) > 0:
		return status.ToolRunning, t.tools[len(t.tools)-1].summary
	case t.busy() && t.retrying != "":
		return status.Working, "Trying again: " + t.retrying
	case t.busy():
		return status.Working, cmp.Or(t.said, t.prompt)
	case m.inTurn(now), m.firstDue && !m.dialog:
		return status.Working, ""
	}
	return cmp.Or(m.outcome.state, status.Idle), m.outcome.text
}

func (m *Machine) alertID(next status.Snapshot) int {
	key := alertKey{light: next.State.Light(), serial: m.outcome.serial}
	switch wasWaiting := m.current.State.Waiting(); {
	case next.State.Waiting() && len(next.Requests) > 0:
		key.serial, key.request = 0, next.Requests[0].ID
	case next.State.Waiting() && wasWaiting:
		return m.alerts
	case next.State.Waiting():
		m.alerted = alertKey{}
	case next.State == status.Error:
	case next.State != status.Finished, m.outcome.inherited, next.Count(status.Subagent) > 0: // one alert, when the whole job is done
		return 0
	}
	if key != m.alerted {
		m.alerted = key
		m.alerts++
	}
	return m.alerts
}
