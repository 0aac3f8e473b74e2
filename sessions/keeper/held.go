package keeper

import (
	"context"
	"errors"
	"time"

	"perch/hookserver"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// held is a permission request whose hook has not been replied to. Claude shows
// its own dialog meanwhile, and the first answer wins.
type held struct {
	asked decision.Asked
	reply chan *hookserver.Reply // takes one, or closes to leave it to the dialog
}

var errNotHeld = errors.New("that request is settled already, or can be settled only in the terminal")

func (t *tracker) hook(ctx context.Context, e hookserver.Event) *hookserver.Reply {
	var id string
	reply := make(chan *hookserver.Reply, 1)
	t.update(func(m *status.Machine, now time.Time) {
		t.note(factsIn(e, now))
		if id = m.Hook(e, now); id != "" {
			t.held[id] = held{asked: decision.Asked{Tool: e.Tool, Input: e.Input, Suggestions: e.Suggestions, Dir: t.dir}, reply: reply}
		}
	})
	if id == "" {
		return nil
	}
	select {
	case d := <-reply:
		return d
	case <-ctx.Done():
		t.update(func(m *status.Machine, now time.Time) { m.HungUp(id, now) })
		return nil
	}
}

// release lets go of the requests that were settled elsewhere. The caller holds t.mu.
func (t *tracker) release() {
	for id, h := range t.held {
		if !t.machine.CanAnswer(id) {
			close(h.reply)
			delete(t.held, id)
		}
	}
}

func (t *tracker) asked(id string) (decision.Asked, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h, ok := t.held[id]
	if !ok {
		return decision.Asked{}, errNotHeld
	}
	return h.asked, nil
}

func (t *tracker) answer(id string, answer decision.Answer) error {
	err := errNotHeld
	t.update(func(m *status.Machine, now time.Time) {
		h, ok := t.held[id]
		if !ok {
			return
		}
		var d hookserver.Decision
		if d, err = h.asked.Decide(answer); err == nil {
			h.reply <- hookserver.Decided(d)
			m.Answered(id, now)
		}
	})
	return err
}
