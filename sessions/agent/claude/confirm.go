package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/agent/jsonl"
)

// promptHook is Claude's hook for a prompt that Perch sent. The user's own hooks may still block the prompt.
type promptHook struct {
	changed    string
	transcript string
	tail       jsonl.Tail // from the time of the hook
	// replaced says that the transcript was rewritten since, so that its lines may be about earlier prompts.
	replaced bool
}

// matchPrompt finds the prompt of Perch's that a UserPromptSubmit is for, if any, and returns what the model should be told beside it.
func (f *follower) matchPrompt(e hookserver.Event) (note string) {
	defer f.keeper.RecheckQueue()
	keys := f.progress().Keys
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.senders {
		if s.attempt == nil || s.attempt.hook != nil || s.Shell || !begins(e.Prompt, s.Text, keys != s.attempt.keys) {
			continue
		}
		hook := &promptHook{transcript: e.Transcript, tail: jsonl.TailFromEnd(e.Transcript), changed: s.Changes()}
		if e.WholePrompt() {
			hook.changed = changes(s.Text, e.Prompt)
		}
		s.attempt.hook = hook
		return tabsNote(s.Text)
	}
	return ""
}

func (s *sender) hookOf(a *attempt) *promptHook {
	s.mu.Lock()
	defer s.mu.Unlock()
	return a.hook
}

// awaitUsersHooks waits for the user's hooks to pass or block a prompt that Claude has announced.
func (s *sender) awaitUsersHooks(ctx context.Context, a *attempt, hook promptHook) agent.Delivery {
	d := agent.Delivery{Outcome: agent.Delivered, Changed: hook.changed}
	if hook.transcript == "" {
		return d
	}
	settled := false
	poll(ctx, func() bool {
		r := s.progress()
		reason, known := hook.read()
		switch {
		case reason != "":
			d = agent.Delivery{Outcome: agent.Blocked, Reason: reason}
		case known, r.Prompts > a.prompts && !r.Unanswered:
		case !r.AtRest() || !r.Settled || r.Prompts == a.prompts:
			return false
		case r.Keys == a.keys: // else the user has stopped it
			d = agent.Delivery{Outcome: agent.Blocked, Reason: "Claude gave no reason"}
		}
		settled = true
		return true
	})
	if !settled {
		return agent.Delivery{Outcome: agent.Waiting}
	}
	return d
}

// read looks in the transcript for what came of the prompt. The reason is empty if it went to the model.
func (h *promptHook) read() (reason string, known bool) {
	_ = h.tail.Read(h.transcript, transcript.Blocks(), func() { h.replaced = true }, func(line []byte) { // without it, the status tells
		if h.replaced || reason != "" {
			return
		}
		var blocked bool
		reason, blocked = blockReason(line)
		mark, ok := machine.MarkOf(line)
		known = known || blocked || ok && mark.Open
	})
	return reason, known
}

// blockReason reads the line of a transcript by which Claude notes that a hook has stopped a prompt.
func blockReason(line []byte) (reason string, blocked bool) {
	var l struct {
		Type, Content       string
		PreventContinuation bool
	}
	if json.Unmarshal(line, &l) != nil || l.Type != "system" || !l.PreventContinuation {
		return "", false
	}
	reason, _, _ = strings.Cut(l.Content, "\n\nOriginal prompt:")
	if _, after, found := strings.Cut(reason, "by hook:"); found {
		reason = strings.TrimSpace(after)
	}
	if _, after, found := strings.Cut(reason, "]: "); found && strings.HasPrefix(reason, "[") { // the hook's command
		reason = after
	}
	return cmp.Or(plain.Line(reason, 300), "the hook gave no reason"), true
}

// erase deletes a blocked prompt that Claude has returned to the box, where it would hold up the next.
func (s *sender) erase(ctx context.Context, a *attempt) {
	const returnedWithin = 2 * time.Second
	since, erased := time.Now(), false
	poll(ctx, func() bool {
		r, box := s.progress(), s.inputBox()
		switch {
		case r.Keys != a.keys || a.before.state != machine.BoxEmpty:
			return true // some of it is the user's
		case !erased && box.state == machine.BoxFilled && r.AtRest():
			since, erased = time.Now(), true
			_ = s.keeper.Write(backspaces(withoutTabs(strings.Join(pastes(s.Prompt), ""))))
		case box.state == machine.BoxEmpty && r.Settled && len(r.WaitReasons) == 0:
			return true
		}
		return time.Since(since) >= returnedWithin
	})
}

// backspaces deletes text from the box. The keys that clear it at a stroke would also stop a turn.
func backspaces(text string) []byte { return bytes.Repeat([]byte{0x7f}, utf8.RuneCountInString(text)) }
