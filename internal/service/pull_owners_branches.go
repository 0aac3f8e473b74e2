package service

import (
	"context"

	"perch/internal/base/latest"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
	"perch/sessions"
)

// branchKey is the facts of a session whose change means that its branch may have got a pull request.
type branchKey struct {
	branch, commit string
	steps          int
	focused        bool
}

// followBranches looks for a pull request on each pushed branch that has none: after a turn, and when the user comes to the session.
func (o *PullOwners) followBranches(ctx context.Context) {
	asked := map[sessions.ID]branchKey{}
	for range latest.Changes(ctx, o.state.Sessions, o.state.Stats, o.state.Focused) {
		stats, keys := o.state.Stats.Get(), map[sessions.ID]branchKey{}
		for _, s := range o.state.Sessions.Get() {
			at, branch := stats[s.ID].Position, stats[s.ID].Branch
			keys[s.ID] = asked[s.ID]
			pull := o.state.PullOwners.Get().OnBranch(string(s.ID), branch)
			if s.Status.State.Busy() || !at.OnBranch || at.Host == "" || at.Unpushed >= at.Ahead || pull.URL != "" && !pull.Summary.Ended() {
				continue
			}
			last, now := asked[s.ID], branchKey{branch, at.Commit, s.Status.Steps, s.ID == o.state.Focused.Get()}
			keys[s.ID] = now
			if last.focused = last.focused && now.focused; last != now { // leaving it is no reason to ask
				o.findOnBranch(ctx, s, branch)
			}
		}
		asked = keys
	}
}

// findOnBranch says nothing of a failure: most branches have no pull request, and the Pull requests tab gives the cause.
func (o *PullOwners) findOnBranch(ctx context.Context, s sessions.Session, branch string) {
	repo, err := o.github.repositoryOf(ctx, s)
	if err != nil {
		return
	}
	var own []gh.Repo
	for _, remote := range repo.remotes {
		own = append(own, remote.Repo)
	}
	if url, _ := repo.BranchPull(ctx, branch, own...); url != "" {
		o.bindBranch(s.ID, url, branch)
	}
}

// bindBranch gives a pull request to a session that is on its branch, unless its owner is there too.
func (o *PullOwners) bindBranch(id sessions.ID, url, branch string) {
	stats := o.state.Stats.Get()
	o.store.BindBranch(string(id), url, branch, func(owner string) bool { return stats[sessions.ID(owner)].Branch != branch })
	o.bind(id, url)
}

// notePush has a session's pull request, if it has one, read again soon.
func (o *PullOwners) notePush(id sessions.ID, url string, pushed git.Pushed) {
	o.bindBranch(id, url, pushed.Branch)
	o.store.NotePush(url, pushed.Commit)
	o.pushes.Set(o.pushes.Get() + 1)
}

// noteListed gives each of a workspace's pull requests to the session that is on its branch.
func (o *PullOwners) noteListed(id workspace.ID, pulls []github.Pull) {
	for _, p := range pulls {
		s, found := o.state.sessionOnBranch(id, p)
		if found && o.state.Stats.Get()[s.ID].Position.OnBranch && o.state.PullOwners.Get().OnBranch(string(s.ID), p.Branch).URL == "" {
			o.bindBranch(s.ID, p.URL, p.Branch)
		}
	}
}
