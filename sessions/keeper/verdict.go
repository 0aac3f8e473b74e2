package keeper

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/status"
)

// promptHook is Claude's hook for a prompt of the outbox's. The user's own hooks may still block the prompt.
type promptHook struct {
	changed    string
	transcript string
	offset     int64 // the transcript's size at the time
}

// announced takes a UserPromptSubmit, and returns what the model should be told beside it.
func (o *outbox) announced(e hookserver.Event) (note string) {
	defer notify(o.wake)
	keys := o.tracker.readiness().Keys
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.queue {
		if p.attempt == nil || p.attempt.hook != nil || p.Shell || !begins(e.Prompt, p.Text, keys != p.attempt.keys) {
			continue
		}
		heard := &promptHook{transcript: e.Transcript, changed: changes(p.Text, withoutTabs(p.Text))}
		if e.WholePrompt() {
			heard.changed = changes(p.Text, e.Prompt)
		}
		if info, err := os.Stat(e.Transcript); err == nil {
			heard.offset = info.Size()
		}
		p.attempt.hook = heard
		return tabsNote(p.Text)
	}
	return ""
}

func (o *outbox) hookOf(a *attempt) *promptHook {
	o.mu.Lock()
	defer o.mu.Unlock()
	return a.hook
}

// awaitUsersHooks waits for the user's hooks to pass or block a prompt that Claude has announced.
func (o *outbox) awaitUsersHooks(ctx context.Context, p *prompt, a *attempt, heard promptHook) Delivery {
	d := Delivery{Outcome: Delivered, Changed: heard.changed}
	if heard.transcript == "" {
		return d
	}
	settled := false
	poll(ctx, func() bool {
		r := o.tracker.readiness()
		reason, known := heard.read()
		switch {
		case reason != "":
			d = Delivery{Outcome: Blocked, Reason: reason}
		case known, r.Prompts > a.prompts && !r.Unanswered:
		case !r.AtRest() || !r.Settled || r.Prompts == a.prompts:
			return false
		case r.Keys == a.keys: // else the user has stopped it
			d = Delivery{Outcome: Blocked, Reason: "Claude gave no reason"}
		}
		settled = true
		return true
	})
	if !settled {
		return Delivery{Outcome: Waiting}
	}
	return d
}

// read looks in the transcript for what came of the prompt. The reason is empty if it went to the model.
func (a *promptHook) read() (reason string, known bool) {
	file, err := os.Open(a.transcript)
	if err != nil {
		return "", false
	}
	defer file.Close()
	if _, err := file.Seek(a.offset, io.SeekStart); err != nil {
		return "", false
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil { // the rest of it is yet to be written
			return reason, known
		}
		a.offset += int64(len(line))
		if reason, blocked := blockReason(line); blocked {
			return reason, true
		}
		mark, ok := status.MarkOf(line)
		known = known || ok && mark.Open
	}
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
func (o *outbox) erase(ctx context.Context, p *prompt, a *attempt) {
	const returnedWithin = 2 * time.Second
	since, erased := time.Now(), false
	poll(ctx, func() bool {
		r, box := o.tracker.readiness(), o.screen.inputBox()
		switch {
		case r.Keys != a.keys || a.before.state != status.BoxEmpty:
			return true // some of it is the user's
		case !erased && box.state == status.BoxFilled && r.AtRest():
			since, erased = time.Now(), true
			_ = o.input.write(backspaces(withoutTabs(strings.Join(pastes(p.savedPrompt, true), ""))))
		case box.state == status.BoxEmpty && r.Settled && len(r.Obstacles) == 0:
			return true
		}
		return time.Since(since) >= returnedWithin
	})
}

// backspaces deletes text from the box. The keys that clear it at a stroke would also stop a turn.
func backspaces(text string) []byte { return bytes.Repeat([]byte{0x7f}, utf8.RuneCountInString(text)) }
