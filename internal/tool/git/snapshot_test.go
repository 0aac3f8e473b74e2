package git

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/base/shelltest"
)

func (r repo) snapshots() Snapshots { return Snapshots{Program: r.program, Dir: r.t.TempDir()} }

func (r repo) found() Checkout {
	c, _ := Find(r.dir)
	return c
}

func (r repo) snapshot(s Snapshots) Snapshot {
	r.t.Helper()
	snapshot, err := s.Take(r.t.Context(), r.found())
	must(r.t, err)
	return snapshot
}

func (r repo) trial(s Snapshots) Trial {
	r.t.Helper()
	trial, err := s.Try(r.t.Context(), r.found(), r.snapshot(s))
	must(r.t, err)
	return trial
}

func (r repo) addWorktree(branch string) repo {
	dir := filepath.Join(r.t.TempDir(), branch)
	r.git("worktree", "add", "--quiet", "-b", branch, dir)
	return r.at(dir)
}

func (r repo) expectConflicts(s Snapshots, other repo, want ...string) {
	r.t.Helper()
	if got, err := s.Conflicts(r.t.Context(), r.found(), r.trial(s), other.trial(s)); err != nil || !slices.Equal(got, want) {
		r.t.Errorf("the conflicts are %q, %v, want %q", got, err, want)
	}
}

func contentsOf(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		all[path] = string(readSmall(path, 1<<20))
		return err
	}))
	return all
}

func TestASnapshotIsTheTreeThatAddingEverythingWouldGive(t *testing.T) {
	shelltest.UnixOnly(t, "links, modes and a line break in a name")
	t.Parallel()
	r, random := newRepo(t), rand.New(rand.NewPCG(1, 8))
	s, names := r.snapshots(), []string{"a", "a/b", "c d", "é\nf", "-g", "h/i/j", "h", "x.log"}
	r.write(".gitignore", "*.log\n")
	for round := range 10 {
		for range 4 {
			name := names[random.IntN(len(names))]
			top, _, _ := strings.Cut(name, "/")
			must(t, os.RemoveAll(filepath.Join(r.dir, top)))
			switch random.IntN(5) {
			case 0:
			case 1:
				must(t, os.Symlink(".", filepath.Join(r.dir, top)))
			default:
				r.write(name, fmt.Sprint(random.IntN(9)))
			}
		}
		got := r.snapshot(s)
		r.git("add", "--all")
		if want := r.git("write-tree"); got.Tree != want {
			t.Fatalf("round %d: the tree is %s, want %s", round, got.Tree, want)
		}
		r.git("commit", "--allow-empty", "-m", "Round")
		if after := r.snapshot(s); after.ID != got.ID {
			t.Fatalf("round %d: a commit changed the ID", round)
		}
	}
}

func TestFilesThatAreSetAsideChangeTheTreeButNotTheID(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("crop", "pears\n")
	r.program.Aside = ".perch/tasks"
	s := r.snapshots()
	last := r.snapshot(s)
	for _, edit := range [][2]string{{".perch/tasks/a.md", "todo"}, {".perch/tasks/a.md", "done"}, {"web/.perch/tasks/b.md", "todo"}, {"my.perch/tasks/c.go", "code"}} {
		r.write(edit[0], edit[1])
		now := r.snapshot(s)
		if now.Tree == last.Tree || (now.ID != last.ID) != (edit[1] == "code") {
			t.Errorf("after an edit of %s: %+v, from %+v", edit[0], now, last)
		}
		r.git("add", "--all")
		last = now
	}
}

func TestEditsThatTheTreeLacksStillChangeTheID(t *testing.T) {
	t.Parallel()
	r, inner := newRepo(t), newRepo(t)
	inner.commit("seed", "1")
	r.commit("assumed", "1")
	r.commit("skipped", "1")
	r.git("-c", "protocol.file.allow=always", "submodule", "add", inner.dir, "sub")
	r.git("update-index", "--assume-unchanged", "assumed")
	r.git("update-index", "--skip-worktree", "skipped")
	s := r.snapshots()
	last := r.snapshot(s)
	for _, edit := range [][2]string{{"assumed", "22"}, {"skipped", "22"}, {"sub/seed", "22"}, {"huge", strings.Repeat("x", maxSnapshotFile+1)}} {
		r.write(edit[0], edit[1])
		now := r.snapshot(s)
		if now.ID == last.ID || now.Tree != last.Tree {
			t.Errorf("after an edit of %s: %+v, from %+v", edit[0], now, last)
		}
		last = now
	}
}

