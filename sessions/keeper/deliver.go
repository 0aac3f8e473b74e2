package keeper

import (
	"context"
	"slices"
	"strings"
	"time"

	"perch/sessions/status"
)

const (
	// enterAfter parts Enter from the paste: older versions drop one that comes with it.
	enterAfter = 150 * time.Millisecond
	// piecesWithin is how long a box must stand still to have all of a paste whose end it does not show.
	piecesWithin = 1500 * time.Millisecond
	echoWithin   = 5 * time.Second
	// takenWithin is how long Claude gets to act on each of the presses of Enter.
	takenWithin = 3 * time.Second
	presses     = 3
	// A prompt that has left the box is announced within these times, on a loaded machine too. The
	// shorter is for a Claude that has sent no hook of a turn yet, whose hooks may be off.
	firstHookWithin, hookWithin = 10 * time.Second, 30 * time.Second
)

// attempt is one paste of a prompt. The outbox's lock guards its fields.
type attempt struct {
	keys, prompts int // as of the paste
	before, shown inputBox
	echoed        bool
	hook          *promptHook
}

// stillIn reports whether the box holds this paste and nothing of the user's.
func (a *attempt) stillIn(box inputBox, r status.Readiness) bool {
	switch {
	case a == nil || a.hook != nil || box.state == status.BoxEmpty:
		return false
	case a.echoed:
		return box.same(a.shown)
	}
	return a.keys == r.Keys && box.state == status.BoxFilled
}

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
	a, pasted := o.begin(p, r)
	if a == nil {
		return
	}
	if !pasted && o.input.write(o.screen.paste(pastes(p.savedPrompt, o.claude))) != nil {
		<-ctx.Done() // the session is ending
		return
	}
	d := Delivery{Outcome: Waiting}
	if o.awaitEcho(ctx, p, a, pasted) {
		d = o.submit(ctx, p, a)
	}
	if d.Outcome == Waiting {
		o.tracker.update((*status.Machine).LeftInBox)
	}
	if d.Outcome == Blocked {
		o.erase(ctx, p, a)
	}
	o.change(func() { o.finish(p, d, ctx.Err() != nil) })
}

// begin saves that p is being typed. It returns nil if p cannot go after all.
func (o *outbox) begin(p *prompt, r status.Readiness) (a *attempt, pasted bool) {
	o.change(func() {
		if !slices.Contains(o.queue, p) {
			return
		}
		p.Typed = true
		// Any other prompt waits for the user after a restart, marked or not.
		if o.save() != nil && p.First && !slices.Contains(p.overridden, status.Unsaved) {
			p.Typed, p.needsUser = false, status.Unsaved
			return
		}
		box := o.screen.inputBox()
		if pasted = p.attempt.stillIn(box, r); !pasted {
			p.attempt = &attempt{before: box}
		}
		a = p.attempt
		a.keys, a.prompts = r.Keys, r.Prompts
	})
	return a, pasted
}

// finish acts on an outcome. A prompt that was blocked stays listed if its sender cannot be told.
func (o *outbox) finish(p *prompt, d Delivery, cutShort bool) {
	switch {
	case !slices.Contains(o.queue, p), d.Outcome == Waiting && cutShort:
	case d.Outcome == Waiting:
		p.needsUser, p.overridden = status.Unconfirmed, nil
	case d.Outcome == Blocked && p.reply == nil:
		p.Blocked, p.Typed, p.needsUser, p.attempt, p.overridden = newMasker(o.env, secretPart).text(d.Reason), false, status.Blocked, nil, nil
		o.queue = append(slices.DeleteFunc(o.queue, func(other *prompt) bool { return other == p }), p)
		_ = o.save() // on disk it is marked as typed, so it waits for the user either way
	default:
		p.answer(d)
		_ = o.drop(p) // likewise
	}
}

