package keeper

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"perch/hookserver"
	"perch/sessions/status"
)

// consultWithin is how long a prompt waits for the app's opinion before it goes on without.
const consultWithin = 300 * time.Millisecond

// Adviser is asked about each prompt that the user types in the terminal. A reason
// that is not empty holds the prompt back: Claude shows it, and returns the prompt to its input box.
type Adviser func(ctx context.Context, prompt string) (reason string)

// consultation is a question to the app, or its answer.
type consultation struct {
	Serial int    `json:"serial"`
	Text   string `json:"text"`
}

// counsel puts prompts to the app that is watching, if one is.
type counsel struct {
	questions  chan consultation // taken by a watcher's writer
	answers    chan consultation
	handedBack atomic.Int64 // the length of the last prompt that was held

	asking sync.Mutex // one question at a time; guards serial
	serial int
}

func newCounsel() *counsel {
	return &counsel{questions: make(chan consultation), answers: make(chan consultation, 1)}
}

func (c *counsel) ask(prompt string) (reason string) {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.serial++
	timeout := time.After(consultWithin)
	for questions := c.questions; ; {
		select {
		case questions <- consultation{Serial: c.serial, Text: prompt}:
			questions = nil
		case answer := <-c.answers:
			if answer.Serial == c.serial { // else it came too late for its own question
				return answer.Text
			}
		case <-timeout:
			return ""
		}
	}
}

func (c *counsel) answered(answer consultation) {
	select {
	case c.answers <- answer:
	default:
	}
}

// hook lets the app stop a prompt before the status hears of it.
func (k *keeper) hook(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	usersOwn := false
	if e.Name == hookserver.UserPromptSubmit && e.Agent == "" && e.WholePrompt() && k.company.count.Get() > 0 {
		k.tracker.update(func(m *status.Machine, now time.Time) { usersOwn = m.UsersOwn(e.Prompt, now) })
	}
	if usersOwn {
		if reason := k.counsel.ask(e.Prompt); reason != "" {
			k.tracker.update((*status.Machine).HandedBack)
			k.counsel.handedBack.Store(int64(utf8.RuneCountInString(e.Prompt)))
			return hookserver.Blocked(reason)
		}
	}
	return k.tracker.hook(ctx, e)
}

// emptyBox deletes the prompt that was handed back, unless the user has touched it since.
// It does so by Backspace: the keys that clear the box at a stroke would also stop a turn.
func (k *keeper) emptyBox(ctx context.Context) error {
	const handingBack = 500 * time.Millisecond // how long Claude may take over it
	select {
	case <-time.After(handingBack):
	case <-ctx.Done():
		return ErrEnded
	}
	untouched := false
	k.tracker.update(func(m *status.Machine, now time.Time) {
		if untouched = m.HoldsOnlyHandedBack() && m.Snapshot().Obstacle() != status.DialogUp; untouched {
			m.Emptied(now)
		}
	})
	if !untouched {
		return nil
	}
	return k.input.write(bytes.Repeat([]byte{0x7f}, int(k.counsel.handedBack.Load())))
}

// EmptyBox deletes a prompt that an Adviser held back from Claude's input box, unless the user has touched it since.
func (a Address) EmptyBox(ctx context.Context) error {
	_, err := a.call(ctx, request{Op: opEmpty})
	return err
}
