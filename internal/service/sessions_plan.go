package service

import (
	"cmp"
	"context"

	"perch/internal/base/confine"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
)

// PlanQuery asks what a start would do.
type PlanQuery struct {
	// Workspace and Dir are as for a Start.
	Workspace string `json:"workspace,omitempty"`
	Dir       string `json:"dir,omitempty"`
	Task      string `json:"task,omitempty"`
}

// StartPlan is what a start would do. Outside a repository it has only Dir, the agents and Others.
type StartPlan struct {
	Dir string `json:"dir"`
	// Agent is the workspace's, if it names one, and Agents are those that are installed.
	Agent  agent.Kind   `json:"agent,omitempty"`
	Agents []agent.Kind `json:"agents,omitempty"`
	// Others are the agents that work in the folder's checkout.
	Others []sessions.ID `json:"others,omitempty"`
	// Repository says that a worktree can be made: the folder is in a repository that has a commit.
	Repository bool `json:"repository"`
	// Base is the default branch. Branches are as last fetched, the most recently changed first.
	Base     string       `json:"base,omitempty"`
	Branches []git.Branch `json:"branches,omitempty"`
	// Branch is the name that a new worktree's branch would get.
	Branch string `json:"branch,omitempty"`
	// Copies are the ignored files that a new worktree would be given, and Setup is what would then run in it.
	Copies []string `json:"copies,omitempty"`
	Setup  string   `json:"setup,omitempty"`
}

// Plan says what a start would do. It changes nothing, and asks no remote.
func (svc *Sessions) Plan(ctx context.Context, q PlanQuery) (StartPlan, error) {
	w, err := svc.workspaceFor(Start{Spec: sessions.Spec{Dir: q.Dir}, Workspace: q.Workspace})
	plan := StartPlan{Dir: cmp.Or(q.Dir, w.Dir)}
	if err := cmp.Or(err, confine.Check(plan.Dir), persist.CheckFolder(plan.Dir)); err != nil {
		return plan, err
	}
	plan.Agent, plan.Agents = agent.Kind(w.Agent), svc.installedAgents()
	plan.Others = svc.agentsIn(plan.Dir)
	program, checkout, found := svc.repositoryAt(ctx, plan.Dir)
	if !found {
		return plan, nil
	}
	plan.Branches, plan.Base, err = program.Branches(ctx, checkout)
	if err != nil || len(plan.Branches) == 0 {
		return plan, err
	}
	plan.Repository, plan.Setup = true, w.Commands.Setup
	plan.Branch = program.FreeBranch(ctx, checkout, worktree.BranchName(q.Task))
	plan.Copies, _ = program.Included(ctx, checkout.Main().Root) // the start says why nothing was copied
	return plan, nil
}

// repositoryAt finds none if there is no git either.
func (svc *Sessions) repositoryAt(ctx context.Context, dir string) (program git.Program, checkout git.Checkout, found bool) {
	program, err := svc.worktrees.accounts.git()
	if err == nil {
		checkout, _, err = program.Open(ctx, dir)
	}
	return program, checkout, err == nil
}

// agentsIn returns the agents that have not ended and work in dir's checkout, or in dir if it is in none.
func (svc *Sessions) agentsIn(dir string) (ids []sessions.ID) {
	root := checkoutRoot(dir)
	for _, s := range svc.state.Sessions.Get() {
		if s.Can().Prompt && !s.Status.Ended && !s.Unplaced && checkoutRoot(cmp.Or(s.Status.Cwd, s.Dir)) == root {
			ids = append(ids, s.ID)
		}
	}
	return ids
}
