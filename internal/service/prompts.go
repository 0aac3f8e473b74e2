package service

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
)

// Prompts keeps the saved prompts, and starts sessions from them on request and on schedule.
type Prompts struct {
	state      *State
	store      *prompts.Store
	scheduler  *schedule.Scheduler
	manager    *sessions.Manager
	sessions   *Sessions
	workspaces *workspace.Store
	worktrees  *Worktrees
	problems   *Problems
}

// start loads the prompts and their schedules. Nothing runs until the scheduler is served.
func (svc *Prompts) start(ctx context.Context, group *sync.WaitGroup) {
	// The files' errors are followed below.
	_ = svc.store.Reread()
	_ = svc.scheduler.Open(promptRunner{svc})
	svc.scheduler.SetRules(svc.rules)
	svc.problems.followEdited(ctx, group, svc.store.File(), "no saved prompt runs")
	svc.problems.followStored(ctx, group, svc.scheduler.Files()[0], "no scheduled run starts")
	group.Go(func() {
		for range latest.Changes(ctx, svc.state.Prompts, svc.store.File().Err(), svc.state.Membership) {
			svc.scheduler.SetRules(svc.rules)
		}
	})
	group.Go(func() {
		for range svc.state.Sessions.Watch(ctx) {
			svc.scheduler.Observe()
		}
	})
}

func (svc *Prompts) readError() error { return svc.store.File().Err().Get() }

// reread loads what the user has written in the file, schedules and all.
func (svc *Prompts) reread() error {
	defer svc.scheduler.SetRules(svc.rules)
	return svc.store.Reread()
}

// ListedPrompt is a saved prompt with its schedule's history.
type ListedPrompt struct {
	Prompt prompts.Prompt
	Record schedule.Record
	// Workspace is the name of its own, if that still exists.
	Workspace string
	// Fault is why its schedule cannot run, if it cannot.
	Fault string
}

// List returns the prompts as their file has them now.
func (svc *Prompts) List(context.Context) ([]ListedPrompt, error) {
	err := svc.reread()
	records := svc.state.Schedules.Get().Records
	var list []ListedPrompt
	for _, p := range svc.state.Prompts.Get() {
		w, _ := svc.state.Workspace(p.Workspace)
		listed := ListedPrompt{Prompt: p, Record: records[schedule.Job(p.ID)], Workspace: w.Name}
		if _, err := RuleOf(p); err != nil {
			listed.Fault = err.Error()
		}
		list = append(list, listed)
	}
	return list, err
}

// Find returns the prompt that an id or a name stands for, as its file has it now.
func (svc *Prompts) Find(_ context.Context, ref string) (prompts.Prompt, error) {
	_ = svc.reread() // lookUp returns the error
	return svc.lookUp(ref)
}

// lookUp is Find among the prompts that were last read.
func (svc *Prompts) lookUp(ref string) (prompts.Prompt, error) {
	if err := svc.readError(); err != nil {
		return prompts.Prompt{}, err
	}
	return prompts.Find(svc.state.Prompts.Get(), ref)
}

// Save adds a prompt that has no id, or changes the one with its id. Its workspace may be given by name.
func (svc *Prompts) Save(_ context.Context, p prompts.Prompt) (prompts.Prompt, error) {
	before, p := svc.withHandEdits(p)
	p.Error = "" // it keeps the prompt from running, not from being changed
	if err := keeper.CheckPrompt(p.Text); err != nil {
		return p, err
	}
	runs := svc.agentOf(p)
	if err := runs.CheckPrompt(p.Args, "any"); err != nil {
		return p, errors.New("a prompt's arguments are flags for " + runs.Program().Title + ", and cannot hold another prompt")
	}
	if err := cmp.Or(agents.Check(agent.Kind(p.Agent)), runs.CheckPrompt(nil, p.Text)); err != nil {
		return p, err
	}
	// A prompt whose workspace was removed can still be paused or renamed.
	if p.Workspace != "" && p.Workspace != before.Workspace {
		w, err := svc.state.Workspace(p.Workspace)
		if err != nil {
			return p, err
		}
		p.Workspace = string(w.ID)
	}
	rule, err := RuleOf(p)
	if err != nil {
		return p, err
	}
	p.Schedule, p.Paused = rule.String(), p.Paused && !rule.IsZero()
	p, err = svc.store.Save(p)
	if err == nil {
		svc.scheduler.SetRules(svc.rules)
	}
	return p, err
}

// withHandEdits returns a prompt as the file has it, and that with the changes that p makes to the listed one.
func (svc *Prompts) withHandEdits(p prompts.Prompt) (saved, changed prompts.Prompt) {
	list, _ := svc.store.Read() // saving reports it
	saved, missing := prompts.Find(list, string(p.ID))
	shown, unlisted := svc.lookUp(string(p.ID))
	if missing != nil || unlisted != nil || saved.ID != p.ID {
		return shown, p
	}
	return saved, ChangedPrompt(saved, shown, p)
}

// PromptPause stops a prompt's schedule, or starts it again from its next slot.
type PromptPause struct {
	Prompt prompts.ID `json:"prompt"`
	Paused bool       `json:"paused"`
}

// Pause saves whether a schedule is paused.
func (svc *Prompts) Pause(ctx context.Context, r PromptPause) error {
	p, err := svc.lookUp(string(r.Prompt))
	if err != nil {
		return err
	}
	p.Paused = r.Paused
	_, err = svc.Save(ctx, p)
	return err
}

// Remove forgets a prompt and its history. Its sessions stay.
func (svc *Prompts) Remove(_ context.Context, id prompts.ID) error {
	if err := svc.store.Remove(id); err != nil {
		return err
	}
	svc.scheduler.SetRules(svc.rules)
	svc.scheduler.Forget(schedule.Job(id))
	return nil
}
