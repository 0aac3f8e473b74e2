package git

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestUnbornBranchCountsFromNothing(t *testing.T) {
	r := newRepo(t)
	r.expect(Status{Branch: "main"})
	r.write("staged", "1\n2\n")
	r.git("add", "staged")
	r.expect(Status{Branch: "main", Dirty: true, Added: 2})
}

func TestLinesRunFromTheMergeBaseToTheWorkingTree(t *testing.T) {
	r := newRepo(t)
	r.commit("trees", "apple\npear\nplum\n")
	r.git("branch", "graft")
	r.commit("elsewhere", "not\nour\nwork\n")
	r.git("checkout", "graft")
	r.expect(Status{Branch: "graft"})
	r.commit("trees", "apple\npear\nquince\n")
	r.expect(Status{Branch: "graft", Added: 1, Removed: 1})
	r.write("trees", "apple\nquince\n")
	r.expect(Status{Branch: "graft", Dirty: true, Added: 1, Removed: 2})
}

func TestUntrackedTextCountsAsItWouldOnceAdded(t *testing.T) {
	r := newRepo(t)
	r.commit(".gitignore", "*.log\n")
	r.write("new folder/é.txt", "1\nno end of line")
	r.write("empty", "")
	r.write("binary", "1\n\x00\n")
	r.write("ignored.log", "1\n")
	want := Status{Branch: "main", Dirty: true, Added: 2}
	r.expect(want)
	r.git("add", ".")
	r.expect(want)
}

func TestRenamingChangesNoLines(t *testing.T) {
	r := newRepo(t)
	r.commit("old", "1\n2\n")
	r.git("mv", "old", "new")
	r.expect(Status{Branch: "main", Dirty: true})
}

func TestDetachedHeadShowsItsCommit(t *testing.T) {
	r := newRepo(t)
	r.commit("a", "1\n")
	r.git("checkout", "--detach")
	r.expect(Status{Branch: r.git("rev-parse", "--short=7", "HEAD")})
}

func TestUnrelatedHistoryCountsOnlyWhatIsUncommitted(t *testing.T) {
	r := newRepo(t)
	r.commit("a", "1\n")
	r.git("checkout", "--orphan", "pages")
	r.commit("b", "1\n")
	r.write("b", "1\n2\n")
	r.expect(Status{Branch: "pages", Dirty: true, Added: 1})
}

func TestDefaultBranchIsTheRemotes(t *testing.T) {
	upstream := newRepo(t)
	upstream.commit("a", "1\n")
	upstream.git("checkout", "-b", "develop")
	upstream.commit("b", "1\n")
	r := upstream.at(t.TempDir())
	r.git("clone", upstream.dir, ".")
	r.commit("unpushed", "1\n2\n")
	r.expect(Status{Branch: "develop", Added: 2})
	r.git("checkout", "-b", "graft")
	r.expect(Status{Branch: "graft"})
}

func TestSubfolderOfALinkedWorktreeHasThatOnesBranch(t *testing.T) {
	r := newRepo(t)
	r.commit("deep/a", "1\n")
	r.git("worktree", "add", "-b", "graft", "linked")
	r.write("linked/top", "1\n")
	r.program.Env = append(r.program.Env, "GIT_DIR="+filepath.Join(r.dir, ".git"))
	r.at(filepath.Join(r.dir, "linked", "deep")).expect(Status{Branch: "graft", Dirty: true, Added: 1})
}

func TestMissingGitIsAnError(t *testing.T) {
	r := newRepo(t)
	r.program.Path = filepath.Join(r.dir, "none")
	if got, err := r.status(); err == nil {
		t.Errorf("got %+v", got)
	}
}

func TestIndexIsNeverRewritten(t *testing.T) {
	r := newRepo(t)
	r.commit("a", "1\n")
	must(t, os.Chtimes(filepath.Join(r.dir, "a"), time.Time{}, time.Unix(1e9, 0))) // which git would like to note
	index := filepath.Join(r.dir, ".git", "index")
	before, err := os.ReadFile(index)
	must(t, err)
	r.expect(Status{Branch: "main"})
	if after, _ := os.ReadFile(index); string(after) != string(before) {
		t.Error("the index changed")
	}
}

func TestRepositorysOwnProgramsNeverRun(t *testing.T) {
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.Own.command", "diff.Own.textconv", "filter.Own.clean", "filter.Own.process"} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.commit("a", "1\n")
			r.write(".git/info/attributes", "* diff=Own filter=Own\n")
			expectNoRun := r.plant(key)
			r.git("config", "filter.Own.required", "true")
			r.write("a", "2\n")
			r.expect(Status{Branch: "main", Dirty: true, Added: 1, Removed: 1})
			expectNoRun()
		})
	}
}

func TestFilterThatCannotBeBlankedStopsTheReading(t *testing.T) {
	r := newRepo(t)
	r.git("config", "filter.a=b.clean", "cat")
	if got, err := r.status(); err == nil {
		t.Errorf("got %+v", got)
	}
}

func TestSubmodulesProgramsNeverRun(t *testing.T) {
	r := newRepo(t)
	r.git("init", "inner")
	inner := r.at(filepath.Join(r.dir, "inner"))
	inner.commit("a", "1\n")
	r.git("add", "inner")
	r.git("commit", "-m", "inner")
	inner.write(".git/info/attributes", "* filter=Own\n")
	inner.write("a", "2\n")
	expectNoRun := inner.plant("filter.Own.clean")
	r.expect(Status{Branch: "main"})
	expectNoRun()
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	upstream := newRepo(t)
	upstream.commit("a", "1\n")
	upstream.git("checkout", "-b", "graft")
	upstream.commit("a", "2\n")
	upstream.git("checkout", "main")
	upstream.git("config", "uploadpack.allowFilter", "true")
	r := upstream.at(t.TempDir())
	r.git("clone", "--no-local", "--filter=blob:none", "--branch=graft", upstream.dir, ".")
	expectNoRun := r.plant("remote.origin.uploadpack")
	if got, err := r.status(); got != (Status{Branch: "graft", Position: got.Position}) || err == nil {
		t.Errorf("got %+v, %v, want the branch and an error for the lines", got, err)
	}
	expectNoRun()
}

func TestAFolderThatIsSetAsideIsNoChange(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit("web/.perch/tasks/old.md", "todo\n")
	r.write("web/.perch/tasks/old.md", "done\n")
	r.write(".perch/tasks/new.md", "todo\n")
	r.program.Aside = ".perch/tasks"
	for _, want := range []int{0, 1} {
		status, err := r.status()
		if err != nil || status.Added != want || status.Removed != 0 || status.Dirty != (want > 0) {
			t.Errorf("with %d other changes: %+v, %v", want, status, err)
		}
		r.write("crop", "pears\n")
	}
}
