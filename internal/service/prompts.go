package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
)

// Prompts is the saved prompts, in the order they were added. It does no I/O.
func (a *Actions) Prompts() latest.Reader[[]prompts.Prompt] { return a.config.Prompts.List() }

// PromptsFault is why the saved prompts cannot be read, or nil. It does no I/O.
func (a *Actions) PromptsFault() error { return a.config.Prompts.File().Fault().Get() }

// RereadPrompts takes in what the user has written in the file, schedules and all, and returns the PromptsFault.
func (a *Actions) RereadPrompts() error {
	err := a.config.Prompts.Reread()
	a.config.Scheduler.SetRules(a.rules)
	return err
}

// FollowPrompts keeps the schedules in step with the file until ctx ends.
func (a *Actions) FollowPrompts(ctx context.Context) {
	for ctx.Err() == nil {
		_, listChanged := a.Prompts().Next()
		_, faultChanged := a.config.Prompts.File().Fault().Next()
		_, workspacesChanged := a.Membership().Next()
		a.config.Scheduler.SetRules(a.rules)
		select {
		case <-listChanged:
		case <-faultChanged:
		case <-workspacesChanged:
		case <-ctx.Done():
		}
	}
}

// schedulable is the prompts whose schedules are in force. There are none while they or their workspaces
// cannot be read, so that a slot in that time is missed, and gets its run afterwards.
func (a *Actions) schedulable() []prompts.Prompt {
	if a.PromptsFault() != nil || a.Membership().Get().Fault() != nil {
		return nil
	}
	return a.Prompts().Get()
}

// FindPrompt returns the saved prompt that an id or a name stands for. It does no I/O.
func (a *Actions) FindPrompt(ref string) (prompts.Prompt, error) {
	if err := a.PromptsFault(); err != nil {
		return prompts.Prompt{}, err
	}
	return prompts.Find(a.Prompts().Get(), ref)
}

// FindPromptAfresh is FindPrompt once what the user has written in the file is taken in.
func (a *Actions) FindPromptAfresh(_ context.Context, ref string) (prompts.Prompt, error) {
	_ = a.RereadPrompts() // FindPrompt tells
	return a.FindPrompt(ref)
}

// SavePrompt adds a prompt that has no id, or changes the one with its id. Its workspace may be given by name.
func (a *Actions) SavePrompt(_ context.Context, p prompts.Prompt) (prompts.Prompt, error) {
	before, p := a.withHandEdits(p)
	p.Fault = "" // it keeps the prompt from running, not from being changed
	if err := keeper.CheckPrompt(p.Text); err != nil {
		return p, err
	}
	if err := agents.Default().CheckPrompt(p.Args, "any"); err != nil {
		return p, errors.New("a prompt's arguments are flags for Claude Code, and cannot hold another prompt")
	}
	if err := agents.Default().CheckPrompt(nil, p.Text); err != nil {
		return p, err
	}
	// A prompt whose workspace was removed can still be paused or renamed.
	if p.Workspace != "" && p.Workspace != before.Workspace {
		w, err := a.FindWorkspace(p.Workspace)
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
	if p, err = a.config.Prompts.Save(p); err == nil {
		a.config.Scheduler.SetRules(a.rules)
	}
	return p, err
}

// withHandEdits returns a prompt as the file has it, and that with the changes that p makes to the listed one.
func (a *Actions) withHandEdits(p prompts.Prompt) (saved, changed prompts.Prompt) {
	list, _ := a.config.Prompts.Read() // saving reports it
	saved, missing := prompts.Find(list, string(p.ID))
	shown, unlisted := a.FindPrompt(string(p.ID))
	if missing != nil || unlisted != nil || saved.ID != p.ID {
		return shown, p
	}
	return saved, ChangedPrompt(saved, shown, p)
}

// PausePrompt stops a prompt's schedule, or starts it again from its next slot.
func (a *Actions) PausePrompt(ctx context.Context, id prompts.ID, paused bool) error {
	p, err := a.FindPrompt(string(id))
	if err != nil {
		return err
	}
	p.Paused = paused
	_, err = a.SavePrompt(ctx, p)
	return err
}

// RemovePrompt forgets a prompt and its history. Its sessions stay.
func (a *Actions) RemovePrompt(_ context.Context, id prompts.ID) error {
	if err := a.config.Prompts.Remove(id); err != nil {
		return err
	}
	a.config.Scheduler.SetRules(a.rules)
	a.config.Scheduler.Forget(schedule.Job(id))
	return nil
}

// PromptStart says how to start a session from a saved prompt.
type PromptStart struct {
	Prompt prompts.ID      `json:"prompt"`
	Values []prompts.Value `json:"values,omitempty"`
	// Workspace, by id or name, and failing that Dir, say where a prompt that is for all workspaces starts.
	Workspace string `json:"workspace,omitempty"`
	Dir       string `json:"dir,omitempty"`

	scheduled bool // it is a schedule's run
}

// StartPrompt starts a session from a saved prompt. It is the user's own: no schedule counts or replaces it.
func (a *Actions) StartPrompt(ctx context.Context, request PromptStart) (sessions.ID, error) {
	return a.startPrompt(ctx, request, sessions.NewID())
}

func (a *Actions) startPrompt(ctx context.Context, request PromptStart, id sessions.ID) (sessions.ID, error) {
	p, err := a.FindPromptAfresh(ctx, string(request.Prompt))
	if err != nil {
		return "", err
	}
	if err := cmp.Or(misspelling(p), a.RereadWorkspaces()); err != nil {
		return "", err
	}
	start := Start{Spec: sessions.Spec{ID: id, Label: p.Name, Args: p.Args, Scheduled: request.scheduled}}
	start.Workspace = cmp.Or(p.Workspace, request.Workspace)
	if start.Prompt, err = p.Fill(request.Values); err != nil {
		return "", err
	}
	if _, err := a.FindWorkspace(p.Workspace); err != nil && p.Workspace != "" {
		return "", errors.New("it has no workspace, as its own was removed; choose another for it")
	}
	if start.Workspace == "" {
		start.Dir = request.Dir
	}
	if p.Worktree {
		start.Worktree.Branch = branchFor(p.Name, id)
	}
	return a.StartSession(ctx, start)
}

// branchFor makes a name that git takes, and that no earlier start has had.
func branchFor(name string, id sessions.ID) string {
	const mostLetters = 30
	return strings.TrimPrefix(plain.Slug(strings.ToLower(name), mostLetters)+"-"+string(id), "-")
}

// PromptDependents returns the entry of Config.Dependents for saved prompts.
func PromptDependents(store *prompts.Store) func(workspace.ID) []Dependent {
	return func(id workspace.ID) (list []Dependent) {
		for _, p := range store.List().Get() {
			if p.Workspace == string(id) {
				list = append(list, Dependent{Kind: "saved prompt", Name: p.Name, Effect: "cannot run until it is given another workspace"})
			}
		}
		return list
	}
}

func misspelling(p prompts.Prompt) error {
	if p.Fault == "" {
		return nil
	}
	return errors.New("it does not run until this is mended: " + p.Fault)
}

// RuleOf returns a prompt's schedule, which is zero if it has none, or why it could not run unattended. It does no I/O.
func RuleOf(p prompts.Prompt) (schedule.Rule, error) {
	if err := misspelling(p); err != nil || strings.TrimSpace(p.Schedule) == "" {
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
