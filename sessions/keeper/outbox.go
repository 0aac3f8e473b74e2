package keeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"perch/internal/plain"
	"perch/sessions/status"
)

const (
	// MaxPrompt is the most that one sent prompt may hold.
	MaxPrompt = 1 << 20
	maxQueued = 100
)

// Queued is a prompt that waits to be submitted.
type Queued struct {
	ID       string          `json:"id"`
	Text     string          `json:"text"` // shortened
	Obstacle status.Obstacle `json:"obstacle,omitempty"`
}

// Delivery is what has become of a sent prompt.
type Delivery struct {
	ID       string          `json:"id"`
	Outcome  Outcome         `json:"outcome"`
	Obstacle status.Obstacle `json:"obstacle,omitempty"`
}

// Outcome is the kind of a Delivery.
type Outcome string

// The outcomes. Typed is all that can be said of a slash command, or with hooks off.
const (
	Delivered Outcome = "delivered"
	Typed     Outcome = "typed"
	Waiting   Outcome = "queued"
)

// outbox submits prompts in order, each as one paste and only when that is safe.
type outbox struct {
	tracker *tracker
	paste   func(text string) error
	enter   func() error
	glance  func() glance
	claude  bool
	wake    chan struct{}

	mu     sync.Mutex // guards the fields below, and each prompt's obstacle and anyway
	queue  []*prompt
	serial int
}

type prompt struct {
	id, text, summary string
	obstacle          status.Obstacle
	anyway            bool
	carried           bool          // from before a restart, so what it follows may have been cut off
	literal           bool          // as an argument would be, so that a leading ! does not run it as a command
	news              chan Delivery // takes the first
	gone              chan struct{} // closed on leaving the queue
}

func (p *prompt) tell(outcome Outcome, obstacle status.Obstacle) {
	select {
	case p.news <- Delivery{ID: p.id, Outcome: outcome, Obstacle: obstacle}:
	default:
	}
}

// add puts p at the end of the queue.
func (o *outbox) add(p *prompt) (*prompt, error) {
	p.text = strings.TrimSpace(p.text)
	if p.literal && strings.HasPrefix(p.text, "!") {
		p.text = " " + p.text
	}
	p.summary, p.news, p.gone = plain.Line(p.text, 200), make(chan Delivery, 1), make(chan struct{})
	if p.summary == "" {
		return nil, errors.New("the prompt is empty")
	}
	return p, o.change(func() error {
		if len(o.queue) >= maxQueued {
			return fmt.Errorf("%d prompts are waiting already, which is the limit", maxQueued)
		}
		o.serial++
		if p.id = "q" + strconv.Itoa(o.serial); len(o.queue) > 0 {
			p.obstacle = status.Behind
			p.tell(Waiting, p.obstacle)
		}
		o.queue = append(o.queue, p)
		return nil
	})
}

// takeOver queues what a launch brings with it. All of it has been accepted once before.
func (o *outbox) takeOver(claude Claude) {
	if claude.Paste {
		_, _ = o.add(&prompt{text: claude.Leftover.First, literal: true})
	}
	for _, text := range claude.Leftover.Queue {
		_, _ = o.add(&prompt{text: text, carried: true})
	}
}

func (o *outbox) unsent() (texts []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.queue {
		texts = append(texts, p.text)
	}
	return texts
}

// send returns once text is submitted, or has to wait.
func (o *outbox) send(ctx context.Context, text string) (Delivery, error) {
	p, err := o.add(&prompt{text: text})
	if err != nil {
		return Delivery{}, err
	}
	select {
	case news := <-p.news:
		return news, nil
	case <-p.gone:
		if len(p.news) > 0 {
			return <-p.news, nil
		}
		return Delivery{}, errors.New("the prompt was cancelled")
	case <-ctx.Done():
		return Delivery{}, ErrEnded
	}
}

// change edits the queue and publishes it.
func (o *outbox) change(edit func() error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	err := edit()
	var queue []Queued
	for _, p := range o.queue {
		queue = append(queue, Queued{ID: p.id, Text: p.summary, Obstacle: p.obstacle})
	}
	o.tracker.setQueue(queue)
	nudge(o.wake)
	return err
}

func (o *outbox) edit(id string, edit func(i int)) error {
	return o.change(func() error {
		i := slices.IndexFunc(o.queue, func(p *prompt) bool { return p.id == id })
		if i < 0 {
			return errors.New("that prompt is no longer waiting")
		}
		edit(i)
		return nil
	})
}

func (o *outbox) remove(id string) error {
	return o.edit(id, func(i int) {
		close(o.queue[i].gone)
		o.queue = slices.Delete(o.queue, i, i+1)
	})
}

// sendAnyway lets a prompt past an obstacle that is overridable. Nothing lets it past a dialog.
func (o *outbox) sendAnyway(id string) error {
	return o.edit(id, func(i int) { o.queue[i].anyway = true })
}
