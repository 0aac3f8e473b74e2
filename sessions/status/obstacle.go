package status

import (
	"slices"
	"time"
)

// settleTime is how long Claude must have been at rest, with no Enter pressed,
// before a prompt is safe: a dialog or another turn may be on its way unreported.
const settleTime = 400 * time.Millisecond

// Obstacle is why a prompt cannot be submitted just now.
type Obstacle string

// The obstacles. Unconfirmed is for a prompt that was submitted, with no sign that Claude took it.
const (
	NotUp       Obstacle = "starting"
	InTurn      Obstacle = "busy"
	DialogUp    Obstacle = "dialog"
	Draft       Obstacle = "draft"
	Behind      Obstacle = "behind"
	Unconfirmed Obstacle = "unconfirmed"
	Carried     Obstacle = "carried"
)

// String words the obstacle for the user.
func (o Obstacle) String() string {
	switch o {
	case NotUp:
		return "waits for Claude to start"
	case InTurn:
		return "waits for the turn to end"
	case DialogUp:
		return "waits for a dialog to close"
	case Draft:
		return "waits, as there may be a draft in the terminal"
	case Behind:
		return "waits for the prompt before it"
	case Carried:
		return "was waiting when the session ended"
	case Unconfirmed:
		return "was typed, but Claude did not take it"
	}
	return "is being sent"
}

// Overridable reports whether the user may send the prompt anyway.
func (o Obstacle) Overridable() bool { return o == Draft || o == Unconfirmed || o == Carried }

// Obstacle returns what stands in the way of a prompt, if anything does.
func (s Snapshot) Obstacle() Obstacle {
	switch {
	case s.State == Starting || s.Ended:
		return NotUp
	case s.State.Waiting() || s.Dialog:
		return DialogUp
	case s.State.Busy():
		return InTurn
	case s.Draft:
		return Draft
	}
	return ""
}

// Settled reports whether a session with no Obstacle has had time to show one.
// It becomes true by itself, within seconds.
func (m *Machine) Settled(now time.Time) bool {
	if !m.launch.Claude {
		return true
	}
	mayAsk := slices.ContainsFunc(m.thread.calls, func(c call) bool { return now.Sub(c.at) < reportLag })
	drawn := m.reports.live() || now.Sub(m.upAt) >= startupGrace // SessionStart comes before the input box
	rest := settleTime
	if m.agentsMask() {
		rest = transcriptLag
	}
	return drawn && !mayAsk && now.Sub(m.restingSince) >= rest && now.Sub(m.box.enteredAt) >= settleTime
}
