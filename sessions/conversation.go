package sessions

import (
	"fmt"

	"perch/sessions/agent"
	"perch/sessions/status"
)

// missingError is a failure to start that a Restart can fix.
type missingError struct {
	missing Missing
	error
}

func (e missingError) Unwrap() error { return e.error }

// noteFinalMode saves the permission mode of an agent that has ended cleanly.
func (m *Manager) noteFinalMode(e *entry, end status.Snapshot) {
	r, _ := m.read(e)
	if end.State != status.Exited || r.Transcript == "" || r.Blank {
		return
	}
	if mode := r.agent().FinalMode(r.Transcript, r.Args, r.Mode); mode != "" {
		m.change(func() { e.record.Mode, e.record.ModeSwitched = mode, false })
	}
}

// noteMessage finds out whether a blank conversation has had a message since, and so has a transcript to lose.
func (m *Manager) noteMessage(e *entry) {
	m.mu.Lock()
	r, env := e.record, e.env
	m.mu.Unlock()
	if !r.Blank {
		return
	}
	if path, found := r.agent().FindTranscript(env, r.Conversation, r.Transcript); found {
		m.change(func() {
			if e.record.Conversation == r.Conversation {
				e.record.Blank, e.record.Transcript = false, path
			}
		})
	}
}

// claimConversation fails if the conversation that cmd resumes is open elsewhere, as two processes would write over each other in it.
func (m *Manager) claimConversation(r record, cmd agent.Command) error {
	id, conversation := r.ID, cmd.Conversation
	if conversation == "" {
		return nil
	}
	m.mu.Lock()
	for _, other := range m.entries {
		if other.record.Conversation == conversation && other.record.ID != id && other.inConversation {
			defer m.mu.Unlock()
			return fmt.Errorf("its conversation is open in %q; close that first", other.record.name())
		}
	}
	for _, e := range m.entries {
		e.inConversation = e.inConversation || e.record.ID == id
	}
	m.mu.Unlock()
	return r.agent().CheckNotOpen(cmd.Env, conversation)
}
