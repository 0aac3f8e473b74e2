package machine

import (
	"bytes"
	"strings"
	"time"

	"perch/sessions/status"
)

// inputBox is what can be told of Claude's input box. Any key that may have put text there
// counts as having done so, until the screen has had time to show otherwise.
type inputBox struct {
	draft      bool
	shown      BoxState
	found      bool      // on the screen, at any time in this launch
	filledAt   time.Time // when it was last seen to have text
	keys       int       // that the user has pressed outside Claude's own dialogs
	used       bool
	enteredAt  time.Time // of the last Enter
	byUser     bool      // rather than by Perch
	editedAt   time.Time
	returnedAt time.Time
	// chosen says that Enter was pressed in the user's open dialog. Some, like /rewind, then fill the box.
	chosen    bool
	prompts   int
	shell     bool // the draft began with !
	stashed   bool // by Ctrl+S
	escapedAt time.Time
	// viewing says that Ctrl+O has put the transcript in place of the box.
	viewing bool
	// inSubagentBox says that Down may have left the box for a subagent's, which looks the same.
	inSubagentBox bool
}

// taken notes a sign that Claude has acted on an Enter, which empties the box.
func (b *inputBox) taken(now time.Time) {
	if now.Sub(b.enteredAt) < typingWindow && !b.editedAt.After(b.enteredAt) {
		b.draft, b.viewing, b.inSubagentBox = b.stashed, false, false
		if b.stashed {
			b.stashed, b.editedAt = false, now.Add(1) // Claude puts it back now
		}
	}
}

func (b *inputBox) dialog(open bool, now time.Time) {
	if open {
		b.taken(now)
	} else if b.chosen {
		b.draft, b.editedAt = true, now
	}
	b.chosen = false
}

// Typed takes what the user typed. It tells the user's doing from Claude's
// where the reports cannot, and whether there may be a draft.
func (m *Machine) Typed(input []byte, now time.Time) {
	m.apply(now, func() {
		k := status.ReadKeys(input)
		if k.Pressed && !m.current.State.Waiting() {
			m.box.keys++
		}
		const shiftTab = "\x1b[Z" // changes the permission mode, with no hook to tell
		m.modeSwitched = m.modeSwitched || bytes.Contains(input, []byte(shiftTab))
		if m.command(string(input), now) {
			return
		}
		if k.Enter {
			m.see()
		}
		if m.current.State.Waiting() { // those keys are the dialog's
			return
		}
		if k.Enter {
			m.box.enteredAt, m.box.byUser = now, true
		}
		if m.current.Dialog {
			m.box.chosen = m.box.chosen || k.Enter
			return
		}
		if k.Text && !m.box.draft {
			m.box.shell = bytes.HasPrefix(bytes.TrimPrefix(input, []byte(status.PasteStart)), []byte("!"))
		}
		if k.Text {
			m.box.draft, m.box.used, m.box.editedAt = true, true, now
		}
		if k.Enter && k.TextLast {
			m.box.editedAt = now.Add(1)
		}
	})
}

// command takes a key that does something to Claude's input box other than add to it, and reports whether it was one.
func (m *Machine) command(key string, now time.Time) bool {
	const esc, ctrlC, ctrlO, ctrlS, doublePress = "\x1b", "\x03", "\x0f", "\x13", time.Second
	b, free := &m.box, m.current.WaitReason() != status.DialogUp
	switch {
	case key == ctrlO || b.viewing && (key == esc || key == ctrlC || key == "q"):
		b.viewing, b.editedAt = !b.viewing, now
	case key == ctrlS && free:
		// In an empty box it brings the stash back.
		b.stashed, b.draft, b.editedAt = b.shown != BoxEmpty || b.draft && !b.stashed, true, now
	case key == ctrlC && m.current.WaitReason() == status.Draft:
		// At rest it empties the box, unless it copies a selection. So the screen decides, if it can.
		b.draft, b.inSubagentBox = b.found, false
	case key == esc || key == ctrlC:
		// A second Esc opens the list for rewinding. With no hooks, any may have had a prompt handed back.
		rewinding := key == esc && free && !m.current.State.Busy() && now.Sub(b.escapedAt) < doublePress
		b.escapedAt = now
		if rewinding || m.current.State.Busy() && !m.thread.hooked {
			b.draft, b.editedAt = true, now
		}
		m.cancelled(now)
	case (key == "\x1b[B" || key == "\x1bOB") && free && len(m.activity.items) > m.activity.count(status.Task):
		b.draft, b.inSubagentBox, b.editedAt = true, true, now
	default:
		return false
	}
	return true
}

// TypedByUser reports whether a prompt that Claude announces now is one that the user has just typed,
// rather than one of Perch's, a scheduled one or a note of Claude's to itself.
func (m *Machine) TypedByUser(prompt string, now time.Time) bool {
	return m.box.byUser && now.Sub(m.box.enteredAt) < typingWindow && !strings.HasPrefix(prompt, taskNotification)
}

// PromptReturned says that Perch blocked the user's prompt, which Claude returns to the box.
func (m *Machine) PromptReturned(now time.Time) {
	m.apply(now, func() { m.box.draft, m.box.editedAt, m.box.returnedAt = true, now, now })
}

// HasOnlyReturnedPrompt reports whether the box has that prompt in it, untouched.
func (m *Machine) HasOnlyReturnedPrompt() bool {
	return m.box.draft && m.box.editedAt.Equal(m.box.returnedAt)
}

// Emptied says that Perch has emptied the box.
func (m *Machine) Emptied(now time.Time) { m.apply(now, func() { m.box.draft = false }) }

// Submitted says that Perch pressed Enter on a prompt of its own.
func (m *Machine) Submitted(now time.Time) {
	m.apply(now, func() {
		m.box.enteredAt, m.box.byUser, m.box.draft = now, false, false
		m.see()
	})
}

// Sent says that the user has sent the session a prompt from outside its terminal.
func (m *Machine) Sent(now time.Time) { m.apply(now, func() { m.box.used = true }) }

// Unprompted reports whether Claude has yet to get to the prompt that it was launched with.
func (m *Machine) Unprompted() bool { return m.launch.Prompted }

// LeftInBox says that a prompt of Perch's was pasted but not taken.
func (m *Machine) LeftInBox(now time.Time) {
	m.apply(now, func() { m.box.draft, m.box.editedAt = true, now })
}
