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
	echoWithin = 5 * time.Second
	// confirmWithin is how long Claude gets to announce a prompt after each of the presses of Enter.
	confirmWithin = 3 * time.Second
	presses       = 3
	recheckEvery  = 20 * time.Millisecond
)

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
		outcome, ok := o.see(ctx, next[0])
		if ok {
			next[0].tell(outcome, "")
		}
		if ok || ctx.Err() == nil { // what the session's end cut short stays, for its next keeper
			_ = o.remove(next[0].id) // unless it was cancelled
		}
	}
}

// see sees p through, asking the user whenever only they can say whether to go on.
func (o *outbox) see(ctx context.Context, p *prompt) (Outcome, bool) {
	if p.carried {
		o.blocked(p, status.Carried)
		if !o.await(ctx, p, func(readiness) bool { return o.overridden(p) }) {
			return "", false
		}
	}
	for {
		if outcome, ok := o.deliver(ctx, p); !ok || outcome != Waiting {
			return outcome, ok
		}
		before := o.tracker.readiness()
		_ = o.change(func() error { p.anyway = false; return nil })
		o.blocked(p, status.Unconfirmed)
		if !o.await(ctx, p, func(r readiness) bool { return r.prompts > before.prompts || o.overridden(p) }) {
			return "", false
		}
		if !o.overridden(p) {
			return Typed, true // the user has submitted what was in the box
		}
	}
}

func (o *outbox) overridden(p *prompt) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return p.anyway
}

// sealed keeps Enter from being taken for a line break after a backslash, or for a choice of file after an @.
func sealed(text string) string {
	if lastWord := text[strings.LastIndexAny(text, " \t\n")+1:]; strings.HasSuffix(text, `\`) || strings.HasPrefix(lastWord, "@") {
		return text + " "
	}
	return text
}

// deliver pastes p and presses Enter. The outcome is Waiting if Claude showed no sign of taking it.
func (o *outbox) deliver(ctx context.Context, p *prompt) (Outcome, bool) {
	safe := func(r readiness) bool { return o.clear(p, r) && r.settled }
	if !o.await(ctx, p, safe) {
		return "", false
	}
	blank, before := o.glance(), o.tracker.readiness()
	if o.paste(sealed(p.text)) != nil {
		return "", false
	}
	announced := func(r readiness) bool { return r.prompts > before.prompts }
	shown, echoed := o.awaitEcho(ctx, p, blank)
	// Another press is only for an Enter that was dropped, which leaves the box as it was.
	for press := 0; echoed && press < presses; press++ {
		if press > 0 && o.glance().cursorRow != shown.cursorRow {
			return Typed, true
		}
		if !o.await(ctx, p, safe) {
			o.tracker.update((*status.Machine).LeftInBox)
			return "", false
		}
		if before.prompts = o.tracker.readiness().prompts; o.enter() != nil {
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
	return Waiting, true
}

// awaitEcho returns the screen once the paste is on it.
func (o *outbox) awaitEcho(ctx context.Context, p *prompt, blank glance) (shown glance, echoed bool) {
	for end := time.Now().Add(echoWithin); !echoed && ctx.Err() == nil && time.Now().Before(end); time.Sleep(recheckEvery) {
		echoed = !o.claude || o.glance().echoes(p.text, blank)
	}
	time.Sleep(enterAfter)
	return o.glance(), echoed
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
	if r.obstacle == status.Draft && o.overridden(p) {
		r.obstacle = ""
	}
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
