package service

import (
	"context"
	"time"

	"perch/internal/base/latest"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/sessions"
	"perch/sessions/status"
)

// Schedules is each prompt's next slot and history, under schedule.Job of its id. It does no I/O.
func (a *Actions) Schedules() latest.Reader[schedule.Book] { return a.config.Scheduler.Book() }

// LocalTime is the time in the zone that the machine is in at present.
func (a *Actions) LocalTime() time.Time { return a.config.Scheduler.Now() }

// RunNow runs a scheduled prompt as its schedule would, without using up the next slot.
func (a *Actions) RunNow(ctx context.Context, id prompts.ID) (schedule.Run, error) {
	p, err := a.FindPromptAfresh(ctx, string(id))
	if err != nil {
		return schedule.Run{}, err
	}
	return a.config.Scheduler.RunNow(ctx, schedule.Job(p.ID)), nil
}

// OpenSchedules loads the schedules of the saved prompts, once those and the sessions are loaded. It runs none.
func (a *Actions) OpenSchedules() error {
	err := a.config.Scheduler.Open(promptRunner{a})
	a.config.Scheduler.SetRules(a.rules)
	return err
}

func (a *Actions) rules() map[schedule.Job]schedule.Rule {
	rules := map[schedule.Job]schedule.Rule{}
	for _, p := range a.schedulable() {
		var rule schedule.Rule
		if !p.Paused {
			rule, _ = RuleOf(p) // only an edit of the file leaves a fault, which the prompt's row shows
		}
		rules[schedule.Job(p.ID)] = rule
	}
	return rules
}

// promptRunner gives the scheduler the same actions that the user has.
type promptRunner struct{ a *Actions }

func (promptRunner) NewSession() string { return string(sessions.NewID()) }

func (r promptRunner) Start(ctx context.Context, job schedule.Job, session string) error {
	_, err := r.a.startPrompt(ctx, PromptStart{Prompt: prompts.ID(job), scheduled: true}, sessions.ID(session))
	return err
}

func (r promptRunner) Retire(ctx context.Context, session string) {
	s, listed := sessions.ByID(r.a.Sessions().Get(), sessions.ID(session))
	if !listed || r.a.Close(ctx, s.ID) != nil { // the user may have been quicker
		return
	}
	_ = r.a.removeUntouchedWorktree(ctx, s.Dir) // one that stays is offered for removal
}

func (r promptRunner) Standing(session string) schedule.Standing {
	unknown := r.a.sessions.Unknown() != nil // first, as the list may be read at any moment
	s, listed := sessions.ByID(r.a.Sessions().Get(), sessions.ID(session))
	switch {
	case !listed && unknown && session != "":
		return schedule.Standing{Phase: schedule.Unknown}
	case !listed:
		return schedule.Standing{Phase: schedule.Gone}
	}
	phase, cause := phaseOf(s)
	return schedule.Standing{Phase: phase, Cause: cause, Used: s.Status.Used, Serving: s.Status.Count(status.Shell) > 0}
}

func phaseOf(session sessions.Session) (phase schedule.Phase, cause string) {
	switch s := session.Status; {
	case s.State == status.Starting:
		return schedule.Starting, ""
	case s.State == status.Limited:
		return schedule.Limited, ""
	case s.State.Waiting():
		return schedule.Waiting, ""
	case len(session.Queue) > 0 && session.Queue[0].Obstacle == status.Blocked && !session.Occupied():
		return schedule.Broken, "its prompt " + session.Queue[0].Why()
	case session.Occupied(), len(session.Queue) > 0 && !s.Ended:
		return schedule.Working, ""
	case s.State == status.Error && s.Ended:
		return schedule.Broken, s.Tail
	case s.State == status.Error:
		return schedule.Broken, "the turn failed: " + s.Tail
	case s.Completed, s.State == status.Exited && s.Steps > 1: // starting up is the first step
		return schedule.Done, ""
	}
	return schedule.Broken, "it was cut off before it finished"
}
