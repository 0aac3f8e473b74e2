package service

import (
	"errors"
	"testing"

	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

func holding[T any](value T) *latest.Value[T] {
	v := new(latest.Value[T])
	v.Set(value)
	return v
}

func TestTheNextStep(t *testing.T) {
	local := git.Position{Commit: "b", OnBranch: true, Ahead: 2, Behind: 1, Unpushed: 1}
	hosted := local
	hosted.Host = "github.com"
	pushed := hosted
	pushed.Unpushed = 0
	workspaces, dir := workspace.NewStore(persist.HomeAt(t.TempDir())), t.TempDir()
	_, err := workspaces.Add(workspace.Workspace{Dir: dir})
	if err = errors.Join(err, workspaces.Register("s", "", dir)); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		at              git.Position
		dirty, conflict bool
		unread          bool
		pull            pullowner.Summary
		want            Step
	}{
		"untouched":           {at: git.Position{OnBranch: true}},
		"on the base":         {at: git.Position{Ahead: 1, Host: "github.com"}},
		"only behind":         {at: git.Position{OnBranch: true, Behind: 1}, want: StepSync},
		"edited":              {at: hosted, dirty: true, conflict: true, want: StepCommit},
		"conflicting":         {at: hosted, conflict: true, want: StepSync},
		"no GitHub":           {at: local, want: StepLand},
		"squashed":            {at: git.Position{OnBranch: true, Ahead: 2, Behind: 1, Landed: true}, want: StepArchive},
		"no pull request":     {at: hosted, want: StepCreatePull},
		"unpushed":            {at: hosted, pull: pullowner.Summary{State: pullowner.Open}, want: StepPush},
		"not yet read":        {at: pushed, unread: true},
		"open":                {at: pushed, pull: pullowner.Summary{State: pullowner.Open}, want: StepMerge},
		"closed":              {at: pushed, pull: pullowner.Summary{State: pullowner.Closed}, want: StepCreatePull},
		"merged and pruned":   {at: hosted, pull: pullowner.Summary{State: pullowner.Merged, Head: "b"}, want: StepArchive},
		"commits since merge": {at: hosted, pull: pullowner.Summary{State: pullowner.Merged, Head: "a"}, want: StepCreatePull},
	} {
		var owners pullowner.Snapshot
		if c.pull.State != "" || c.unread {
			owners.Pulls = []pullowner.Pull{{URL: "https://github.com/example/orchard/pull/1", Session: "s", Branch: "round", Summary: c.pull}}
		}
		conflicts := map[sessions.ID][]Conflict{"s": {{With: "another"}}}
		if c.conflict {
			conflicts["s"][0].With = WithBase
		}
		state := State{
			Sessions: holding([]sessions.Session{{ID: "s", Dir: "/round"}}), Worktrees: holding([]worktree.Worktree{{Dir: "/round"}}),
			Stats:      holding(map[sessions.ID]Stats{"s": {Branch: "round", Dirty: c.dirty, Position: c.at}}),
			Membership: workspaces.Table(), PullOwners: holding(owners), Conflicts: holding(conflicts),
		}
		if got := state.Progress("s").Next; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