// awaitEcho reports whether the paste has arrived in the input box, whole and alone. Claude has
// menus that no report tells of, and Enter there would make a choice.
func (o *outbox) awaitEcho(ctx context.Context, p *prompt, a *attempt, pasted bool) bool {
	if !o.claude {
		time.Sleep(enterAfter)
		return true
	}
	several := len(pastes(p.savedPrompt, true)) > 1
	last, changedAt := a.before, time.Now()
	echoed := false
	poll(ctx, func() bool {
		box := o.screen.inputBox()
		if box != last {
			last, changedAt = box, time.Now()
		}
		wait := enterAfter
		if several && !box.endsLike(p.Text) {
			wait = piecesWithin
		}
		echoed = box.echoes(a.before) && time.Since(changedAt) >= wait
		return echoed || time.Since(changedAt) >= echoWithin || o.tracker.readiness().Keys != a.keys
	})
	if !echoed {
		return false
	}
	expected := false
	o.change(func() {
		expected = pasted && a.echoed || slices.Contains(p.overridden, status.Draft)
		a.echoed, a.shown = true, last
	})
	if last.state == status.BoxHidden {
		return true
	}
	// Keys that a slow Claude had yet to show have come by now, on either side of the paste.
	return last.shell == p.Shell && (expected || last.hasOnly(p.Text))
}

// submit presses Enter. The outcome is Waiting if Claude showed no sign of taking the prompt.
func (o *outbox) submit(ctx context.Context, p *prompt, a *attempt) Delivery {
	// Another press is only for an Enter that was dropped, which leaves the box as it was.
	for press := 0; press < presses && o.awaitRest(ctx, p, a); press++ {
		if o.input.write([]byte{'\r'}) != nil {
			break
		}
		o.tracker.update((*status.Machine).Submitted)
		if !o.claude {
			return Delivery{Outcome: Typed}
		}
		if o.awaitTaken(ctx, a) {
			return o.confirm(ctx, p, a)
		}
	}
	if o.hookOf(a) != nil {
		return o.confirm(ctx, p, a)
	}
	return Delivery{Outcome: Waiting}
}

// awaitRest waits out a turn or a dialog that began since the paste, and reports whether the box is as it was left.
func (o *outbox) awaitRest(ctx context.Context, p *prompt, a *attempt) bool {
	for restingSince := time.Now(); ctx.Err() == nil; {
		_, changed := o.tracker.state.Next()
		r := o.tracker.readiness()
		if restingSince.IsZero() {
			restingSince = time.Now()
		}
		var recheck <-chan time.Time
		switch {
		case r.Keys != a.keys || o.hookOf(a) != nil:
			return false
		case !r.AtRest():
			o.change(func() { o.show(p, r.Obstacles[0]) })
			restingSince = time.Time{}
		case r.Settled && (!o.claude || o.screen.inputBox().same(a.shown)):
			return true
		case time.Since(restingSince) >= echoWithin:
			return false
		default: // a resize has the box drawn again
			recheck = time.After(recheckEvery)
		}
		select {
		case <-changed:
		case <-recheck:
		case <-ctx.Done():
		}
	}
	return false
}

func (o *outbox) awaitTaken(ctx context.Context, a *attempt) (taken bool) {
	pressedAt := time.Now()
	poll(ctx, func() bool {
		r := o.tracker.readiness()
		taken = o.hookOf(a) != nil || r.Keys == a.keys && !o.screen.inputBox().same(a.shown)
		return taken || time.Since(pressedAt) >= takenWithin
	})
	return taken
}

// confirm finds out what became of a prompt that has left the box.
func (o *outbox) confirm(ctx context.Context, p *prompt, a *attempt) Delivery {
	command := p.Shell || strings.HasPrefix(p.Text, "/")
	takenAt, turned := time.Now(), false
	poll(ctx, func() bool {
		r := o.tracker.readiness()
		over := turned && r.AtRest() && r.Settled
		turned = turned || !r.AtRest()
		limit := hookWithin
		switch {
		case command && p.First: // or the session would look idle between its start and its first turn
			limit = takenWithin
		case command:
			limit = 0
		case o.hooksOff && !r.Hooked:
			limit = time.Second
		case a.shown.state == status.BoxHidden:
			limit = takenWithin
		case !r.Hooked:
			limit = firstHookWithin
		}
		return o.hookOf(a) != nil || over || time.Since(takenAt) >= limit
	})
	heard := o.hookOf(a)
	switch {
	case command:
	case heard != nil:
		return o.awaitUsersHooks(ctx, p, a, *heard)
	case ctx.Err() != nil, !turned && o.screen.inputBox().state == status.BoxFilled:
		return Delivery{Outcome: Waiting}
	case turned:
		o.hooksOff = true
	}
	return Delivery{Outcome: Typed, Changed: changes(p.Text, withoutTabs(p.Text))}
}

// poll returns once done is true or ctx has ended.
func poll(ctx context.Context, done func() bool) {
	for ctx.Err() == nil && !done() {
		time.Sleep(recheckEvery)
	}
}
