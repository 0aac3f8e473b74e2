package service

import (
	"slices"
	"strings"

	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/worktree"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/status"
)

// Step is one thing to do with a session's work, on the way from done to merged. The names are part of the command line's contract.
type Step string

// The steps.
const (
	StepCommit     Step = "commit"
	StepSync       Step = "sync"
	StepCreatePull Step = "create_pull_request"
	StepPush       Step = "push"
	StepFix        Step = "fix_checks"
	StepMerge      Step = "merge"
	StepLand       Step = "land"
	StepArchive    Step = "archive"
)

// Steps lists them in their usual order.
func Steps() []Step {
	return []Step{StepCommit, StepSync, StepCreatePull, StepPush, StepFix, StepMerge, StepLand, StepArchive}
}

// Progress is how far a session's work has got.
type Progress struct {
	// Next is the step for its main button, or is empty if there is nothing to do.
	Next Step
	// Possible are the steps that make sense now.
	Possible map[Step]bool
	// Pull is the newest pull request of its branch, or is zero.
	Pull pullowner.Pull
}

// Progress changes with Sessions, Stats, Conflicts, PullOwners, Membership and Worktrees.
func (s *State) Progress(id sessions.ID) Progress {
	session, listed := sessions.ByID(s.Sessions.Get(), id)
	stats := s.Stats.Get()[id]
	if !listed || session.Preparing || session.Status.State == status.Unreachable || stats.Branch == "" {
		return Progress{}
	}
	w, inWorkspace := s.Membership.Get().Of(string(id))
	inWorktree := slices.ContainsFunc(s.Worktrees.Get(), func(tree worktree.Worktree) bool { return tree.Contains(session.Dir) })
	at, pull := stats.Position, s.PullOwners.Get().OnBranch(string(id), stats.Branch)
	open := pull.URL != "" && !pull.Summary.Ended()
	merged := at.Landed || pull.Summary.State == pullowner.Merged && (at.Unpushed == 0 || pull.Summary.IsAt(at.Commit))
	unmerged := at.OnBranch && at.Ahead > 0 && !merged
	p := Progress{Pull: pull, Possible: map[Step]bool{
		StepCommit:     stats.Dirty,
		StepSync:       at.OnBranch || at.Behind > 0,
		StepCreatePull: unmerged && !open && onGitHub(at.Host, w.Account),
		StepPush:       unmerged && open && at.Unpushed > 0,
		StepFix:        open && inWorkspace && session.Can().Prompt && (pull.Summary.Failed() || pull.Summary.Review == pullowner.ChangesRequested),
		StepMerge:      open && inWorkspace,
		StepLand:       unmerged && !open,
		StepArchive:    inWorktree,
	}}
	order := []Step{StepCommit}
	if unmerged && slices.ContainsFunc(s.Conflicts.Get()[id], func(c Conflict) bool { return c.With == WithBase }) {
		order = append(order, StepSync)
	}
	order = append(order, StepPush, StepFix, StepCreatePull, StepLand)
	if pull.Summary != (pullowner.Summary{}) { // until it is read, its checks may be failing
		order = append(order, StepMerge)
	}
	if !merged && !open && at.Ahead == 0 && at.Behind > 0 {
		order = append(order, StepSync)
	}
	if merged || !open && at.Ahead == 0 && session.Status.Used {
		order = append(order, StepArchive)
	}
	if i := slices.IndexFunc(order, func(step Step) bool { return p.Possible[step] }); i >= 0 {
		p.Next = order[i]
	}
	return p
}

func onGitHub(host string, account gh.Account) bool {
	return strings.Contains(host, "github") || host == account.NormalizedHost()
}
