package sessions

import (
	"cmp"
	"fmt"

	"perch/sessions/launch"
	"perch/sessions/status"
)

// missingError is a failure to start that a Restart can mend.
type missingError struct {
	missing Missing
	error
}

// resume returns the arguments and environment that carry on with r's conversation.
func (r record) resume(args launch.Args, env launch.Env) (launch.Args, launch.Env, error) {
	if r.Conversation == "" {
		return args.Keeping(r.choices(args, "")), env, nil
	}
	if path, found := env.FindTranscript(r.Conversation, r.Transcript); found {
		return args.Keeping(r.choices(args, path)).Resuming(r.Conversation), env.Reaching(path), nil
	}
	// A record from before Blank has no Transcript either, and tells only whether it was ever used.
	if r.Blank || r.Transcript == "" && !r.Used && r.Title == "" {
		return args.Afresh().Keeping(r.choices(args, "")), env, nil
	}
	return args, env, missingError{MissingConversation, fmt.Errorf(
		"its conversation's transcript is missing. Put it back, or begin a new one with perch restart %s --fresh. It was %s",
		r.ID, cmp.Or(r.Transcript, r.Conversation+".jsonl"))}
}

// choices are the last that the user made. Where the mode cannot be known it is the least, never one with more permission.
func (r record) choices(args launch.Args, transcript string) launch.Choices {
	last := launch.ReadChoices(transcript)
	if !args.Permits(last.Mode) {
		last.Mode = ""
	}
	last.Mode, last.Effort = cmp.Or(r.Mode, last.Mode), r.Effort
	if r.ModeSwitched {
		last.Mode = launch.LeastMode
	}
	return last
}

// noteFinalMode takes the mode from a Claude that has ended cleanly. It tells of a switch only then, in its transcript.
func (m *Manager) noteFinalMode(e *entry, end status.Snapshot) {
	r, _ := m.read(e)
	if end.State != status.Exited || r.Transcript == "" || r.Blank {
		return
	}
	mode := launch.ReadChoices(r.Transcript).Mode
	if mode != "" && (mode == r.Mode || launch.ParseArgs(r.Args).Permits(mode)) {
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
	if path, found := env.FindTranscript(r.Conversation, r.Transcript); found {
		m.change(func() {
			if e.record.Conversation == r.Conversation {
				e.record.Blank, e.record.Transcript = false, path
			}
		})
	}
}

// claimConversation fails if the conversation that a session is to resume is live elsewhere, as two Claudes would write over each other in it.
func (m *Manager) claimConversation(id ID, conversation string, env launch.Env) error {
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
	if pid, live := env.Holder(conversation); live {
		return fmt.Errorf("its conversation is open in another Claude Code, process %d; end that first", pid)
	}
	return nil
}
