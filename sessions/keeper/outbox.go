package keeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"perch/internal/plain"
	"perch/sessions/status"
)

const (
	// MaxPrompt is the most that one sent prompt may hold.
	MaxPrompt = 1 << 20
	maxQueued = 100

	// enterAfter parts Enter from the paste: older versions drop one that comes with it.
	enterAfter = 150 * time.Millisecond
	// confirmWithin is how long Claude gets to announce a prompt after each of the presses of Enter.
	confirmWithin = 3 * time.Second
	presses       = 3
	recheckEvery  = 20 * time.Millisecond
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
	wake    chan struct{}

	mu     sync.Mutex // guards the fields below, and each prompt's obstacle and anyway
	queue  []*prompt
	serial int
}

type prompt struct {
	id, text, summary string
	obstacle          status.Obstacle
	anyway            bool
	news              chan Delivery // takes the first
	gone              chan struct{} // closed on leaving the queue
}

func (p *prompt) tell(outcome Outcome, obstacle status.Obstacle) {
	select {
	case p.news <- Delivery{ID: p.id, Outcome: outcome, Obstacle: obstacle}:
	default:
	}
}

// send returns once text is submitted, or has to wait.
func (o *outbox) send(ctx context.Context, text string) (Delivery, error) {
	text = strings.TrimSpace(text)
	p := &prompt{text: text, summary: plain.Line(text, 200), news: make(chan Delivery, 1), gone: make(chan struct{})}
	if p.summary == "" {
		return Delivery{}, errors.New("the prompt is empty")
	}
	err := o.change(func() error {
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

// sendAnyway lets a prompt past a possible draft. Nothing lets it past a dialog.
func (o *outbox) sendAnyway(id string) error {
	return o.edit(id, func(i int) { o.queue[i].anyway = true })
}

func (o *outbox) run(ctx context.Context) {
	for ctx.Err() == nil {
		o.mu.Lock()
		next := slices.Clone(o.queue[:min(1, len(o.queue))])
		o.mu.Unlock()
		if len(next) == 0 {
			select {
			case <-o.wake:
			case <-ctx.Done():
			}
			continue
		}
		if outcome, ok := o.deliver(ctx, next[0]); ok {
			next[0].tell(outcome, "")
		}
		_ = o.remove(next[0].id) // unless it was cancelled
	}
}

func (o *outbox) deliver(ctx context.Context, p *prompt) (Outcome, bool) {
	if !o.await(ctx, p, func(r readiness) bool { return o.clear(p, r) && r.settled }) || o.paste(p.text) != nil {
		return "", false
	}
	time.Sleep(enterAfter)
	before := o.tracker.readiness()
	announced := func(r readiness) bool { return r.prompts > before.prompts }
	for range presses {
		pressed := o.await(ctx, p, func(r readiness) bool { return announced(r) || o.clear(p, r) && r.settled })
		if announced(o.tracker.readiness()) {
			return Delivered, true
		}
		if !pressed || o.enter() != nil {
			o.tracker.update((*status.Machine).LeftInBox)
			return "", false
		}
		o.tracker.update((*status.Machine).Submitted)
		if !before.hooked || p.text[0] == '/' || p.text[0] == '!' {
			return Typed, true
		}
		if outcome, ok := o.confirm(ctx, p, announced); ok {
			return outcome, true
		}
	}
	o.tracker.update((*status.Machine).LeftInBox)
	o.blocked(p, status.Unconfirmed)
	return Delivered, o.await(ctx, p, announced) // the user may press Enter themselves
}

// confirm waits for the prompt hook. A turn without one shows that the user's settings block it.
func (o *outbox) confirm(ctx context.Context, p *prompt, announced func(readiness) bool) (Outcome, bool) {
	ctx, cancel := context.WithTimeout(ctx, confirmWithin)
	defer cancel()
	turned := false
	if o.await(ctx, p, func(r readiness) bool { turned = turned || r.obstacle == status.InTurn; return announced(r) }) {
		return Delivered, true
	}
	return Typed, turned
}

// clear reports whether nothing is in p's way, and shows what is.
func (o *outbox) clear(p *prompt, r readiness) bool {
	o.mu.Lock()
	if r.obstacle == status.Draft && p.anyway {
		r.obstacle = ""
	}
	o.mu.Unlock()
	o.blocked(p, r.obstacle)
	return r.obstacle == ""
}

func (o *outbox) blocked(p *prompt, obstacle status.Obstacle) {
	if p.obstacle != obstacle { // only this goroutine writes it once p is first
		_ = o.change(func() error { p.obstacle = obstacle; return nil })
	}
	if obstacle != "" {
		p.tell(Waiting, obstacle)
	}
}

// await reports whether done came to hold before p was cancelled or ctx ended.
func (o *outbox) await(ctx context.Context, p *prompt, done func(readiness) bool) bool {
	for {
		_, changed := o.tracker.state.Next()
		select {
		case <-p.gone:
			return false
		default:
		}
		r := o.tracker.readiness()
		if done(r) {
			return true
		}
		var recheck <-chan time.Time
		if !r.settled && (r.obstacle == "" || r.obstacle == status.Draft) {
			recheck = time.After(recheckEvery)
		}
		select {
		case <-changed:
		case <-o.wake:
		case <-recheck:
		case <-ctx.Done():
			return false
		}
	}
}