func TestTrialMergesChangeNothingAndRunNothing(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("crop", "apples\n")
	r.commit(".gitattributes", "crop filter=f merge=m diff=d\nlog merge=union\n")
	other := r.addWorktree("other")
	for _, key := range []string{"filter.f.clean", "filter.f.smudge", "merge.m.driver", "diff.d.textconv", "core.fsmonitor", "gpg.program"} {
		defer r.plant(key)()
	}
	r.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch hooked\n")
	must(t, os.Chmod(filepath.Join(r.dir, ".git/hooks/post-index-change"), 0o700))
	r.write(".git/index.lock", "")
	for side, text := range map[string]string{r.dir: "pears and more\n", other.dir: "plums and more\n"} {
		for _, name := range []string{"crop", "log", "new"} {
			r.at(side).write(name, text)
		}
	}
	before := contentsOf(t, r.dir)
	r.expectConflicts(r.snapshots(), other, "crop", "new")
	if !maps.Equal(before, contentsOf(t, r.dir)) {
		t.Error("the checkout or its repository was changed")
	}
}

func TestAConflictWithTheBaseIsNotBlamedOnAnotherCheckout(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("crop", "1\n2\n3\n4\n5\n")
	s, early := r.snapshots(), r.addWorktree("early")
	early.write("crop", "one\n2\n3\n4\n5\n")
	r.commit("crop", "1\n2\n3\n4\nfive\n")
	if files := early.trial(s).WithBase; files != nil {
		t.Errorf("edits of different lines conflict in %q", files)
	}
	r.commit("crop", "uno\n2\n3\n4\nfive\n")
	if files := early.trial(s).WithBase; !slices.Equal(files, []string{"crop"}) {
		t.Errorf("it conflicts with its base in %q", files)
	}
	late := r.addWorktree("late")
	late.write("shed", "spade\n")
	early.expectConflicts(s, late)
	early.expectConflicts(s, r)
	early.write("shed/rake", "rake\n")
	early.expectConflicts(s, late, "shed")
}

func TestAWatcherSeesAnEditInAFolderThatWasEmpty(t *testing.T) {
	t.Parallel()
	r, edited := newRepo(t), make(chan struct{}, 100)
	must(t, os.MkdirAll(filepath.Join(r.dir, "a", "b"), 0o700))
	w, err := NewWatcher(r.found(), &WatchBudget{}, func() { edited <- struct{}{} })
	must(t, err)
	defer w.Close()
	must(t, w.Reset(t.Context(), r.program))
	if !w.Quiet() {
		t.Error("it is not quiet before any edit")
	}
	r.write("a/b/c", "new")
	<-edited
	if w.Quiet() {
		t.Error("it is quiet after an edit")
	}
}

func TestWatchersShareOneBudget(t *testing.T) {
	t.Parallel()
	r, budget := newRepo(t), &WatchBudget{Folders: 5}
	r.write("a/b/c", "new")
	watch := func() (*Watcher, error) {
		w, err := NewWatcher(r.found(), budget, func() {})
		must(t, err)
		t.Cleanup(w.Close)
		return w, w.Reset(t.Context(), r.program)
	}
	first, err := watch()
	must(t, err)
	must(t, first.Reset(t.Context(), r.program))
	second, err := watch()
	if !errors.Is(err, errTooLargeToWatch) {
		t.Fatalf("three more folders gave %v", err)
	}
	first.Close()
	must(t, second.Reset(t.Context(), r.program))
}

// BenchmarkConflictsAfterATurn has 12 worktrees of 20,000 files, each with changes. An op is what follows one turn:
// a snapshot, and trial merges with the base and the 11 others.
func BenchmarkConflictsAfterATurn(b *testing.B) {
	const sessions, folders, files = 12, 400, 20_000
	r := newRepo(b)
	r.git("config", "gc.auto", "0") // it would go on in the background
	for i := range files {
		r.write(fmt.Sprintf("%d/%d", i%folders, i), fmt.Sprintln("apples", i))
	}
	r.git("add", ".")
	r.git("commit", "--quiet", "-m", "Plant")
	s := r.snapshots()
	var others []Trial
	own := r.addWorktree("own")
	for i := range sessions - 1 {
		r.write("0/0", fmt.Sprintln("pears", i))
		r.write(fmt.Sprintf("%d/new", i), "plums\n")
		others = append(others, r.trial(s)) // a trial does not depend on the worktree that it came from
	}
	r.git("commit", "--quiet", "-am", "Move the base")
	for turn := 0; b.Loop(); turn++ {
		own.write("0/0", fmt.Sprintln("figs", turn))
		trial := own.trial(s)
		for _, other := range others {
			if files, err := s.Conflicts(b.Context(), own.found(), trial, other); err != nil || len(files) != 1 {
				b.Fatal(files, err)
			}
		}
	}
}
