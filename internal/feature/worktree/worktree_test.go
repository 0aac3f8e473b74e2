package worktree

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"perch/internal/base/shelltest"
	"perch/internal/tool/git"
	"perch/persist"
)

// orchard is a repository with one commit and no remote, in a folder with an awkward name.
type orchard struct {
	*Store
	t   *testing.T
	dir string
	git git.Program
}

func newOrchard(t *testing.T) orchard {
	path, err := exec.LookPath("git")
	must(t, err)
	o := orchard{Store: NewStore(persist.HomeAt(t.TempDir())), t: t, dir: filepath.Join(persist.Resolve(t.TempDir()), awkward(`it's "果樹 園"`))}
	o.git = git.Program{Path: path, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Pat", "GIT_COMMITTER_NAME=Pat", "EMAIL=pat@example.com",
	}}
	must(t, os.Mkdir(o.dir, 0o700))
	o.sh(o.dir, "git init -b main; mkdir web; echo apples >web/crop; printf '.env\nbuild/\n' >.gitignore; git add .; git commit -m Plant")
	return o
}

// awkward leaves of a name what this system allows in a file's.
func awkward(name string) string {
	if runtime.GOOS == "windows" {
		short := []rune(strings.ReplaceAll(name, `"`, ""))
		return string(short[:min(len(short), 16)]) // git there has 260 bytes for a whole path
	}
	return name
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (o orchard) sh(dir, script string) string {
	o.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, o.git.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		o.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (o orchard) cut(request Request) Created {
	o.t.Helper()
	created, release, err := o.Create(o.t.Context(), o.git, o.dir, request)
	must(o.t, err)
	release()
	return created
}

func (o orchard) losses(w Worktree) git.Losses {
	o.t.Helper()
	losses, err := w.Losses(o.t.Context(), o.git)
	must(o.t, err)
	return losses
}

func (o orchard) remove(w Worktree, confirmed string) error {
	return o.Remove(o.t.Context(), o.git, w.ID, confirmed, func(Worktree) error { return nil }, nil)
}

// traces is all that Create can leave behind.
func (o orchard) traces() string {
	return o.sh(o.dir, "ls ..; git for-each-ref refs/heads; git worktree list; ls .git/worktrees 2>/dev/null || true")
}

func TestCutAndRemovalLeaveNoTrace(t *testing.T) {
	o := newOrchard(t)
	before := o.traces()
	for _, branch := range []string{"plain", awkward(`修正/it's-"quoted"`), "$(x);&", awkward(strings.Repeat("果", 70))} {
		created := o.cut(Request{Branch: branch})
		if got := o.sh(created.Start, "git symbolic-ref --short HEAD"); got != branch || filepath.Dir(created.Dir) != filepath.Dir(o.dir) {
			t.Errorf("%s is on %s", created.Dir, got)
		}
		must(t, o.remove(created.Worktree, ""))
	}
	if after := o.traces(); after != before || len(o.List().Get()) > 0 {
		t.Errorf("left behind:\n%s\n%v", after, o.List().Get())
	}
}

func TestFailedCutLeavesNoTrace(t *testing.T) {
	for name, c := range map[string]struct{ setUp, branch, want string }{
		"checked out":     {"", "main", "checked out in"},
		"a tag":           {"git tag v1", "v1", "a tag called v1"},
		"under a branch":  {"", "main/fix", "'refs/heads/main' exists"},
		"like a flag":     {"", "-f", "cannot be a branch"},
		"like a revision": {"", "@{-1}", "cannot be a branch"},
		"no commit":       {"git update-ref -d HEAD", "fix", "no commit"},
		"failing filter":  {"echo '* filter=x' >.git/info/attributes; git config filter.x.smudge false; git config filter.x.required true", "fix", "filter"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrchard(t)
			o.sh(o.dir, c.setUp)
			before := o.traces()
			_, _, err := o.Create(t.Context(), o.git, o.dir, Request{Branch: c.branch})
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if after := o.traces(); after != before {
				t.Errorf("left behind:\n%s", after)
			}
		})
	}
}

func TestCutThatCannotBeSavedIsUndone(t *testing.T) {
	o := newOrchard(t)
	before := o.traces()
	must(t, os.Mkdir(o.file.Path(), 0o700))
	if _, _, err := o.Create(t.Context(), o.git, o.dir, Request{Branch: "fix"}); err == nil || o.traces() != before {
		t.Errorf("got %v, and left behind:\n%s", err, o.traces())
	}
}

func TestCutsAtOnceGetAFolderEachAndKeepTheSubfolder(t *testing.T) {
	o := newOrchard(t)
	starts := make([]string, 3)
	var cutting sync.WaitGroup
	for i, branch := range []string{"a/b", "a-b", "a_b"} {
		cutting.Go(func() {
			created, _, err := o.Create(t.Context(), o.git, filepath.Join(o.dir, "web"), Request{Branch: branch})
			starts[i] = strings.TrimPrefix(created.Start, o.dir)
			if err != nil {
				t.Error(err)
			}
		})
	}
	cutting.Wait()
	slices.Sort(starts)
	if !slices.Equal(starts, []string{filepath.FromSlash("-a-b-2/web"), filepath.FromSlash("-a-b-3/web"), filepath.FromSlash("-a-b/web")}) {
		t.Errorf("got %q", starts)
	}
}

func TestWorktreeIsRecognisedAfterEveryRenaming(t *testing.T) {
	o := newOrchard(t)
	first := o.cut(Request{Branch: "fix-the-report", For: "issue 7"})
	o.sh(o.dir, `git -C "$PWD-fix-the-report" branch -m other; git worktree move "$PWD-fix-the-report" ../moved`)
	again := o.cut(Request{Branch: "paginate-the-report", For: "issue 7"})
	if again.ID != first.ID || filepath.Base(again.Dir) != "moved" {
		t.Errorf("got %+v, want %+v in its new folder", again, first)
	}
}

func TestUsersOwnWorktreeInTheSamePlaceIsNotOurs(t *testing.T) {
	o := newOrchard(t)
	created := o.cut(Request{Branch: "fix"})
	o.sh(o.dir, `git worktree remove "$PWD-fix"; git worktree add "$PWD-fix" fix`)
	if err := o.remove(created.Worktree, ""); err == nil || !exists(created.Dir) {
		t.Errorf("it was removed: %v", err)
	}
}

func TestEveryLossIsNamedAndMustBeConfirmed(t *testing.T) {
	for script, want := range map[string]string{
		"echo pears >>web/crop": "web/crop",
		"git config status.showUntrackedFiles no; mkdir a; echo >'a/新 b'":          "a/新 b",
		"git update-index --assume-unchanged web/crop; echo pears >>web/crop":      "web/crop",
		"git update-index --skip-worktree web/crop; echo pears >>web/crop":         "web/crop",
		"echo key >.env; mkdir build; touch build/a build/b":                       ".env build/",
		"git commit --allow-empty -m Prune":                                        "Prune",
		"git switch --detach; git commit --allow-empty -m Prune":                   "Prune",
		"git clone . sub; git add sub; git commit -m Graft; git branch -c another": "sub",
	} {
		o := newOrchard(t)
		w := o.cut(Request{Branch: "fix"}).Worktree
		o.sh(w.Dir, script)
		l := o.losses(w)
		if got := strings.Join(slices.Concat(l.Uncommitted, l.Unpushed, l.Ignored, l.Submodules), " "); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
		if err := o.remove(w, ""); !errors.Is(err, ErrUnconfirmed) {
			t.Errorf("%s: got %v", script, err)
		}
		must(t, o.remove(w, l.Digest))
		if exists(w.Dir) {
			t.Errorf("%s: it is still there", script)
		}
	}
}

func TestConfirmationLapsesWhenANamedFileChanges(t *testing.T) {
	o := newOrchard(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	o.sh(w.Dir, "echo >notes")
	seen := o.losses(w)
	o.sh(w.Dir, "echo more >>notes")
	if err := o.remove(w, seen.Digest); !errors.Is(err, ErrUnconfirmed) {
		t.Errorf("got %v", err)
	}
}

func TestConfirmationOutlastsWritesToAnIgnoredFileButTheSetupsDigestDoesNot(t *testing.T) {
	o := newOrchard(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	o.sh(w.Dir, "mkdir build; echo >build/log")
	seen := o.losses(w)
	o.sh(w.Dir, "echo more >>build/log")
	if err := o.remove(w, seen.FullDigest); !errors.Is(err, ErrUnconfirmed) {
		t.Errorf("got %v", err)
	}
	must(t, o.remove(w, seen.Digest))
}

func TestVanishedFolderKeepsItsCommits(t *testing.T) {
	o := newOrchard(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	o.sh(w.Dir, `git commit --allow-empty -m Prune; D=$PWD; cd ..; rm -r "$D"`)
	must(t, o.remove(w, o.losses(w).Digest))
	if tip := o.sh(o.dir, "git log -1 --format=%s fix"); tip != "Prune" {
		t.Errorf("the branch is at %q", tip)
	}
}

func TestLookingRunsNoConfiguredProgram(t *testing.T) {
	o := newOrchard(t)
	w := o.cut(Request{Branch: "fix"}).Worktree
	o.sh(w.Dir, `echo '* filter=x' >.gitattributes; echo grapes >web/crop
		for key in core.fsmonitor filter.x.clean; do git config $key 'touch ran; false'; done`)
	o.losses(w)
	if exists(filepath.Join(w.Dir, "ran")) {
		t.Error("one ran")
	}
}

func TestRemovalAndAStartingSessionExcludeEachOther(t *testing.T) {
	o := newOrchard(t)
	created, release, err := o.Create(t.Context(), o.git, o.dir, Request{Branch: "fix"})
	must(t, err)
	if o.remove(created.Worktree, "") == nil {
		t.Fatal("it was removed under a session that was starting")
	}
	release()
	must(t, o.Remove(t.Context(), o.git, created.ID, "", func(Worktree) error {
		if _, err := o.Acquire(filepath.Join(created.Dir, "web")); err == nil {
			t.Error("a session entered during the removal")
		}
		return nil
	}, nil))
}

func TestADeletedFolderIsCheckedOutAgainWithItsWork(t *testing.T) {
	o := newOrchard(t)
	first := o.cut(Request{Branch: "fix", For: "issue 7"})
	o.sh(first.Dir, `git commit --allow-empty -m Prune; echo pears >web/crop; git add .; D=$PWD; cd ..; rm -r "$D"`)
	again := o.cut(Request{Branch: "fix-2", For: "issue 7"})
	if got := o.sh(again.Start, "git log -1 --format=%s; git status --short; cat web/crop"); again.ID != first.ID || got != "Prune\nM  web/crop\npears" {
		t.Errorf("%+v has:\n%s", again, got)
	}
}

func TestASlowFetchHoldsUpNoOtherRepository(t *testing.T) {
	shelltest.UnixOnly(t, "a named pipe")
	slow, other := newOrchard(t), newOrchard(t)
	other.Store = slow.Store
	gate := filepath.Join(t.TempDir(), "gate")
	slow.sh(slow.dir, "mkfifo '"+gate+"'; git remote add origin .; git config remote.origin.uploadpack \"cat '"+gate+"'; false\"")
	var cutting sync.WaitGroup
	defer cutting.Wait()
	cutting.Go(func() { _, _, _ = slow.Create(t.Context(), slow.git, slow.dir, Request{Branch: "fix"}) })
	reached, err := os.OpenFile(gate, os.O_WRONLY, 0) // which waits for the fetch to open its end
	must(t, err)
	defer reached.Close()
	other.cut(Request{Branch: "fix"})
	if len(slow.List().Get()) != 1 {
		t.Error("it waited for the fetch to be given up")
	}
}
