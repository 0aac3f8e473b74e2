package threads

import (
	"context"
	"regexp"
	"time"

	"perch/sessions/agent"
	"perch/sessions/status"
)

type sender struct {
	*Follower
	agent.Prompt
}

// NewSender implements agent.Follower.
func (f *Follower) NewSender(p agent.Prompt) agent.Sender { return sender{f, p} }

func (sender) Review(status.Readiness) agent.Review    { return agent.StillUnclear }
func (sender) PassesDraft(status.Readiness, bool) bool { return true }

func (s sender) Changes() string {
	if regexp.MustCompile(`^/[a-z][\w:-]*(\s|$)`).MatchString(s.Text) {
		return "as text: this agent takes slash commands only in its terminal"
	}
	return ""
}

func (s sender) Close() {
	if s.First { // it may have been cancelled
		s.keeper.Update(func(now time.Time) { s.machine.change(now, func() { s.machine.firstDue = false }) })
	}
}

func (s sender) Submit(ctx context.Context, _ status.Readiness) agent.Delivery {
	s.keeper.Update(s.machine.expectTurn)
	s.ask(agent.AboutTurn)
	thread := s.OnScreen()
	if !s.deliver(ctx, thread, s.Text, s.briefing(thread)) {
		return agent.Delivery{Outcome: agent.Waiting}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.briefed = s.OnScreen()
	return agent.Delivery{Outcome: agent.Delivered, Changed: s.Changes()}
}

// briefing returns what the app has to tell a thread, with the first prompt that Perch sends it.
func (s sender) briefing(thread string) string {
	s.mu.Lock()
	told := thread != "" && thread == s.briefed
	s.mu.Unlock()
	if told {
		return ""
	}
	return s.ask(agent.AboutStart)
}

// deliver shows a failure on the tile, and reports whether there was none.
func (f *Follower) deliver(ctx context.Context, thread, prompt, briefing string) bool {
	limited, cancel := context.WithTimeout(ctx, startsWithin)
	defer cancel()
	err := f.send(limited, thread, prompt, briefing)
	if err != nil {
		f.keeper.Update(func(now time.Time) {
			f.machine.change(now, func() {
				f.machine.expectedUntil = time.Time{}
				if ctx.Err() == nil { // else the prompt was cancelled
					f.machine.setOutcome(status.Error, "The prompt was not taken: "+err.Error())
				}
			})
		})
	}
	return err == nil
}
