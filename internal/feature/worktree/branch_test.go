package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"perch/internal/base/shelltest"
	"perch/internal/tool/git"
)

// clone returns the user's clone of o, which is beside it.
func (o orchard) clone() orchard {
	o.sh(o.dir, "git clone -q . ../clone")
	o.dir = filepath.Join(filepath.Dir(o.dir), "clone")
	return o
}

func (o orchard) expect(dir, script, want string) {
	o.t.Helper()
	if got := o.sh(dir, script); got != want {
		o.t.Errorf("%s: got %q, want %q", script, got, want)
	}
}

func (o orchard) expectStatus(dir string, want git.Status) {
	o.t.Helper()
	c, _ := git.Find(dir)
	got, err := o.git.Status(o.t.Context(), c)
	got.Position = git.Position{} // package git tests that
	if got != want || err != nil {
		o.t.Errorf("%s: got %+v, %v, want %+v", dir, got, err, want)
	}
}

func (o orchard) expectRefusal(request Request, cause string) {
	o.t.Helper()
	before := o.traces()
	if _, _, err := o.Create(o.t.Context(), o.git, o.dir, request); err == nil || !strings.Contains(err.Error(), cause) || o.traces() != before {
		o.t.Errorf("got %v, want %q and no trace", err, cause)
	}
}

func (o orchard) hook(script string) {
	must(o.t, os.WriteFile(filepath.Join(o.dir, ".git", "hooks", "post-checkout"), []byte("#!/bin/sh\n"+script), 0o700))
}

const subject = "git log -1 --format=%s"

func TestAFailingHookCostsOnlyANote(t *testing.T) {
	t.Parallel()
	o := newOrchard(t)
	o.hook("echo no node_modules >&2; exit 127")
	created := o.cut(Request{Branch: "fix"})
	if created.HookErr == nil || !strings.Contains(created.HookErr.Error(), "no node_modules") {
		t.Errorf("the note is %v", created.HookErr)
	}
	o.expect(created.Dir, "git status --short --branch; cat web/crop", "## fix\napples")
}

func TestAHookGoesOnWithoutBeingWaitedFor(t *testing.T) {
	shelltest.UnixOnly(t, "a named pipe")
	t.Parallel()
	const work = "{ cat ../gate; echo ready; echo done >../result; }"
	for script, want := range map[string]error{work: git.ErrHookRunning, work + " &": nil} {
		o := newOrchard(t)
		if want != nil {
			o.git.HookWait = time.Millisecond
		}
		o.sh(o.dir, "mkfifo ../gate ../result")
		o.hook(script)
		if created := o.cut(Request{Branch: "fix"}); !errors.Is(created.HookErr, want) {
			t.Errorf("%s: got %v", script, created.HookErr)
		}
		o.expect(o.dir, "echo >../gate; cat ../result", "done")
	}
}

func TestALocalBranchIsCheckedOutAsItIsAndOutlivesTheWorktree(t *testing.T) {
	t.Parallel()
	o := newOrchard(t)
	o.sh(o.dir, "git branch old; git commit -q --allow-empty -m Later")
	o.expectRefusal(Request{Branch: "old", Base: "main"}, "exists already")
	created := o.cut(Request{Branch: "old"})
	o.expect(created.Dir, subject, "Plant")
	if again := o.cut(Request{Branch: "old"}); again.ID != created.ID {
		t.Errorf("got %+v, want the same worktree", again)
	}
	must(t, o.remove(created.Worktree, ""))
	o.expect(o.dir, subject+" old", "Plant")
}

func TestARemoteBranchIsCheckedOutEvenIfItWasNeverFetched(t *testing.T) {
	t.Parallel()
	theirs := newOrchard(t)
	theirs.sh(theirs.dir, "git branch seen")
	o := theirs.clone()
	theirs.sh(theirs.dir, "git switch -q seen; git commit -q --allow-empty -m Graft; git branch new/one; git branch third; git switch -q main")
	for name, branch := range map[string]string{"seen": "seen", "new/one": "new/one", "origin/third": "third"} {
		o.expect(o.cut(Request{Branch: name}).Dir, subject+"; git status --short --branch", "Graft\n## "+branch+"...origin/"+branch)
	}
	o.sh(o.dir, "git remote add other ../nowhere; for r in origin other; do git update-ref refs/remotes/$r/both HEAD; done")
	o.expectRefusal(Request{Branch: "both"}, "origin/both or other/both")
	o.sh(o.dir, "git config checkout.defaultRemote other")
	created := o.cut(Request{Branch: "both"})
	o.expect(created.Dir, "git status --short --branch", "## both...other/both")
	if created.FetchErr == nil {
		t.Error("it does not say that the fetch failed")
	}
}

func TestTheBaseIsWhatTheDefaultBranchTracks(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]string{
		"same name":             "",
		"fork has the old name": "git -C ../fork branch -m master; git fetch -q --prune origin; git remote set-head origin master",
		"fork has no HEAD":      "git remote set-head origin -d",
		"on another branch":     "git switch -qc mine",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upstream := newOrchard(t)
			o := upstream.clone()
			upstream.sh(upstream.dir, "git clone -q --bare . ../fork; seq 1500 >many; git add .; git commit -qm Many")
			o.sh(o.dir, "git remote rename origin upstream; git remote add -f -m main origin ../fork; git pull -q;"+setUp)
			o.expectStatus(o.dir, git.Status{Branch: o.sh(o.dir, "git branch --show-current")})
			upstream.sh(upstream.dir, "echo >more; git add .; git commit -qm More")
			created := o.cut(Request{Branch: "fix"})
			o.expect(created.Dir, subject, "More")
			o.expectStatus(created.Dir, git.Status{Branch: "fix"})
		})
	}
}

