package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"perch/internal/vt"
	"perch/sessions/agent"
	"perch/sessions/decision"
)

// Screen returns the screen as text. For a session that has ended it is the last one.
func (a Address) Screen(ctx context.Context, scrollback bool) (string, error) {
	l, _, err := a.open(ctx, request{Op: opScreen, Scrollback: scrollback})
	if errors.Is(err, ErrEnded) {
		record := a.lastExit()
		terminal := vt.New(vt.Options{Cols: record.Size.Cols, Rows: record.Size.Rows, Scrollback: vt.MaxScrollback})
		_, _ = terminal.Write(record.Screen)
		return terminal.Text(scrollback), nil
	}
	if err != nil {
		return "", err
	}
	defer l.Close()
	var text strings.Builder
	for {
		switch kind, payload, err := l.read(); {
		case errors.Is(err, io.EOF):
			return text.String(), nil
		case err != nil:
			return "", err
		case kind == frameData:
			text.Write(payload)
		}
	}
}

// ExitStatus returns that of a program that has ended, or zero if it is not known.
func (a Address) ExitStatus() int { return a.lastExit().Code }

// lastExit are blank for a session that never started, or whose keeper died.
func (a Address) lastExit() exitRecord {
	record, err := a.readExit()
	if err != nil {
		return exitRecord{Size: DefaultSize()}
	}
	return record
}

// Type writes input to the terminal as it is.
func (a Address) Type(ctx context.Context, input []byte) error {
	if len(input) > MaxInput {
		return fmt.Errorf("the input is over the limit of %d MB", MaxInput>>20)
	}
	_, err := a.call(ctx, request{Op: opType, Input: input})
	return err
}

// Seen tells the keeper that the user has looked at the session.
func (a Address) Seen(ctx context.Context) error {
	_, err := a.call(ctx, request{Op: opSeen})
	return err
}

// Asked returns a held request, whole.
func (a Address) Asked(ctx context.Context, id string) (decision.Asked, error) {
	answer, err := a.call(ctx, request{Op: opAsked, ID: id})
	return answer.Asked, err
}

// Answer settles the held request with that id, and no other.
func (a Address) Answer(ctx context.Context, id string, answer decision.Answer) error {
	_, err := a.call(ctx, request{Op: opAnswer, ID: id, Answer: answer})
	return err
}

// CheckPrompt says why text cannot be sent, if it cannot.
func CheckPrompt(text string) error {
	if len(text) > MaxPrompt {
		return fmt.Errorf("the prompt is over the limit of %d MB", MaxPrompt>>20)
	}
	return nil
}

// ErrBlocked says that one of the user's hooks has refused a prompt.
var ErrBlocked = errors.New("a hook blocked the prompt")

// Send submits a prompt, or saves it in the queue if that is not safe now. A Blocked outcome comes with ErrBlocked.
func (a Address) Send(ctx context.Context, text string) (agent.Delivery, error) {
	if agent.LooksLikeShell(text) {
		return a.send(ctx, opSendText, text)
	}
	return a.send(ctx, opSend, text)
}

// SendShell is Send for a command to be run in the agent's shell mode.
func (a Address) SendShell(ctx context.Context, command string) (agent.Delivery, error) {
	return a.send(ctx, opShell, command)
}

func (a Address) send(ctx context.Context, how op, text string) (agent.Delivery, error) {
	if err := CheckPrompt(text); err != nil {
		return agent.Delivery{}, err
	}
	answer, err := a.call(ctx, request{Op: how, Input: []byte(text)})
	if answer.Delivery.Outcome == agent.Blocked {
		err = fmt.Errorf("%w: %s", ErrBlocked, answer.Delivery.Reason)
	}
	return answer.Delivery, err
}

// SendAnyway lets a queued prompt past an obstacle that is overridable.
func (a Address) SendAnyway(ctx context.Context, id string) error {
	_, err := a.call(ctx, request{Op: opAnyway, ID: id})
	return err
}

// CancelSend takes a prompt out of the queue, also of a session that has ended.
func (a Address) CancelSend(ctx context.Context, id string) error {
	_, err := a.call(ctx, request{Op: opCancel, ID: id})
	if errors.Is(err, ErrEnded) {
		return a.cancelSaved(id)
	}
	return err
}

// EmptyBox deletes a prompt that an Responder held back from the agent's input box, unless the user has touched it since.
func (a Address) EmptyBox(ctx context.Context) error {
	_, err := a.call(ctx, request{Op: opEmpty})
	return err
}
