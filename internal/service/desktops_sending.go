package service

import (
	"context"
	"errors"
	"slices"

	"perch/sessions/agent"
)

// maxAttempts is far more than can be made while a desktop waits to hear of one.
const maxAttempts = 1000

// Attempt is a prompt from a desktop, which may lose its link before it hears what became of it.
type Attempt struct {
	// ID is random, and Instance is that of the Host to which it was first sent.
	ID       string `json:"id"`
	Instance string `json:"instance"`
	Message
	Shell bool `json:"shell,omitempty"`
}

// attempt is the outcome of one, once done is closed.
type attempt struct {
	id       string
	done     chan struct{}
	delivery agent.Delivery
	err      error
}

// Send delivers a prompt, which the desktop has guarded already, unless its Outcome is settled. A lost link does not stop it half-way.
func (d *Desktops) Send(ctx context.Context, a Attempt) (agent.Delivery, error) {
	return d.settle(a.ID, func() (agent.Delivery, error) {
		return d.sending.deliver(context.WithoutCancel(ctx), a.Message, a.Shell)
	})
}

// Outcome returns what Send did with a prompt. One that has not arrived will be refused if it still does.
func (d *Desktops) Outcome(_ context.Context, a Attempt) (agent.Delivery, error) {
	return d.settle(a.ID, func() (agent.Delivery, error) {
		if a.Instance != d.instance {
			return agent.Delivery{}, errors.New("the machine's Perch restarted as the prompt was sent; look at the session before you send it again")
		}
		return agent.Delivery{}, errors.New("the link was lost, and the prompt did not arrive")
	})
}

// settle returns the outcome of an attempt, which the first to ask decides.
func (d *Desktops) settle(id string, decide func() (agent.Delivery, error)) (agent.Delivery, error) {
	d.mu.Lock()
	if i := slices.IndexFunc(d.attempts, func(a *attempt) bool { return a.id == id }); i >= 0 {
		known := d.attempts[i]
		d.mu.Unlock()
		<-known.done
		return known.delivery, known.err
	}
	a := &attempt{id: id, done: make(chan struct{})}
	d.attempts = append(d.attempts[max(0, len(d.attempts)-maxAttempts):], a)
	d.mu.Unlock()
	defer close(a.done)
	a.delivery, a.err = decide()
	return a.delivery, a.err
}
