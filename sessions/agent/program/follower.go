package program

import (
	"context"
	"time"

	"perch/sessions/agent"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// enterAfter parts Enter from the paste, as some programs drop one that comes with it.
const enterAfter = 150 * time.Millisecond

// follower needs nothing but the terminal, which the keeper reads to the machine.
type follower struct {
	keeper  agent.Keeper
	args    []string
	machine *machine
	// reported is the machine's as of its last event.
	reported bool
}

// Follow implements agent.Agent.
func (Agent) Follow(k agent.Keeper, start agent.Start) (agent.Follower, error) {
	m := newMachine(time.Now())
	m.agent = agentIn(start.Args)
	return &follower{keeper: k, args: start.Args, machine: m}, nil
}

func (f *follower) Setup() agent.Setup {
	return agent.Setup{Args: f.args, Guarded: f.machine.agent != ""}
}

// Updated wakes the queue for a report that leaves the status as it was.
func (f *follower) Updated() {
	if f.reported != f.machine.reported {
		f.reported = f.machine.reported
		f.keeper.RecheckQueue()
	}
}

func (f *follower) Machine() status.Machine                   { return f.machine }
func (f *follower) Run(context.Context, int)                  {}
func (f *follower) Close()                                    {}
func (f *follower) Request(string) (decision.Asked, error)    { return decision.Asked{}, agent.ErrSettled }
func (f *follower) Answer(string, decision.Answer) error      { return agent.ErrSettled }
func (f *follower) EraseReturnedPrompt(context.Context) error { return nil }
func (f *follower) NewSender(p agent.Prompt) agent.Sender     { return sender{f, p} }

// sender pastes a prompt and presses Enter. It cannot tell what the program makes of that.
type sender struct {
	*follower
	agent.Prompt
}

func (sender) Review(status.Readiness) agent.Review                 { return agent.StillUnclear }
func (sender) PassesDraft(_ status.Readiness, overridden bool) bool { return overridden }
func (sender) Changes() string                                      { return "" }
func (sender) Close()                                               {}

func (s sender) Submit(ctx context.Context, r status.Readiness) agent.Delivery {
	if s.keeper.Paste(s.Text) != nil {
		<-ctx.Done() // the session is ending
		return agent.Delivery{Outcome: agent.Waiting}
	}
	time.Sleep(enterAfter)
	if s.awaitRest(ctx, r.Keys) {
		s.keeper.Update(s.machine.submitting) // first, so that a report which Enter causes counts
		if s.keeper.Write([]byte{'\r'}) == nil {
			return agent.Delivery{Outcome: agent.Typed}
		}
	}
	s.keeper.Update(s.machine.leftDraft)
	return agent.Delivery{Outcome: agent.Waiting}
}

// awaitRest waits out a turn or a dialog that began since the paste. It gives up if the user types.
func (s sender) awaitRest(ctx context.Context, keys int) bool {
	for ctx.Err() == nil {
		changed := s.keeper.Changed()
		var r status.Readiness
		s.keeper.View(func(now time.Time) { r = s.machine.Readiness(now) })
		if r.Keys != keys || r.AtRest() {
			return r.Keys == keys
		}
		s.Waits(r.WaitReasons[0])
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return false
}
