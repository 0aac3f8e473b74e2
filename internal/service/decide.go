package service

import (
	"context"
	"fmt"
	"sync"

	"perch/sessions"
	"perch/sessions/agent/agents"
	"perch/sessions/decision"
	"perch/sessions/keeper"
)

// Request returns what there is to see of one of a session's held requests.
func (a *Actions) Request(ctx context.Context, id sessions.ID, request string) (decision.Request, error) {
	asked, err := a.sessions.Address(id).Asked(ctx, request)
	if err != nil {
		return decision.Request{}, err
	}
	return agents.Default().Describe(asked), nil
}

// Answer settles one request. It fails if that one has been settled, whatever has taken its place.
func (a *Actions) Answer(ctx context.Context, id sessions.ID, request string, answer decision.Answer) error {
	return a.sessions.Address(id).Answer(ctx, request, answer)
}

// Send submits a prompt of the user's if that is safe now, and otherwise queues it.
// One about another session's pull request gives ErrHeld the first time.
func (a *Actions) Send(ctx context.Context, id sessions.ID, text string) (keeper.Delivery, error) {
	if reason := a.guard(ctx, id, text, false); reason != "" {
		return keeper.Delivery{}, fmt.Errorf("%w: %s. Send it again to keep it here, or see perch held", ErrHeld, reason)
	}
	return a.deliver(ctx, id, text)
}

// Broadcast is Send for a prompt that goes to several sessions on purpose, so it is never held.
func (a *Actions) Broadcast(ctx context.Context, ids []sessions.ID, text string) []Sent {
	return a.sendToEach(ids, func(to keeper.Address) (keeper.Delivery, error) { return to.Send(ctx, text) })
}

// SendShell is Broadcast for a command to be run in the agent's shell mode.
func (a *Actions) SendShell(ctx context.Context, ids []sessions.ID, command string) []Sent {
	return a.sendToEach(ids, func(to keeper.Address) (keeper.Delivery, error) { return to.SendShell(ctx, command) })
}

func (a *Actions) sendToEach(ids []sessions.ID, send func(keeper.Address) (keeper.Delivery, error)) []Sent {
	results := make([]Sent, len(ids))
	var sending sync.WaitGroup
	for i, id := range ids {
		sending.Go(func() {
			err := a.wake(id)
			if err == nil {
				results[i].Delivery, err = send(a.sessions.Address(id))
			}
			if err != nil {
				results[i].Failure = err.Error()
			}
		})
	}
	sending.Wait()
	return results
}

// Sent is what became of a broadcast in one session. One that was blocked has both an outcome and a failure.
type Sent struct {
	keeper.Delivery
	Failure string `json:"failure,omitempty"`
}

func (a *Actions) deliver(ctx context.Context, id sessions.ID, text string) (keeper.Delivery, error) {
	if err := a.wake(id); err != nil {
		return keeper.Delivery{}, err
	}
	return a.sessions.Address(id).Send(ctx, text)
}

// SendAnyway lets a queued prompt go past the obstacle that it shows.
func (a *Actions) SendAnyway(ctx context.Context, id sessions.ID, queued string) error {
	return a.sessions.Address(id).SendAnyway(ctx, queued)
}

// CancelSend takes a prompt out of the queue.
func (a *Actions) CancelSend(ctx context.Context, id sessions.ID, queued string) error {
	return a.sessions.CancelSend(ctx, id, queued)
}
