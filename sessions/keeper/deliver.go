package keeper

import (
	"context"
	"slices"

	"perch/sessions/agent"
	"perch/sessions/status"
)

// deliver takes p as far as it can go without the user.
func (o *outbox) deliver(ctx context.Context, p *prompt, r status.Readiness) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-p.gone:
			cancel()
		case <-ctx.Done():
		}
	}()
	if o.begin(p) {
		d := p.sender.Submit(ctx, r)
		o.change(func() { o.finish(p, d, ctx.Err() != nil) })
	}
}

// begin saves that p is being typed, and reports whether it can go.
func (o *outbox) begin(p *prompt) (ok bool) {
	o.change(func() {
		if !slices.Contains(o.queue, p) {
			return
		}
		p.Typed = true
		// Only a first prompt needs the mark: any other waits for the user after a restart anyway.
		ok = o.save() == nil || !p.First || slices.Contains(p.overridden, status.Unsaved)
		if !ok {
			p.Typed, p.needsUser = false, status.Unsaved
		}
	})
	return ok
}

// finish acts on an outcome. A prompt that was blocked stays listed if its sender cannot be told.
func (o *outbox) finish(p *prompt, d agent.Delivery, cutShort bool) {
	switch {
	case !slices.Contains(o.queue, p), d.Outcome == agent.Waiting && cutShort:
	case d.Outcome == agent.Waiting:
		p.needsUser, p.overridden = status.Unconfirmed, nil
	case d.Outcome == agent.Blocked && p.reply == nil:
		p.Blocked = newMasker(o.env, secretPart).text(d.Reason)
		p.Typed, p.needsUser, p.overridden = false, status.Blocked, nil
		o.queue = append(slices.DeleteFunc(o.queue, func(other *prompt) bool { return other == p }), p)
		_ = o.save() // on disk it is marked as typed, so it waits for the user either way
	default:
		p.answer(d)
		_ = o.drop(p) // likewise
	}
}
