package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/sessions"
	"perch/sessions/status"
)

// RuleOf returns a prompt's schedule, which is zero if it has none, or why it could not run unattended. It does no I/O.
func RuleOf(p prompts.Prompt) (schedule.Rule, error) {
	if err := mistakeIn(p); err != nil || strings.TrimSpace(p.Schedule) == "" {
		return schedule.Rule{}, err
	}
	rule, err := schedule.Parse(p.Schedule)
	if err != nil {
		return rule, err
	}
	if p.Workspace == "" {
		return schedule.Rule{}, errors.New("a scheduled prompt needs a workspace to run in")
	}
	for _, f := range p.Fields() {
		if !f.Optional {
			return schedule.Rule{}, fmt.Errorf("a scheduled prompt cannot ask for {{%s}}; give it a default, as in {{%[1]s=something}}", f.Name)
		}
	}
	return rule, nil
}

// LocalTime is the time in the zone that the machine is in at present.
func (svc *Prompts) LocalTime(context.Context) (time.Time, error) { return svc.scheduler.Now(), nil }

// RunNow runs a scheduled prompt as its schedule would, without using up the next slot.
func (svc *Prompts) RunNow(ctx context.Context, id prompts.ID) (schedule.Run, error) {
	p, err := svc.Find(ctx, string(id))
	if err != nil {
		return schedule.Run{}, err
	}
	return svc.scheduler.RunNow(ctx, schedule.Job(p.ID)), nil
}

// rules returns the schedules in force. There are none while the prompts or the workspaces
// cannot be read, so that a run in that time counts as missed and is made up afterwards.
func (svc *Prompts) rules() map[schedule.Job]schedule.Rule {
	rules := map[schedule.Job]schedule.Rule{}
	if svc.readError() != nil || svc.state.Membership.Get().Err() != nil {
		return rules
	}
	for _, p := range svc.state.Prompts.Get() {
		var rule schedule.Rule
		if !p.Paused {
			rule, _ = RuleOf(p) // only an edit of the file leaves an error, which the prompt's row shows
		}
		rules[schedule.Job(p.ID)] = rule
	}
	return rules
}

// promptRunner gives the scheduler the same actions that the user has.
type promptRunner struct{ prompts *Prompts }

func (promptRunner) NewSession() string { return string(sessions.NewID()) }

func (r promptRunner) Start(ctx context.Context, job schedule.Job, session string) error {
	_, err := r.prompts.launch(ctx, PromptStart{Prompt: prompts.ID(job)}, sessions.Spec{ID: sessions.ID(session), Scheduled: true})
	return err
}

func (r promptRunner) Close(ctx context.Context, session string) {
	s, listed := sessions.ByID(r.prompts.state.Sessions.Get(), sessions.ID(session))
	if !listed || r.prompts.sessions.Close(ctx, s.ID) != nil { // the user may have been quicker
		return
	}
	_ = r.prompts.worktrees.removeIfUntouched(ctx, s.Dir) // one that stays is offered for removal
}

func (r promptRunner) SessionState(session string) schedule.SessionState {
	unknown := r.prompts.manager.Unknown() != nil // first, as the list may be read at any moment
	s, listed := sessions.ByID(r.prompts.state.Sessions.Get(), sessions.ID(session))
	switch {
	case !listed && unknown && session != "":
		return schedule.SessionState{Phase: schedule.Unknown}
	case !listed:
		return schedule.SessionState{Phase: schedule.Gone}
	}
	phase, cause := phaseOf(s)
	hasShell := s.Status.Count(status.Shell) > 0 || slices.ContainsFunc(r.prompts.state.Children.Get(), func(child sessions.Session) bool {
		return child.Parent == s.ID && !child.Status.Ended
	})
	return schedule.SessionState{Phase: phase, Cause: cause, Said: s.Status.Turn.Message, Used: s.Status.Used, HasShell: hasShell}
}

func phaseOf(session sessions.Session) (phase schedule.Phase, cause string) {
	switch s := session.Status; {
	case s.State == status.Starting:
		return schedule.Starting, ""
	case s.State == status.Limited:
		return schedule.Limited, ""
	case s.State.Waiting():
		return schedule.Waiting, ""
	case len(session.Queue) > 0 && session.Queue[0].WaitReason == status.Blocked && !session.Occupied():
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
