package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/persist"
)

func TestAWorktreeThatCannotBeReachedIsNotGone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setUp, away, back string }{
		"both unmounted":       {"", `D=$PWD; cd /; mv "$D" "$D.away"; mkdir "$D"`, `D=$PWD; cd /; rmdir "$D"; mv "$D.away" "$D"`},
		"repository unmounted": {"", "mv clone away; mkdir clone", "rmdir clone; mv away clone"},
		"worktree unmounted":   {"mkdir disk; git -C clone worktree move ../clone-fix ../disk/fix", "mv disk away; mkdir disk", "rmdir disk; mv away disk"},
		"mark unreadable":      {"", "cd clone/.git/worktrees/*; mv perch-id id; mkdir perch-id", "cd clone/.git/worktrees/*; rmdir perch-id; mv id perch-id"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newOrchard(t).clone()
			top := filepath.Dir(o.dir)
			o.cut(Request{Branch: "fix"})
			o.sh(top, c.setUp+"\n"+c.away)
			must(t, o.Refresh())
			if len(o.List().Get()) != 1 {
				t.Fatal("it was forgotten")
			}
			w := o.List().Get()[0]
			if l, err := w.Losses(t.Context(), o.git); err == nil {
				t.Errorf("its losses are said to be %+v", l)
			}
			o.sh(top, c.back)
			must(t, o.remove(w, ""))
		})
	}
}

func TestRemovingAWorktreeWhoseRepositoryWasDeletedForgetsItOnceConfirmed(t *testing.T) {
	t.Parallel()
	o := newOrchard(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	must(t, errors.Join(os.RemoveAll(o.dir), os.RemoveAll(w.Dir)))
	if err := o.remove(w, ""); err == nil || !strings.Contains(err.Error(), "--confirm "+string(w.ID)) {
		t.Errorf("got %v", err)
	}
	must(t, o.remove(w, string(w.ID)))
	if len(o.List().Get()) > 0 {
		t.Error("it is still listed")
	}
}

func TestAListThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	o := newOrchard(t)
	first := o.cut(Request{Branch: "theirs", Foreign: true})
	good, err := os.ReadFile(o.file.Path())
	must(t, errors.Join(err, os.WriteFile(o.file.Path(), []byte(`{"version": 99}`), 0o600)))
	o.Store = NewStore(persist.Home{State: filepath.Dir(o.file.Path())})
	must(t, o.Open())
	o.expectRefusal(Request{Branch: "fix"}, "worktrees.json")
	if _, err := o.Foreign(first.Dir); err == nil {
		t.Error("a stranger's files are taken for the user's")
	}
	must(t, os.WriteFile(o.file.Path(), good, 0o600))
	if second := o.cut(Request{Branch: "fix"}); !slices.Equal(o.List().Get(), []Worktree{first.Worktree, second.Worktree}) {
		t.Errorf("got %+v", o.List().Get())
	}
}

func TestWorktreesAndTheirSubmodulesFollowAMovedRepository(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, from, to, want string }{
		"alone":           {"mv old/p new", "old/p", "new", "old/p-fix"},
		"by a subfolder":  {"mv old/p new", "old/p/web", "new/web", "old/p-fix"},
		"with its parent": {"mv old new", "old/p", "new/p", "new/p-fix"},
		"with worktrees":  {"mkdir new; mv old/* new", "old/p", "new/p", "new/p-fix"},
		"only copied":     {"cp -R old new", "old/p", "new/p", "old/p-fix"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := withSubmodules(t)
			top := filepath.Dir(o.dir)
			o.sh(o.dir, "git clone -q . ../old/p")
			o.dir = filepath.Join(top, "old", "p")
			w := o.cut(Request{Branch: "fix"}).Worktree
			o.sh(top, c.script)
			session := w.Dir
			o.Moved = func(from, to string) error {
				if from == session {
					session = to
				}
				return nil
			}
			must(t, o.Refresh())
			must(t, o.Repair(t.Context(), o.git, filepath.Join(top, c.from), filepath.Join(top, c.to)))
			if session != filepath.Join(top, c.want) {
				t.Fatalf("its session is in %s", session)
			}
			o.expect(session, "git status --short --branch; git -C lib/deep status --short", "## fix")
			must(t, o.remove(w, ""))
		})
	}
}

func TestAMoveIsToldUntilItIsHeard(t *testing.T) {
	t.Parallel()
	o := newOrchard(t).clone()
	o.cut(Request{Branch: "fix"})
	var told []string
	o.Moved = func(from, to string) error {
		told = append(told, filepath.Base(from)+">"+filepath.Base(to))
		if len(told) == 1 {
			return errors.New("the disk is full")
		}
		return nil
	}
	o.sh(o.dir, "git worktree move ../clone-fix ../moved")
	if o.Refresh() == nil {
		t.Error("the failure is not reported")
	}
	must(t, o.Refresh())
	o.sh(filepath.Dir(o.dir), "mv clone other; git -C other worktree repair")
	must(t, o.Refresh())
	if got := strings.Join(told, " "); got != "clone-fix>moved clone-fix>moved clone>other" {
		t.Errorf("got %s", got)
	}
}

func TestARemovedWorktreeIsMadeAgain(t *testing.T) {
	t.Parallel()
	const commit = "echo >own; git add .; git commit -qm Own;"
	for name, c := range map[string]struct{ before, after, want string }{
		"branch kept":     {commit, "", "Own\n## fix"},
		"branch deleted":  {"", "git commit -q --allow-empty -m Later", "Plant\n## fix"},
		"branch pushed":   {commit + "git push -qu origin fix", "", "Own\n## fix...origin/fix"},
		"branch renamed":  {commit + "git branch -m other", "", "Own\n## other"},
		"detached":        {"git switch -q --detach;" + commit, "", "Own\n## HEAD (no branch)"},
		"commit gone too": {commit, "git branch -qD fix; git reflog expire --expire=now --all; git gc -q --prune=now", "Plant\n## fix"},
		"by git":          {commit + "git worktree remove .", "", "Own\n## fix"},
		"by rm":           {commit + `D=$PWD; cd ..; rm -r "$D"`, "", "Own\n## fix"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newOrchard(t).clone()
			w := o.cut(Request{Branch: "fix", For: "card", Foreign: true}).Worktree
			o.sh(w.Dir, c.before)
			if exists(w.Dir) {
				must(t, o.remove(w, o.losses(w).Digest))
			}
			o.sh(o.dir, c.after)
			must(t, o.Refresh())
			former, found := o.FindRemoved(filepath.Join(w.Dir, "web"))
			if !found {
				t.Fatal("it is forgotten")
			}
			created, _, err := o.Recreate(t.Context(), o.git, former)
			must(t, err)
			o.expect(w.Dir, subject+"; git status --short --branch", c.want)
			if !slices.Equal(o.List().Get(), []Worktree{w}) || created.CommitLost != (name == "commit gone too") {
				t.Errorf("got %+v in %+v", created, o.List().Get())
			}
		})
	}
}

func TestWhatGitStillHoldsOfADeletedFolderIsALoss(t *testing.T) {
	t.Parallel()
	o := withSubmodules(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	o.sh(w.Dir, `echo pears >web/crop; git add .; D=$PWD; cd ..; rm -r "$D"`)
	if l := o.losses(w); !slices.Equal(slices.Concat(l.Uncommitted, l.Submodules), []string{"web/crop", "lib"}) {
		t.Errorf("got %+v", l)
	}
}