func TestADefaultBranchThatTheRemoteHasChangedIsFollowed(t *testing.T) {
	t.Parallel()
	theirs := newOrchard(t)
	o := theirs.clone()
	theirs.sh(theirs.dir, "git switch -qc develop; seq 9 >more; git add .; git commit -qm More")
	created := o.cut(Request{Branch: "fix"})
	o.expect(created.Dir, subject, "More")
	o.expectStatus(created.Dir, git.Status{Branch: "fix"})
}

func TestUnpushedCommitsAreCountedAndABaseCanBeChosen(t *testing.T) {
	t.Parallel()
	theirs := newOrchard(t)
	o := theirs.clone()
	theirs.sh(theirs.dir, "git switch -qc release; seq 9 >more; git add .; git commit -qm Release; git switch -q main")
	o.sh(o.dir, "for m in One Two; do seq 5 >$m; git add .; git commit -qm $m; done; git tag -am Tagged v1 HEAD^; git switch -q --detach; git commit -q --allow-empty -m Loose")
	if created := o.cut(Request{Branch: "fix"}); created.LeftOut != (git.LeftOut{Commits: 2, Branch: "main", Base: "origin/main"}) {
		t.Errorf("got %+v", created.LeftOut)
	}
	for i, c := range [][2]string{{"main", "Two"}, {"v1", "One"}, {"main~1", "One"}, {"HEAD", "Loose"}, {"origin/release", "Release"}, {"release", "Release"}} {
		created := o.cut(Request{Branch: string(rune('a' + i)), Base: c[0]})
		o.expect(created.Dir, subject, c[1])
		o.sh(created.Dir, "echo >own; git add .; git commit -qm Own")
		o.expectStatus(created.Dir, git.Status{Branch: created.Branch, Added: 1})
	}
	for _, base := range []string{"nowhere", "--all", "main:web"} {
		o.expectRefusal(Request{Branch: "other", Base: base}, "not a branch, tag or commit")
	}
}

func TestPushedCommitsAreStillAWorktreesOwn(t *testing.T) {
	t.Parallel()
	o := newOrchard(t).clone()
	w := o.cut(Request{Branch: "fix"}).Worktree
	for _, want := range []bool{false, true} {
		if own, err := w.HasOwnCommits(t.Context(), o.git); own != want || err != nil {
			t.Errorf("got %v, %v, want %v", own, err, want)
		}
		o.sh(w.Dir, "git commit -q --allow-empty -m Own; git push -q origin fix")
	}
}

func TestFetchingLeavesFetchHeadAlone(t *testing.T) {
	t.Parallel()
	o, _ := withTopic(t)
	before := o.sh(o.dir, "git fetch -q origin main; cat .git/FETCH_HEAD")
	c, _ := git.Find(o.dir)
	_, err := o.git.FetchUpstream(t.Context(), c, git.Upstream{Remote: "origin", Ref: "refs/pull/7/head"})
	must(t, err)
	o.cut(Request{Branch: "fix"})
	o.expect(o.dir, "cat .git/FETCH_HEAD", before)
}

func TestAMergedBranchIsNoLoss(t *testing.T) {
	t.Parallel()
	const (
		squash = "git merge -q --squash fix; git commit -qm Squashed;"
		moveOn = "{ echo 0; cat rows; } >new; mv new rows; git commit -qam Above;"
	)
	binary := awkward(`'é "b"'`)
	for name, c := range map[string]struct{ inMain, inWorktree, want string }{
		"squashed":                {squash, "", ""},
		"squashed amid changes":   {moveOn + squash + "seq 3 >rows; git commit -qam Rewritten", "", ""},
		"squashed after a merge":  {moveOn + `git -C "$PWD-fix" merge -q --no-edit main;` + squash, "", ""},
		"rebased":                 {moveOn + "git cherry-pick ..fix", "", ""},
		"not merged":              {moveOn, "", "Second First"},
		"partly picked":           {moveOn + "git cherry-pick fix^", "", "Second"},
		"more work since":         {squash, "echo >later; git add .; git commit -qm Third", "Third"},
		"only white space since":  {squash, `sed 's/^21/ 21/' rows >new; mv new rows; git commit -qa --amend -m Second`, "Second First"},
		"only binary bytes since": {squash, `printf '\0b' >` + binary + `; git commit -qa --amend -m Second`, "Second First"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newOrchard(t)
			o.sh(o.dir, "seq 20 >rows; git add .; git commit -qm Rows")
			w := o.cut(Request{Branch: "fix"}).Worktree
			o.sh(w.Dir, `echo 21 >>rows; git commit -qam First; printf '\0a' >`+binary+`; git add .; git commit -qm Second`)
			o.sh(o.dir, c.inMain)
			o.sh(w.Dir, c.inWorktree)
			var subjects []string
			l := o.losses(w)
			for _, commit := range l.Unpushed {
				subjects = append(subjects, strings.Fields(commit)[1])
			}
			must(t, o.remove(w, l.Digest))
			if got, kept := strings.Join(subjects, " "), o.sh(o.dir, "git branch --list fix") != ""; got != c.want || kept != (c.want != "") {
				t.Errorf("got %q, want %q; the branch is kept: %v", got, c.want, kept)
			}
		})
	}
}
