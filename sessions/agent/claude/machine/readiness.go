package machine

import (
	"slices"
	"time"

	"perch/sessions/status"
)

// settleTime is how long Claude must have been at rest, with no Enter pressed,
// before a prompt is safe: a dialog or another turn may be on its way unreported.
const settleTime = 400 * time.Millisecond

// Readiness implements status.Machine.
func (m *Machine) Readiness(now time.Time) status.Readiness {
	s := m.current
	if s.State == status.Starting && !m.upAt.IsZero() {
		s.State = status.Idle // it shows as starting only because its first prompt is due
	}
	return status.Readiness{
		WaitReasons: s.WaitReasons(m.box.found && m.box.shown == BoxHidden), Settled: m.Settled(now), Ended: m.ended,
		Keys: m.box.keys, Prompts: m.box.prompts, ResumesAt: m.ResumesAt(), NeedsPrompt: s.NeedsPrompt,
	}
}

// Progress is what tells the sender of a prompt how far Claude has got with it.
type Progress struct {
	status.Readiness
	// Hooked says that the hooks of a turn have been seen to arrive, and Unanswered that nothing has come of the last prompt.
	Hooked, Unanswered bool
}

// Progress returns it as of now.
func (m *Machine) Progress(now time.Time) Progress {
	return Progress{m.Readiness(now), m.thread.hooked, m.thread.unanswered}
}

// Settled reports whether a session with no Obstacle has had time to show one.
// It becomes true by itself, within seconds.
func (m *Machine) Settled(now time.Time) bool {
	mayAsk := slices.ContainsFunc(m.thread.calls, func(c call) bool { return now.Sub(c.at) < reportLag })
	drawn := m.box.found || now.Sub(m.upAt) >= startupGrace // SessionStart comes before the input box
	rest := settleTime
	if m.agentsHideTurn() {
		rest = transcriptLag
	}
	return drawn && !mayAsk && now.Sub(m.restingSince) >= rest && now.Sub(m.box.enteredAt) >= settleTime
}
