package claude

import (
	"context"
	"slices"
	"strings"
	"time"

	"perch/sessions/agent"
	"perch/sessions/agent/claude/machine"
	"perch/sessions/status"
)

const (
	// recheckEvery applies only while a prompt is on its way.
	recheckEvery = 20 * time.Millisecond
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

// sender pastes a prompt into Claude's input box, and presses Enter once the screen shows it there.
type sender struct {
	*follower
	agent.Prompt
	attempt *attempt // the last
}

// attempt is one paste of a prompt. The follower's lock guards its fields.
type attempt struct {
	keys, prompts int // as of the paste
	before, shown inputBox
	echoed        bool
	hook          *promptHook
}

// stillIn reports whether the box holds this paste and nothing of the user's.
func (a *attempt) stillIn(box inputBox, r status.Readiness) bool {
	switch {
	case a == nil || a.hook != nil || box.state == machine.BoxEmpty:
		return false
	case a.echoed:
		return box.same(a.shown)
	}
	return a.keys == r.Keys && box.state == machine.BoxFilled
}

func (f *follower) NewSender(p agent.Prompt) agent.Sender {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &sender{follower: f, Prompt: p}
	f.senders = append(f.senders, s)
	return s
}

func (s *sender) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.senders = slices.DeleteFunc(s.senders, func(other *sender) bool { return other == s })
}

func (s *sender) Changes() string { return changes(s.Text, withoutTabs(s.Text)) }

func (s *sender) PassesDraft(r status.Readiness, overridden bool) bool {
	box := s.inputBox()
	s.mu.Lock()
	defer s.mu.Unlock()
	// Text that is added to a shell command would be run.
	return overridden && (s.Shell || !box.shell) || s.attempt.stillIn(box, r)
}

func (s *sender) Review(r status.Readiness) agent.Review {
	box := s.inputBox()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch a := s.attempt; {
	case a.hook != nil: // the user has submitted it
		return agent.Arrived
	case a.echoed || a.prompts != r.Prompts:
	case a.keys == r.Keys && box.state == machine.BoxFilled: // Claude was slow
		return agent.SafeToRetry
	case a.keys != r.Keys && box.state == machine.BoxEmpty: // the user has closed what swallowed it
		return agent.SafeToRetry
	}
	return agent.StillUnclear
}

func (s *sender) Submit(ctx context.Context, r status.Readiness) agent.Delivery {
	d := agent.Delivery{Outcome: agent.Waiting}
	a, pasted := s.begin(r)
	if !pasted && s.keeper.Paste(pastes(s.Prompt)...) != nil {
		<-ctx.Done() // the session is ending
		return d
	}
	if s.awaitEcho(ctx, a, pasted) {
		d = s.pressEnter(ctx, a)
	}
	switch d.Outcome {
	case agent.Waiting:
		s.keeper.Update(s.machine.LeftInBox)
	case agent.Blocked:
		s.erase(ctx, a)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.attempt = nil
	}
	return d
}

// begin starts an attempt, or carries on with the last if its paste is still in the box.
func (s *sender) begin(r status.Readiness) (a *attempt, pasted bool) {
	box := s.inputBox()
	s.mu.Lock()
	defer s.mu.Unlock()
	pasted = s.attempt.stillIn(box, r)
	if !pasted {
		s.attempt = &attempt{before: box}
	}
	s.attempt.keys, s.attempt.prompts = r.Keys, r.Prompts
	return s.attempt, pasted
}

// awaitEcho reports whether the paste has arrived in the input box, whole and alone. Claude has
// menus that no report tells of, and Enter there would make a choice.
func (s *sender) awaitEcho(ctx context.Context, a *attempt, pasted bool) bool {
	several := len(pastes(s.Prompt)) > 1
	last, changedAt := a.before, time.Now()
	echoed := false
	poll(ctx, func() bool {
		box := s.inputBox()
		if box != last {
			last, changedAt = box, time.Now()
		}
		wait := enterAfter
		if several && !box.endsLike(s.Text) {
			wait = piecesWithin
		}
		echoed = box.echoes(a.before) && time.Since(changedAt) >= wait
		return echoed || time.Since(changedAt) >= echoWithin || s.progress().Keys != a.keys
	})
	if !echoed {
		return false
	}
	overDraft := s.OverDraft()
	s.mu.Lock()
	expected := pasted && a.echoed || overDraft
	a.echoed, a.shown = true, last
	s.mu.Unlock()
	if last.state == machine.BoxHidden {
		return true
	}
	// Keys that a slow Claude had yet to show have come by now, on either side of the paste.
	return last.shell == s.Shell && (expected || last.hasOnly(s.Text))
}

