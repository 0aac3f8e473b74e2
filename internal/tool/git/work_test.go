package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// branchOff returns a repository with one commit, and a worktree of it on the branch topic.
func branchOff(t *testing.T) (main, topic repo) {
	t.Parallel()
	main = newRepo(t)
	main.commit("shared", "one\n")
	return main, main.worktreeFrom("main")
}

func (r repo) worktreeFrom(start string) repo {
	dir := filepath.Join(r.t.TempDir(), "topic")
	r.git("worktree", "add", "--no-track", "-b", "topic", dir, start)
	return r.at(dir)
}

// cloned is branchOff for a clone of origin.
func cloned(t *testing.T) (origin, main, topic repo) {
	t.Parallel()
	origin = newRepo(t)
	origin.commit("shared", "one\n")
	main = origin.at(t.TempDir())
	main.git("clone", origin.dir, ".")
	return origin, main, main.worktreeFrom("origin/main")
}

func (r repo) work() Work {
	c, _ := Find(r.dir)
	return Work{Program: r.program, Checkout: c, Print: func(string) {}, CheckIdle: func(Checkout) error { return nil }}
}

func (r repo) hook(name, script string) {
	c, _ := Find(r.dir)
	must(r.t, os.MkdirAll(filepath.Join(c.Repository(), "hooks"), 0o700))
	must(r.t, os.WriteFile(filepath.Join(c.Repository(), "hooks", name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

// everything describes the branches, and the checkout's index and files.
func (r repo) everything() string {
	c, _ := Find(r.dir)
	all := []string{c.unfinished(), r.git("for-each-ref", local, "refs/stash"), r.git("ls-files", "--stage"), r.git("status", "--short")}
	entries, err := os.ReadDir(r.dir)
	must(r.t, err)
	for _, entry := range entries {
		all = append(all, entry.Name(), string(readSmall(filepath.Join(r.dir, entry.Name()), maxPointer)))
	}
	return strings.Join(all, "\n")
}

func (r repo) position() Position {
	status, err := r.status()
	must(r.t, err)
	return status.Position
}

func TestARefusedStepChangesNothing(t *testing.T) {
	commit := func(w Work) error { return w.Commit(context.Background(), "Round") }
	sync := func(w Work) error { return w.Sync(context.Background(), false) }
	land := func(w Work) error { return w.Land(context.Background(), "") }
	squash := func(w Work) error { return w.Land(context.Background(), "Round") }
	push := func(w Work) error { _, err := w.Push(context.Background()); return err }
	busy := func(step func(Work) error) func(Work) error {
		return func(w Work) error {
			w.CheckIdle = func(Checkout) error { return errors.New("in a turn") }
			return step(w)
		}
	}
	diverge := func(main, topic repo) { main.commit("theirs", "1"); topic.commit("ours", "1") }
	conflict := func(main, topic repo) { main.commit("shared", "main\n"); topic.commit("shared", "topic\n") }
	halfDone := func(r repo, args ...string) {
		_, err := r.work().runner().run(context.Background(), args...)
		if err == nil {
			r.t.Fatal("no conflict")
		}
	}
	ignoring := func(r repo) { r.commit(".gitignore", "secret\n"); r.write("secret", "mine") }
	for _, c := range []struct {
		name, says string
		step       func(Work) error
		prepare    func(main, topic repo)
	}{
		{"nothing to commit", "nothing to commit", commit, func(_, _ repo) {}},
		{"commit hook", "nothing was committed", commit, func(_, topic repo) {
			topic.write("shared", "staged")
			topic.git("add", "shared")
			topic.write("shared", "edited")
			topic.write("new", "1")
			topic.hook("pre-commit", "exit 1")
		}},
		{"conflict markers", "resolve the conflicts in shared", commit, func(main, topic repo) { conflict(main, topic); halfDone(topic, "merge", "main") }},
		{"commit in a rebase", "rebase is unfinished", commit, func(main, topic repo) { conflict(main, topic); halfDone(topic, "rebase", "main") }},
		{"commit in a turn", "in a turn", busy(commit), func(_, topic repo) { topic.write("new", "1") }},
		{"sync conflict", "conflicts with main in shared", sync, conflict},
		{"sync in a merge", "merge is unfinished", sync, func(main, topic repo) { conflict(main, topic); halfDone(topic, "merge", "main") }},
		{"sync hook", "merge was undone", sync, func(main, topic repo) { diverge(main, topic); topic.hook("pre-merge-commit", "exit 1") }},
		{"sync uncommitted", "commit the changes first", sync, func(main, topic repo) { diverge(main, topic); topic.write("ours", "2") }},
		{"sync over an edit", "was not updated", sync, func(main, topic repo) {
			main.git("config", "merge.autoStash", "true")
			main.commit("shared", "main\n")
			topic.write("shared", "mine")
		}},
		{"sync over an ignored file", "overwrite the ignored ./secret", sync, func(main, topic repo) { main.commit("secret", "theirs"); ignoring(topic) }},
		{"sync in a turn", "in a turn", busy(sync), diverge},
		{"sync detached", "no branch", sync, func(_, topic repo) { topic.git("switch", "--detach") }},
		{"nothing to land", "no commits", land, func(_, _ repo) {}},
		{"land conflict", "conflicts with main in shared", land, conflict},
		{"squash conflict", "conflicts with main in shared", squash, conflict},
		{"land uncommitted", "commit the changes first", land, func(main, topic repo) { diverge(main, topic); topic.write("new", "1") }},
		{"land over an edit", "was not updated", land, func(main, topic repo) { topic.commit("shared", "topic\n"); main.write("shared", "mine") }},
		{"land over a new file", "was not updated", squash, func(main, topic repo) { diverge(main, topic); main.write("ours", "mine") }},
		{"land over an ignored file", "was not updated", land, func(main, topic repo) { topic.commit("secret", "theirs"); ignoring(main) }},
		{"land hook", "pre-merge-commit hook", land, func(main, topic repo) { diverge(main, topic); topic.hook("pre-merge-commit", "exit 1") }},
		{"squash hook", "pre-commit hook", squash, func(main, topic repo) { diverge(main, topic); topic.hook("pre-commit", "exit 1") }},
		{"squash message hook", "commit-msg hook", squash, func(main, topic repo) { diverge(main, topic); topic.hook("commit-msg", "exit 1") }},
		{"land in a turn", "in a turn", busy(land), diverge},
		{"land in a merge", "merge is unfinished", land, func(main, topic repo) {
			main.git("switch", "-c", "other")
			main.commit("other", "1")
			main.git("switch", "main")
			diverge(main, topic)
			main.git("merge", "--no-commit", "other")
		}},
		{"land in a rebase", "refusing to fetch", land, func(main, topic repo) {
			diverge(main, topic)
			halfDone(main, "rebase", "--exec", "false", "HEAD~")
		}},
		{"push with no remote", "in no remote", push, diverge},
	} {
		t.Run(c.name, func(t *testing.T) {
			main, topic := branchOff(t)
			c.prepare(main, topic)
			before := main.everything() + topic.everything()
			if err := c.step(topic.work()); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %q", err, c.says)
			}
			if after := main.everything() + topic.everything(); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestCommitTakesEverythingAndPrintsItsHooks(t *testing.T) {
	_, topic := branchOff(t)
	topic.write("new", "1")
	topic.hook("pre-commit", "echo fetching https://token@example.com >&2")
	var output []string
	w := topic.work()
	w.Print = func(line string) { output = append(output, line) }
	must(t, w.Commit(t.Context(), "#7 Round"))
	if got := topic.git("show", "--name-only", "--format=%s"); got != "#7 Round\n\nnew" || output[0] != "fetching https://example.com" {
		t.Errorf("committed %q, and printed %q", got, output)
	}
}

func TestLandKeepsUnsavedWorkInTheBasesCheckout(t *testing.T) {
	main, topic := branchOff(t)
	main.commit("theirs", "1")
	main.write("shared", "mine")
	topic.commit("ours", "1")
	if at := topic.position(); at.Ahead != 1 || at.Behind != 1 || at.Base != "main" || !at.OnBranch || at.Landed {
		t.Errorf("before: %+v", at)
	}
	must(t, topic.work().Land(t.Context(), ""))
	if got := main.git("status", "--short") + main.git("ls-files"); got != "M sharedours\nshared\ntheirs" {
		t.Errorf("the base's checkout has %q", got)
	}
	if at := topic.position(); at.Ahead != 0 || !at.Landed {
		t.Errorf("after: %+v", at)
	}
}

func TestFilesThatAreSetAsideHoldUpNoMergeAndOutliveOneThatIsUndone(t *testing.T) {
	main, topic := branchOff(t)
	topic.commit(".perch/tasks/old.md", "todo")
	topic.write(".perch/tasks/old.md", "done")
	topic.write(".perch/tasks/new.md", "todo")
	topic.program.Aside = ".perch/tasks"
	main.commit("theirs", "1")
	cards := topic.git("status", "--short")

	topic.hook("pre-merge-commit", "exit 1")
	if err := topic.work().Sync(t.Context(), false); err == nil || !strings.Contains(err.Error(), "undone") {
		t.Fatalf("a hook that refuses gave %v", err)
	}
	topic.hook("pre-merge-commit", "exit 0")
	must(t, topic.work().Sync(t.Context(), false))
	must(t, topic.work().Land(t.Context(), "Round"))
	if got := topic.git("status", "--short"); got != cards {
		t.Errorf("the changes are %q, want %q", got, cards)
	}
}

func TestLandTakesItsMessageFromTheHooksButNoFilesThatTheyChange(t *testing.T) {
	main, topic := branchOff(t)
	topic.commit("ours", "1")
	topic.hook("prepare-commit-msg", `echo "From: $2" >>"$1"`)
	topic.hook("commit-msg", `echo "Change-Id: 7" >>"$1"; echo 2 >ours`)
	if err := topic.work().Land(t.Context(), "Round"); err == nil || exists(filepath.Join(main.dir, "ours")) {
		t.Fatalf("a hook that edits a file gave %v", err)
	}
	topic.git("commit", "--all", "--message", "Format")
	must(t, topic.work().Land(t.Context(), "Round"))
	if got := main.git("log", "-1", "--format=%B"); got != "Round\nFrom: message\nChange-Id: 7" {
		t.Errorf("the message is %q", got)
	}
}

func TestEveryCommitIsSignedIfTheUserSignsTheirs(t *testing.T) {
	main, topic := branchOff(t)
	signer := filepath.Join(t.TempDir(), "gpg")
	must(t, os.WriteFile(signer, []byte(`#!/bin/sh
cat >/dev/null
printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf -- '-----BEGIN PGP SIGNATURE-----\n\n-----END PGP SIGNATURE-----\n'
`), 0o700))
	main.git("config", "gpg.program", signer)
	w, ctx := topic.work(), t.Context()
	for i, step := range []struct {
		branch string
		take   func() error
	}{
		{"topic", func() error { topic.write("new", "1"); return w.Commit(ctx, "Round") }},
		{"topic", func() error { return w.Sync(ctx, false) }},
		{"main", func() error { return w.Land(ctx, "") }},
		{"main", func() error { return w.Land(ctx, "Round") }},
	} {
		main.git("config", "commit.gpgSign", "false")
		main.commit(fmt.Sprint("theirs", i), "1")
		topic.commit(fmt.Sprint("ours", i), "1")
		main.git("config", "commit.gpgSign", "true")
		must(t, step.take())
		if commit := main.git("cat-file", "commit", step.branch); !strings.Contains(commit, "gpgsig") {
			t.Errorf("step %d made %s", i, commit)
		}
	}
}

func TestSquashLeavesOutCommitsThatWereOnlyFetched(t *testing.T) {
	origin, main, topic := cloned(t)
	main.git("switch", "--detach")
	origin.commit("theirs", "1")
	must(t, topic.work().Sync(t.Context(), false))
	topic.commit("first", "1")
	topic.commit("second", "1")
	must(t, topic.work().Land(t.Context(), "Both"))
	if got := main.git("log", "--format=%s", "main"); got != "Both\ntheirs\nshared" {
		t.Errorf("main has %q", got)
	}
	if err := topic.work().Land(t.Context(), "Again"); err == nil || !topic.position().Landed {
		t.Errorf("landing again gave %v, at %+v", err, topic.position())
	}
}

func TestSyncTakesLocalCommitsUnlessToldNotTo(t *testing.T) {
	origin, main, topic := cloned(t)
	origin.commit("public", "1")
	main.commit("private", "1")
	topic.commit("ours", "1")
	must(t, topic.work().Sync(t.Context(), true))
	if got := topic.git("ls-files"); got != "ours\npublic\nshared" {
		t.Errorf("the remote's gave %q", got)
	}
	must(t, topic.work().Sync(t.Context(), false))
	if at := topic.position(); at.Behind != 0 || !exists(filepath.Join(topic.dir, "private")) {
		t.Errorf("both gave %+v", at)
	}
}

func TestWorkGoesBackToTheBaseThatWasChosen(t *testing.T) {
	main, topic := branchOff(t)
	main.git("branch", "release")
	must(t, os.WriteFile(filepath.Join(topic.work().Checkout.gitDir, baseFile), []byte(main.git("rev-parse", "HEAD")+"\nrefs/heads/release\n"), 0o600))
	topic.commit("fix", "1")
	must(t, topic.work().Land(t.Context(), ""))
	if got := main.git("branch", "--format=%(refname:short)", "--contains", "topic"); got != "release\ntopic" {
		t.Errorf("the fix is on %q", got)
	}
}

func TestPushNeverForcesAndNeverMovesTheBase(t *testing.T) {
	origin, main, topic := cloned(t)
	topic.git("branch", "--set-upstream-to=origin/main")
	topic.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	topic.commit("ours", "1")
	pushed, err := topic.work().Push(t.Context())
	must(t, err)
	if want := (Pushed{"origin", "topic", origin.git("rev-parse", "topic"), "main"}); pushed != want || topic.position().Unpushed != 0 {
		t.Errorf("got %+v, want %+v", pushed, want)
	}
	before := origin.everything()
	topic.git("commit", "--amend", "-m", "Rewritten")
	main.commit("private", "1")
	for _, r := range []repo{topic, main} {
		if _, err := r.work().Push(t.Context()); err == nil || origin.everything() != before {
			t.Errorf("a push from %s gave %v", r.dir, err)
		}
	}
}
