package claude

import (
	"time"

	"perch/hookserver"
	"perch/sessions/agent"
	"perch/sessions/agent/claude/permission"
	"perch/sessions/decision"
)

// request is a permission request whose hook has not been replied to. Claude shows
// its own dialog meanwhile, and the first answer wins.
type request struct {
	asked decision.Asked
	reply chan *hookserver.Reply // takes one, or closes to leave it to the dialog
}

// releaseSettled ends the hooks of the requests that Perch can no longer answer.
func (f *follower) releaseSettled() {
	for id, r := range f.requests {
		if !f.machine.CanAnswer(id) {
			close(r.reply)
			delete(f.requests, id)
		}
	}
}

func (f *follower) Request(id string) (asked decision.Asked, err error) {
	err = agent.ErrSettled
	f.keeper.View(func(time.Time) {
		if r, open := f.requests[id]; open {
			asked, err = r.asked, nil
		}
	})
	return asked, err
}

func (f *follower) Answer(id string, answer decision.Answer) error {
	err := agent.ErrSettled
	f.keeper.Update(func(now time.Time) {
		r, open := f.requests[id]
		if !open {
			return
		}
		var d hookserver.Decision
		d, err = permission.Decide(r.asked, answer)
		if err == nil {
			r.reply <- hookserver.Decided(d)
			f.machine.Answered(id, now)
		}
	})
	return err
}
