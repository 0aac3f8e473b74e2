package threads

import (
	"encoding/json"
	"time"

	"perch/sessions/agent"
	"perch/sessions/decision"
)

// Describe implements agent.Agent for a request that a Follower gave, which is fit to show already.
func Describe(asked decision.Asked) (shown decision.Request) {
	if json.Unmarshal(asked.Input, &shown) != nil {
		return decision.Request{Heading: "Asks", Lines: decision.Lines(decision.Plain, string(asked.Input))}
	}
	return shown
}

// Request implements agent.Follower.
func (f *Follower) Request(id string) (asked decision.Asked, err error) {
	err = agent.ErrSettled
	f.keeper.View(func(time.Time) {
		if p := f.machine.answerable(id); p != nil {
			asked.Tool = p.Tool
			asked.Input, err = json.Marshal(p.shown())
		}
	})
	return asked, err
}

func (r Request) shown() decision.Request {
	if len(r.Questions) > 0 {
		return decision.Asking(r.Questions)
	}
	return r.Shown
}

// Answer implements agent.Follower.
func (f *Follower) Answer(id string, answer decision.Answer) error {
	var reply func(decision.Answer) error
	err := agent.ErrSettled
	f.keeper.Update(func(time.Time) {
		if p := f.machine.answerable(id); p != nil {
			answer, err = answer.Fit(p.Questions, len(p.Shown.Always) > 0)
			reply, p.answering = p.Reply, err == nil
		}
	})
	if err != nil {
		return err
	}
	err = reply(answer)
	f.keeper.Update(func(now time.Time) { f.machine.answered(id, err == nil, now) })
	f.keeper.RecheckQueue()
	return err
}

// answered ends a request, or opens it again if the answer did not get through.
func (m *Machine) answered(id string, taken bool, now time.Time) {
	m.change(now, func() {
		for i, p := range m.requests {
			m.requests[i].answering = p.answering && p.id != id
		}
		m.dropRequests(now, func(p pending) bool { return taken && p.id == id })
	})
}
