package keeper

import (
	"context"
	"time"

	"perch/sessions/status"
)

// holdPrompt asks the app about a prompt that the user typed. With a reason, Claude hands it back to the input box.
func (k *keeper) holdPrompt(prompt string) (reason string) {
	usersOwn := false
	k.tracker.update(func(m *status.Machine, now time.Time) { usersOwn = m.TypedByUser(prompt, now) })
	if !usersOwn {
		return ""
	}
	if reason = k.queries.ask(Question{About: AboutPrompt, Text: prompt}); reason != "" {
		k.handedBack.Store(&prompt)
		k.tracker.update((*status.Machine).PromptReturned)
	}
	return reason
}

// emptyBox deletes the prompt that was handed back, unless the user has touched it since.
func (k *keeper) emptyBox(ctx context.Context) error {
	const handingBack = 500 * time.Millisecond // how long Claude may take over it
	select {
	case <-time.After(handingBack):
	case <-ctx.Done():
		return ErrEnded
	}
	untouched := false
	k.tracker.update(func(m *status.Machine, now time.Time) {
		if untouched = m.HasOnlyReturnedPrompt() && m.Snapshot().Obstacle() != status.DialogUp; untouched {
			m.Emptied(now)
		}
	})
	if !untouched {
		return nil
	}
	return k.input.write(backspaces(*k.handedBack.Load()))
}

// EmptyBox deletes a prompt that an Adviser held back from Claude's input box, unless the user has touched it since.
func (a Address) EmptyBox(ctx context.Context) error {
	_, err := a.call(ctx, request{Op: opEmpty})
	return err
}
