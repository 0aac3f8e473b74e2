package keeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"perch/sessions/agent"
	"perch/sessions/status"
)

const (
	// MaxPrompt is the most that one sent prompt may hold.
	MaxPrompt = 1 << 20
	maxQueued = 100
	// answerWithin is how long a sender waits before it hears that its prompt is still on its way.
	answerWithin = 15 * time.Second
)

// Queued is a prompt that waits to be submitted.
type Queued struct {
	ID         string            `json:"id"`
	Text       string            `json:"text"` // shortened
	WaitReason status.WaitReason `json:"obstacle,omitempty"`
	// Reason is that of the hook which blocked it.
	Reason string `json:"reason,omitempty"`
}

// Why words what the prompt waits for.
func (q Queued) Why() string {
	if q.Reason != "" {
		return q.WaitReason.String() + " (" + q.Reason + ")"
	}
	return q.WaitReason.String()
}

var errNotQueued = errors.New("that prompt is no longer waiting")

// outbox submits prompts in order, and only when that is safe. A prompt is on disk from
// before its sender hears of it until the agent has it.
type outbox struct {
	address  Address
	tracker  *tracker
	follower agent.Follower
	hasShell bool
	env      []string // for its secrets
	wake     chan struct{}
	stopped  chan struct{} // closed when run has returned

	mu        sync.Mutex // guards the fields below, and those of each prompt
	queue     []*prompt  // blocked ones last
	serial    int
	resumesAt time.Time
	continued time.Time // the last reset after which the session was told to continue
}

type prompt struct {
	savedPrompt
	// needsUser is an obstacle that only the user can lift, and obstacle the one that shows.
	needsUser, waitReason status.WaitReason
	overridden            []status.WaitReason
	sender                agent.Sender
	reply                 chan agent.Delivery // nil once it has heard, and if there is none
	gone                  chan struct{}       // closed on leaving the queue
}

func newOutbox(k *keeper, saved savedQueue) *outbox {
	o := &outbox{
		address: k.spec.Address, tracker: k.tracker, follower: k.follower, hasShell: k.can.Shell, env: k.spec.Env,
		wake: make(chan struct{}, 1), stopped: make(chan struct{}), serial: saved.Serial, resumesAt: saved.ResumesAt,
	}
	for _, saved := range saved.Prompts {
		p := o.newPrompt(saved)
		p.needsUser = saved.afterRestart()
		o.queue = append(o.queue, p)
	}
	o.change(func() { o.choose(o.tracker.readiness()) })
	return o
}

func (o *outbox) newPrompt(saved savedPrompt) *prompt {
	p := &prompt{savedPrompt: saved, gone: make(chan struct{})}
	p.sender = o.follower.NewSender(agent.Prompt{
		Text: p.Text, Shell: p.Shell, First: p.First,
		OverDraft: func() (overridden bool) {
			o.change(func() { overridden = slices.Contains(p.overridden, status.Draft) })
			return overridden
		},
		Waits: func(reason status.WaitReason) { o.change(func() { o.show(p, reason) }) },
	})
	return p
}

// answer replies to the client that sent p, if it still waits.
func (p *prompt) answer(d agent.Delivery) {
	if p.reply != nil {
		d.ID = p.ID
		p.reply <- d
		p.reply = nil
	}
}

// show publishes what p waits for.
func (o *outbox) show(p *prompt, reason status.WaitReason) {
	p.waitReason = reason
	if reason != "" {
		p.answer(p.queued())
	}
}

func (p *prompt) queued() agent.Delivery {
	return agent.Delivery{Outcome: agent.Waiting, WaitReason: p.waitReason, Changed: p.sender.Changes()}
}

// change edits the queue under its lock, and publishes it.
func (o *outbox) change(edit func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	edit()
	var queue []Queued
	for _, p := range o.queue {
		queue = append(queue, Queued{ID: p.ID, Text: p.summary(), WaitReason: p.waitReason, Reason: p.Blocked})
	}
	if !slices.Equal(queue, o.tracker.state.Get().Queue) {
		o.tracker.setQueue(queue)
	}
}

func (o *outbox) save() error {
	saved := savedQueue{Serial: o.serial, ResumesAt: o.resumesAt}
	for _, p := range o.queue {
		saved.Prompts = append(saved.Prompts, p.savedPrompt)
	}
	return o.address.writeQueue(saved)
}

