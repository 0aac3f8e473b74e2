package keeper

import (
	"context"
	"slices"
	"time"

	"perch/sessions/agent"
	"perch/sessions/status"
)

// recheckEvery applies only while a prompt is about to go.
const recheckEvery = 20 * time.Millisecond

// continuePrompt is what a restored session is told once its usage limit has reset.
const continuePrompt = "The usage limit has reset. Continue where you left off."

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

// followLimit saves the time at which a usage limit resets. If the agent will not
// continue by itself then, one write swaps that time for a prompt, so it continues once.
func (o *outbox) followLimit(r status.Readiness) {
	if r.ResumesAt.Equal(o.continued) {
		r.ResumesAt, r.NeedsPrompt = time.Time{}, false
	}
	switch {
	case r.NeedsPrompt && len(r.WaitReasons) == 0:
		o.continued, o.resumesAt = r.ResumesAt, time.Time{}
		p := o.newPrompt(savedPrompt{Text: continuePrompt, First: true})
		if o.insert(0, p) != nil {
			p.needsUser = status.Unsaved
			o.queue = slices.Insert(o.queue, 0, p)
		}
	case !r.ResumesAt.Equal(o.resumesAt):
		o.resumesAt = r.ResumesAt
		_ = o.save() // nobody was promised it, and the next save has it too
	}
}

// forgetLimit is for a user who has left the agent, which also cancels its own continuation.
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
			o.show(p, o.waitReason(p, r))
			if p.waitReason == "" {
				next = p
			}
		}
	}
	return next
}

func (o *outbox) waitReason(p *prompt, r status.Readiness) status.WaitReason {
	for _, reason := range r.WaitReasons {
		overridden := slices.Contains(p.overridden, reason)
		if reason == status.Draft {
			overridden = p.sender.PassesDraft(r, overridden)
		}
		if !overridden {
			return reason
		}
	}
	return ""
}

// review settles a prompt that the agent did not take, if it is now clear what became of it.
func (o *outbox) review(p *prompt, r status.Readiness) {
	switch p.sender.Review(r) {
	case agent.Arrived:
		_ = o.drop(p) // on disk it is marked as typed, so it is not sent again
	case agent.SafeToRetry:
		p.needsUser = ""
	}
}
