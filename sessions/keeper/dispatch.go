package keeper

import (
	"context"
	"slices"
	"time"

	"perch/sessions/status"
)

// recheckEvery applies only while a prompt is about to go, or on its way.
const recheckEvery = 20 * time.Millisecond

// continuePrompt is what a restored session is told once its usage limit has reset.
const continuePrompt = "The usage limit has reset. Continue where you left off."

func (t *tracker) readiness() status.Readiness {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.machine.Readiness(time.Now())
}

// run delivers one prompt after another.
func (o *outbox) run(ctx context.Context) {
	defer close(o.stopped)
	for ctx.Err() == nil {
		_, changed := o.tracker.state.Next()
		r := o.tracker.readiness()
		var next *prompt
		if r.Ended {
			return
		}
		o.change(func() {
			o.followLimit(r)
			next = o.choose(r)
		})
		var recheck <-chan time.Time
		switch {
		case next != nil && r.Settled:
			o.deliver(ctx, next, r)
			continue
		case next != nil:
			recheck = time.After(recheckEvery)
		}
		select {
		case <-changed:
		case <-o.wake:
		case <-recheck:
		case <-ctx.Done():
		}
	}
}

// followLimit saves the time at which a usage limit resets. If Claude will not
// continue by itself then, one write swaps that time for a prompt, so it continues once.
func (o *outbox) followLimit(r status.Readiness) {
	if r.ResumesAt.Equal(o.continued) {
		r.ResumesAt, r.NeedsPrompt = time.Time{}, false
	}
	switch {
	case r.NeedsPrompt && len(r.Obstacles) == 0:
		o.continued, o.resumesAt = r.ResumesAt, time.Time{}
		p := &prompt{savedPrompt: savedPrompt{Text: continuePrompt, First: true}}
		if o.insert(0, p) != nil {
			p.needsUser = status.Unsaved
			o.queue = slices.Insert(o.queue, 0, p)
		}
	case !r.ResumesAt.Equal(o.resumesAt):
		o.resumesAt = r.ResumesAt
		_ = o.save() // nobody was promised it, and the next save has it too
	}
}

// forgetLimit is for a user who has left Claude, which also cancels its own continuation.
func (o *outbox) forgetLimit() {
	o.change(func() { o.followLimit(status.Readiness{}) })
}

// choose shows what each prompt waits for, and returns the one that has nothing in its way.
func (o *outbox) choose(r status.Readiness) (next *prompt) {
	if len(o.queue) > 0 && o.queue[0].needsUser == status.Unconfirmed {
		o.review(o.queue[0], r)
	}
	for i, p := range o.queue {
		switch {
		case p.needsUser != "":
			o.show(p, p.needsUser)
		case i > 0:
			o.show(p, status.Behind)
		default:
			if o.show(p, o.obstacle(p, r)); p.obstacle == "" {
				next = p
			}
		}
	}
	return next
}

func (o *outbox) obstacle(p *prompt, r status.Readiness) status.Obstacle {
	for _, obstacle := range r.Obstacles {
		waived := slices.Contains(p.overridden, obstacle)
		if obstacle == status.Draft {
			box := o.screen.inputBox()
			// Text that is added to a shell command would be run.
			waived = waived && (p.Shell || !box.shell) || p.attempt.stillIn(box, r)
		}
		if !waived {
			return obstacle
		}
	}
	return ""
}

// review settles a prompt that Claude did not take, if it is now clear what became of it.
func (o *outbox) review(p *prompt, r status.Readiness) {
	a := p.attempt
	switch box := o.screen.inputBox(); {
	case a.hook != nil:
		_ = o.drop(p) // the user has submitted it, and on disk it is marked as typed
	case a.echoed || a.prompts != r.Prompts:
	case a.keys == r.Keys && box.state == status.BoxFilled: // Claude was slow
		p.needsUser = ""
	case a.keys != r.Keys && box.state == status.BoxEmpty: // the user has closed what swallowed it
		p.needsUser = ""
	}
}
