package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"perch/internal/base/shelltest"
	"perch/internal/tool/diff"
)

func (r repo) changes(since Since) (Changes, error) {
	c, _ := Find(r.dir)
	return r.program.Changes(r.t.Context(), c, since, 0)
}

func (r repo) expectChanged(since Since, want ...string) Changes {
	r.t.Helper()
	changes, err := r.changes(since)
	must(r.t, err)
	d, err := diff.Parse(changes.Patch)
	must(r.t, err)
	var got []string
	for _, f := range d.Files {
		got = append(got, f.Path)
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("got %q, want %q, in\n%s", got, want, changes.Patch)
	}
	return changes
}

func TestBranchChangesAddTheCommitsToTheUncommittedOnes(t *testing.T) {
	r := newRepo(t)
	r.write("first", "1\n")
	r.expectChanged(LastCommit, "first")
	r.commit("first", "1\n")
	r.git("switch", "-c", "topic")
	r.commit("committed", "1\n")
	r.write("first", "2\n")
	r.write("staged", "1\n")
	r.git("add", "staged")
	r.write("new/untracked", "1\n")
	r.expectChanged(LastCommit, "first", "staged", "new/untracked")
	r.expectChanged(BranchPoint, "committed", "first", "staged", "new/untracked")
}

func TestUntrackedFilesMakeAPatchThatGitApplies(t *testing.T) {
	shelltest.UnixOnly(t, "links, modes and a line break in a name")
	r := newRepo(t)
	r.commit("first", "1\n")
	r.write("a b", "no newline")
	r.write("café \"x\"\t\n", "dos\r\n\r\n")
	r.write("empty", "")
	must(t, os.Symlink("first", filepath.Join(r.dir, "link")))
	must(t, os.WriteFile(filepath.Join(r.dir, "run"), []byte("true\n"), 0o700))
	patch := filepath.Join(t.TempDir(), "patch")
	must(t, os.WriteFile(patch, r.expectChanged(LastCommit, "a b", "café \"x\"\t\n", "empty", "link", "run").Patch, 0o600))
	r.git("apply", "--cached", patch)
	applied := r.git("write-tree")
	r.git("add", "--all")
	if applied != r.git("write-tree") {
		t.Errorf("the patch makes other files:\n%s", r.git("diff", applied))
	}
}

func TestUntrackedFilesThatAreLeftOutAreCounted(t *testing.T) {
	r := newRepo(t)
	r.write("a.png", "\x00")
	r.write("big", strings.Repeat("x", maxUntrackedSize+1))
	for i := range maxUntracked {
		r.write("out/"+strconv.Itoa(i), "")
	}
	changes, err := r.changes(LastCommit)
	d, _ := diff.Parse(changes.Patch)
	if err != nil || changes.LeftOut != 3 || len(d.Files) != maxUntracked-1 || !d.Files[0].Binary {
		t.Errorf("%d files, %d left out, %v", len(d.Files), changes.LeftOut, err)
	}
}

func TestReadingChangesRunsNothingAndLeavesTheIndexAlone(t *testing.T) {
	r := newRepo(t)
	r.commit(".gitattributes", "* diff=own filter=own\n")
	r.commit("edited", "1\n")
	r.commit("touched", "1\n")
	r.git("config", "diff.noprefix", "true")
	r.git("config", "color.ui", "always")
	for _, key := range []string{"diff.external", "diff.own.command", "diff.own.textconv", "filter.own.clean", "core.fsmonitor"} {
		defer r.plant(key)()
	}
	r.write("edited", "2\n")
	must(t, os.Chtimes(filepath.Join(r.dir, "touched"), time.Time{}, time.Now().Add(time.Hour)))
	index := filepath.Join(r.dir, ".git", "index")
	before := readSmall(index, 1<<20)
	r.expectChanged(LastCommit, "edited")
	if !slices.Equal(before, readSmall(index, 1<<20)) {
		t.Error("the index was rewritten")
	}
}

func TestChangesOverTheLimitAreRefused(t *testing.T) {
	r := newRepo(t)
	r.commit("first", "1\n")
	for i := range 5 {
		r.write(strconv.Itoa(i), strings.Repeat("x", diff.MaxBytes/5+1))
	}
	r.git("add", "--intent-to-add", ".")
	if _, err := r.changes(LastCommit); !errors.Is(err, diff.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	r.git("commit", "--all", "-m", "Fill")
	if patch, err := r.compare("HEAD^", "HEAD"); !errors.Is(err, diff.ErrTooLarge) {
		t.Errorf("between commits, got %d bytes and %v", len(patch), err)
	}
}

func (r repo) compare(base, head string) ([]byte, error) {
	c, _ := Find(r.dir)
	return r.program.Compare(r.t.Context(), c, base, head, 0)
}

func TestCompareLeavesOutWhatTheBaseHasGained(t *testing.T) {
	r := newRepo(t)
	r.commit("first", "1\n")
	r.git("branch", "topic")
	r.commit("later", "1\n")
	r.git("switch", "topic")
	r.commit("first", "2\n")
	if patch, err := r.compare("main", "topic"); err != nil || !strings.HasSuffix(string(patch), "@@\n-1\n+2\n") {
		t.Errorf("got %q, %v", patch, err)
	}
}
