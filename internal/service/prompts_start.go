package service

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/prompts"
	"perch/sessions"
	"perch/sessions/agent"
)

// PromptStart says how to start a session from a saved prompt.
type PromptStart struct {
	Prompt prompts.ID      `json:"prompt"`
	Values []prompts.Value `json:"values,omitempty"`
	// Workspace, by id or name, and failing that Dir, say where a prompt that is for all workspaces starts.
	Workspace string `json:"workspace,omitempty"`
	Dir       string `json:"dir,omitempty"`
}

// Start starts a session from a saved prompt. It is the user's own: no schedule counts or replaces it.
func (svc *Prompts) Start(ctx context.Context, request PromptStart) (sessions.Session, error) {
	return svc.launch(ctx, request, sessions.Spec{ID: sessions.NewID()})
}

func (svc *Prompts) launch(ctx context.Context, request PromptStart, spec sessions.Spec) (sessions.Session, error) {
	p, err := svc.Find(ctx, string(request.Prompt))
	if err != nil {
		return sessions.Session{}, err
	}
	if err := cmp.Or(mistakeIn(p), svc.workspaces.Reread()); err != nil {
		return sessions.Session{}, err
	}
	spec.Label, spec.Kind, spec.Args = p.Name, agent.Kind(p.Agent), p.Args
	start := Start{Spec: spec, Workspace: cmp.Or(p.Workspace, request.Workspace)}
	start.Prompt, err = p.Fill(request.Values)
	if err != nil {
		return sessions.Session{}, err
	}
	if _, err := svc.state.Workspace(p.Workspace); err != nil && p.Workspace != "" {
		return sessions.Session{}, errors.New("it has no workspace, as its own was removed; choose another for it")
	}
	if start.Workspace == "" {
		start.Dir = request.Dir
	}
	if p.Worktree {
		start.Worktree.Branch = branchFor(p.Name, spec.ID)
	}
	return svc.sessions.Start(ctx, start)
}

// agentOf returns the agent that p would start in its own workspace.
func (svc *Prompts) agentOf(p prompts.Prompt) agent.Agent {
	w, _ := svc.state.Workspace(p.Workspace)                                                     // it may be for all
	spec, _ := svc.sessions.withAgent(sessions.Spec{Kind: agent.Kind(p.Agent), Args: p.Args}, w) // an unknown one fails at its start
	return spec.Agent()
}

// branchFor makes a name that git takes, and that no earlier start has had.
func branchFor(name string, id sessions.ID) string {
	const mostLetters = 30
	return strings.TrimPrefix(plain.Slug(strings.ToLower(name), mostLetters)+"-"+string(id), "-")
}

func mistakeIn(p prompts.Prompt) error {
	if p.Error == "" {
		return nil
	}
	return errors.New("it does not run until this is fixed: " + p.Error)
}
