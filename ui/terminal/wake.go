package terminal

import (
	"context"

	"perch/internal/api"
	"perch/sessions"
	"perch/sessions/status"
)

// waking is a pane's state from its session's sleep until its agent is ready again.
type waking struct {
	// starting says that the last screen stays, as the new process has yet to draw its own.
	starting bool
	// keys were typed meanwhile. They wait for the agent's prompt, as a start-up dialog must not get them.
	keys []byte
}

// holdInput keeps what is typed to a session that sleeps or is waking, and reports whether it did.
func (p *pane) holdInput(data []byte) bool {
	asleep := p.session.Status.State == status.Asleep
	if !asleep && !p.waking.starting {
		return false
	}
	if asleep && len(p.waking.keys) == 0 {
		p.wake()
	}
	p.waking.keys = append(p.waking.keys, data...)
	return true
}

func (p *pane) wake() {
	p.attempt("wake it", func(ctx context.Context, id sessions.ID) error { return api.Wake.Call(ctx, p.host.Machine, id) })
}

// followProcess attaches the pane to the session's new process, if it has one, or over its machine's new link.
func (p *pane) followProcess(was sessions.Session) {
	s, wasStarting := p.session, p.waking.starting
	p.waking.starting = s.Status.State == status.Starting && !s.Preparing && (wasStarting || was.Status.State == status.Asleep)
	restarted := s.PID != 0 && (s.PID != was.PID || wasStarting)
	cameAndWent := (was.PID == 0 || wasStarting) && s.Status.Ended && !s.Status.Since.Equal(was.Status.Since)
	relinked := s.Connection != was.Connection
	if relinked {
		p.waking.keys = nil // keys are never replayed over another link
	}
	if was.ID != "" && !p.waking.starting && s.Status.State != status.Unreachable && (restarted || cameAndWent || relinked) {
		p.attach()
	}
	if len(p.waking.keys) > 0 && s.Status.State.AtRest() && p.grid.program != nil {
		p.grid.send(p.waking.keys)
		p.waking.keys = nil
	}
}