// pressEnter submits the paste. The outcome is Waiting if Claude showed no sign of taking the prompt.
func (s *sender) pressEnter(ctx context.Context, a *attempt) agent.Delivery {
	// Another press is only for an Enter that was dropped, which leaves the box as it was.
	for press := 0; press < presses && s.awaitRest(ctx, a); press++ {
		if s.keeper.Write([]byte{'\r'}) != nil {
			break
		}
		s.keeper.Update(s.machine.Submitted)
		if s.awaitTaken(ctx, a) || ctx.Err() != nil && endsSession(s.Text) {
			return s.confirm(ctx, a)
		}
	}
	if s.hookOf(a) != nil {
		return s.confirm(ctx, a)
	}
	return agent.Delivery{Outcome: agent.Waiting}
}

// endsSession reports whether a prompt is a command that can end Claude before its box is seen to empty.
func endsSession(prompt string) bool {
	return slices.Contains([]string{"/exit", "/quit"}, strings.TrimSpace(prompt))
}

// awaitRest waits out a turn or a dialog that began since the paste, and reports whether the box is as it was left.
func (s *sender) awaitRest(ctx context.Context, a *attempt) bool {
	for restingSince := time.Now(); ctx.Err() == nil; {
		changed := s.keeper.Changed()
		r := s.progress()
		if restingSince.IsZero() {
			restingSince = time.Now()
		}
		var recheck <-chan time.Time
		switch {
		case r.Keys != a.keys || s.hookOf(a) != nil:
			return false
		case !r.AtRest():
			s.Waits(r.WaitReasons[0])
			restingSince = time.Time{}
		case r.Settled && s.inputBox().same(a.shown):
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

func (s *sender) awaitTaken(ctx context.Context, a *attempt) (taken bool) {
	pressedAt := time.Now()
	poll(ctx, func() bool {
		r := s.progress()
		taken = s.hookOf(a) != nil || r.Keys == a.keys && !s.inputBox().same(a.shown)
		return taken || time.Since(pressedAt) >= takenWithin
	})
	return taken
}

// confirm finds out what became of a prompt that has left the box.
func (s *sender) confirm(ctx context.Context, a *attempt) agent.Delivery {
	command := s.Shell || strings.HasPrefix(s.Text, "/")
	takenAt, turned := time.Now(), false
	poll(ctx, func() bool {
		r := s.progress()
		over := turned && r.AtRest() && r.Settled
		turned = turned || !r.AtRest()
		limit := hookWithin
		switch {
		case command && s.First: // or the session would look idle between its start and its first turn
			limit = takenWithin
		case command:
			limit = 0
		case s.hooksOff && !r.Hooked:
			limit = time.Second
		case a.shown.state == machine.BoxHidden:
			limit = takenWithin
		case !r.Hooked:
			limit = firstHookWithin
		}
		return s.hookOf(a) != nil || over || time.Since(takenAt) >= limit
	})
	hook := s.hookOf(a)
	switch {
	case command:
	case hook != nil:
		return s.awaitUsersHooks(ctx, a, *hook)
	case ctx.Err() != nil, !turned && s.inputBox().state == machine.BoxFilled:
		return agent.Delivery{Outcome: agent.Waiting}
	case turned:
		s.hooksOff = true
	}
	return agent.Delivery{Outcome: agent.Typed, Changed: s.Changes()}
}

// poll returns once done is true or ctx has ended.
func poll(ctx context.Context, done func() bool) {
	for ctx.Err() == nil && !done() {
		time.Sleep(recheckEvery)
	}
}