// insert puts a new prompt at position i, if it can be saved.
func (o *outbox) insert(i int, p *prompt) error {
	o.serial++
	p.ID = promptID(o.serial)
	o.queue = slices.Insert(o.queue, i, p)
	err := o.save()
	if err != nil {
		o.queue = slices.Delete(o.queue, i, i+1)
	}
	return err
}

// drop takes p out of the queue even if that cannot be saved.
func (o *outbox) drop(p *prompt) error {
	i := slices.Index(o.queue, p)
	if i < 0 {
		return nil
	}
	o.queue = slices.Delete(o.queue, i, i+1)
	close(p.gone)
	p.sender.Close()
	return o.save()
}

// unblocked counts the prompts ahead of the blocked ones, which hold nothing up.
func (o *outbox) unblocked() int {
	if i := slices.IndexFunc(o.queue, func(p *prompt) bool { return p.Blocked != "" }); i >= 0 {
		return i
	}
	return len(o.queue)
}

func (o *outbox) add(p *prompt) error {
	switch {
	case p.Text == "" || p.summary() == "":
		return errors.New("the prompt is empty")
	case p.Shell && !o.hasShell:
		return errors.New("this session has no shell mode")
	case len(o.queue) >= maxQueued:
		return fmt.Errorf("%d prompts are waiting already, which is the limit", maxQueued)
	}
	i := o.unblocked()
	if err := o.insert(i, p); err != nil {
		return fmt.Errorf("the prompt was not sent, as it could not be saved: %w", err)
	}
	if i > 0 {
		o.show(p, status.Behind)
	}
	return nil
}

// send returns once text is submitted, or is saved and has to wait.
func (o *outbox) send(ctx context.Context, text string, shell bool) (_ agent.Delivery, err error) {
	if ctx.Err() != nil {
		return agent.Delivery{}, ErrEnded
	}
	news := make(chan agent.Delivery, 1)
	p := o.newPrompt(savedPrompt{Text: agent.CleanPrompt(text), Shell: shell})
	p.reply = news
	o.change(func() { err = o.add(p) })
	if err != nil {
		p.sender.Close()
		return agent.Delivery{}, err
	}
	notify(o.wake)
	select {
	case d := <-news:
		return d, nil
	case <-p.gone:
		if len(news) == 0 {
			return agent.Delivery{}, errors.New("the prompt was cancelled")
		}
	case <-time.After(answerWithin):
		o.change(func() { p.answer(p.queued()) })
	case <-o.stopped:
		o.change(func() { p.answer(agent.Delivery{Outcome: agent.Waiting, WaitReason: p.afterRestart()}) })
	}
	if len(news) == 0 {
		return agent.Delivery{}, ErrEnded
	}
	return <-news, nil
}

func (o *outbox) edit(id string, edit func(*prompt) error) (err error) {
	defer notify(o.wake)
	o.change(func() {
		err = errNotQueued
		if i := slices.IndexFunc(o.queue, func(p *prompt) bool { return p.ID == id }); i >= 0 {
			err = edit(o.queue[i])
		}
	})
	return err
}

func (o *outbox) cancel(id string) error {
	return o.edit(id, func(p *prompt) error {
		if err := o.drop(p); err != nil {
			return fmt.Errorf("it is cancelled, but a restart will bring it back: %w", err)
		}
		return nil
	})
}

// sendAnyway lets a prompt past the one obstacle that the user was shown. Nothing lets it past a dialog.
func (o *outbox) sendAnyway(id string) error {
	return o.edit(id, func(p *prompt) error {
		switch {
		case p.needsUser == status.Blocked:
			o.queue = slices.DeleteFunc(o.queue, func(other *prompt) bool { return other == p })
			o.queue = slices.Insert(o.queue, o.unblocked(), p)
			p.Blocked, p.needsUser = "", ""
		case p.needsUser != "":
			p.overridden, p.needsUser = append(p.overridden, p.needsUser), ""
		case p.waitReason.Overridable():
			p.overridden = append(p.overridden, p.waitReason)
		default:
			p.overridden = append(p.overridden, status.Draft)
		}
		return nil
	})
}
