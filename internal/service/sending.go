package service

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/agent"
)

// Sending delivers the user's prompts, and holds one that seems meant for another session.
type Sending struct {
	state    *State
	manager  *sessions.Manager
	sessions *Sessions
	owners   *pullowner.Store
	settings latest.Reader[settings.Settings]
	accounts *Accounts
	remote   Remote

	continuing keylock.Map // by session
}

// Message is a prompt for one session.
type Message struct {
	Session sessions.ID `json:"session"`
	Text    string      `json:"text"`
}

// Send submits a prompt if that is safe now, and otherwise queues it. A prompt about another
// session's pull request gives ErrHeld the first time, and a blocked one keeper.ErrBlocked.
func (svc *Sending) Send(ctx context.Context, m Message) (agent.Delivery, error) {
	if reason := svc.hold(ctx, m, false); reason != "" {
		return agent.Delivery{}, fmt.Errorf("%w: %s. Send it again to keep it here, or see perch held", ErrHeld, reason)
	}
	return svc.deliver(ctx, m, false)
}

// Broadcast is a prompt for several sessions.
type Broadcast struct {
	Sessions []sessions.ID `json:"sessions"`
	Text     string        `json:"text"`
}

// Sent is what became of a broadcast in one session. One that was blocked has both an outcome and a failure.
type Sent struct {
	agent.Delivery
	Failure string `json:"failure,omitempty"`
}

// Broadcast is Send for a prompt that goes to several sessions on purpose, so it is never held.
func (svc *Sending) Broadcast(ctx context.Context, b Broadcast) ([]Sent, error) {
	return svc.deliverToEach(ctx, b, false), nil
}

// SendShell is Broadcast for a command to be run in the agent's shell mode.
func (svc *Sending) SendShell(ctx context.Context, b Broadcast) ([]Sent, error) {
	return svc.deliverToEach(ctx, b, true), nil
}

func (svc *Sending) deliverToEach(ctx context.Context, b Broadcast, shell bool) []Sent {
	results := make([]Sent, len(b.Sessions))
	var sending sync.WaitGroup
	for i, id := range b.Sessions {
		sending.Go(func() {
			delivery, err := svc.deliver(ctx, Message{id, b.Text}, shell)
			results[i].Delivery = delivery
			if err != nil {
				results[i].Failure = err.Error()
			}
		})
	}
	sending.Wait()
	return results
}

func (svc *Sending) deliver(ctx context.Context, m Message, shell bool) (agent.Delivery, error) {
	if isRemote(m.Session) {
		return svc.remote.Deliver(ctx, m, shell)
	}
	if err := svc.sessions.wake(m.Session); err != nil {
		return agent.Delivery{}, err
	}
	s, _ := svc.state.Session(m.Session) // if it was closed meanwhile, the send says so
	switch {
	case s.Preparing && shell:
		return agent.Delivery{}, errors.New("its agent has not started, as its worktree is not ready")
	case shell:
		return svc.manager.Address(m.Session).SendShell(ctx, m.Text)
	case s.Preparing:
		if queued, err := svc.manager.QueuePrompt(s.ID, m.Text); !errors.Is(err, sessions.ErrNotPreparing) {
			return queued, err
		}
	}
	return svc.manager.Address(m.Session).Send(ctx, m.Text)
}

// SendAnyway submits a queued prompt despite what it waits for.
func (svc *Sending) SendAnyway(ctx context.Context, queued Item) error {
	return svc.manager.Address(queued.Session).SendAnyway(ctx, queued.ID)
}

// Cancel takes a prompt out of the queue.
func (svc *Sending) Cancel(ctx context.Context, queued Item) error {
	return svc.manager.CancelSend(ctx, queued.Session, queued.ID)
}
