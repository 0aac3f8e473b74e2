package worktree

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/base/shelltest"
	"perch/internal/tool/git"
)

// withSubmodules gives the orchard the submodule lib, which has the submodule deep.
func withSubmodules(t *testing.T) orchard {
	o := newOrchard(t)
	o.sh(o.dir, `git config --global protocol.file.allow always
		git clone -q . ../deep; git clone -q . ../lib
		git -C ../lib submodule -q add "${PWD%/*}/deep"; git -C ../lib commit -qm Deep
		git submodule -q add "${PWD%/*}/lib"; git commit -qm Lib`)
	return o
}

func TestSubmodulesAreFilledAndLostOnlyIfTheyHoldWork(t *testing.T) {
	t.Parallel()
	o := withSubmodules(t)
	created := o.cut(Request{Branch: "fix"})
	must(t, created.SubmodulesErr)
	o.expect(created.Dir, "cat lib/deep/web/crop", "apples")
	for _, c := range [][2]string{
		{"echo pears >>lib/deep/web/crop", "git -C lib/deep checkout -q ."},
		{"echo key >lib/.env", "rm lib/.env"},
		{"cd lib; git branch own $(git commit-tree -m Own HEAD^{tree})", "git -C lib branch -qD own"},
		{"cd lib; echo pears >>web/crop; git stash -q", "git -C lib stash drop -q"},
	} {
		o.sh(created.Dir, c[0])
		if got := o.losses(created.Worktree).Submodules; !slices.Equal(got, []string{"lib"}) {
			t.Errorf("%s: got %q", c[0], got)
		}
		o.sh(created.Dir, c[1])
	}
	must(t, o.remove(created.Worktree, ""))
}

func TestEditsInsideSubmodulesShowWithoutRunningTheirPrograms(t *testing.T) {
	t.Parallel()
	o := withSubmodules(t)
	dir := o.cut(Request{Branch: "fix"}).Dir
	o.expectStatus(dir, git.Status{Branch: "fix"})
	o.sh(dir, `cd lib/deep; echo grapes >web/crop; echo '* filter=x' >.gitattributes
		for key in core.fsmonitor filter.x.clean; do git config $key 'touch ran; false'; done`)
	o.expectStatus(dir, git.Status{Branch: "fix", Dirty: true, Added: 2, Removed: 1})
	c, _ := git.Find(dir)
	changes, err := o.git.Changes(t.Context(), c, git.LastCommit, 0)
	must(t, err)
	if patch := string(changes.Patch); !strings.Contains(patch, "+++ b/lib/deep/web/crop") || !strings.Contains(patch, "+++ b/lib/deep/.gitattributes") {
		t.Errorf("got\n%s", patch)
	}
	if exists(filepath.Join(dir, "lib", "deep", "ran")) {
		t.Error("a program ran")
	}
}

func TestSubmodulesThatAreNotFilledCostOnlyANote(t *testing.T) {
	t.Parallel()
	o := withSubmodules(t)
	foreign := o.cut(Request{Branch: "theirs", Foreign: true})
	o.sh(o.dir, "rm -rf ../lib")
	for _, created := range []Created{foreign, o.cut(Request{Branch: "fix"})} {
		o.expect(created.Dir, "ls lib; cat web/crop", "apples")
		if created.SubmodulesErr == nil {
			t.Errorf("%s has no note", created.Branch)
		}
	}
}

func TestWorktreesGoBesideTheRepositoryInEveryLayout(t *testing.T) {
	t.Parallel()
	const container = "git clone -q --bare \"$O\" p/.bare; echo 'gitdir: ./.bare' >p/.git; git -C p worktree add -q main"
	for name, c := range map[string]struct{ setUp, from, prefix string }{
		"bare":                {`git clone -q --bare "$O" p.git`, "p.git", "p-"},
		"worktree of a bare":  {`git clone -q --bare "$O" p.git; git -C p.git worktree add -q ../work main`, "work", "p-"},
		"bare in a folder":    {container, "p", "p/"},
		"worktree beside it":  {container, "p/main", "p/"},
		"bare called .git":    {`git clone -q --bare "$O" p/.git; git -C p worktree add -q main`, "p/main", "p/"},
		"separate git folder": {`mkdir store; git clone -q --separate-git-dir store/p "$O" p`, "p", "p-"},
		"separate .git":       {`mkdir store; git clone -q --separate-git-dir store/.git "$O" p`, "p", "p-"},
		"linked .git":         {`git clone -q "$O" p; mv p/.git store; ln -s ../store p/.git`, "p", "p-"},
		"submodule":           {`git init -q p; git -C p -c protocol.file.allow=always submodule -q add "$O" lib`, "p/lib", "p-lib-"},
	} {
		t.Run(name, func(t *testing.T) {
			if strings.Contains(c.setUp, "ln -s") {
				shelltest.UnixOnly(t, "a symbolic link")
			}
			t.Parallel()
			o := newOrchard(t)
			top := filepath.Dir(o.dir)
			o.sh(o.dir, `O=$PWD; cd ..;`+c.setUp)
			from := filepath.Join(top, c.from)
			o.dir = from
			first := o.cut(Request{Branch: "one", For: "card"})
			o.dir = first.Dir
			second := o.cut(Request{Branch: "two"})
			if first.Dir != filepath.Join(top, c.prefix+"one") || second.Dir != filepath.Join(top, c.prefix+"two") {
				t.Errorf("they are in %s and %s", first.Dir, second.Dir)
			}
			if again := o.cut(Request{Branch: "three", For: "card"}); again.ID != first.ID {
				t.Errorf("the card got another worktree, %s", again.Dir)
			}
			if got := git.Counterparts(second.Dir, []string{from}); !slices.Contains(got, from) {
				t.Errorf("its counterparts are %q", got)
			}
			o.expectStatus(second.Dir, git.Status{Branch: "two"})
			must(t, o.remove(second.Worktree, ""))
			_, release, err := o.Recreate(t.Context(), o.git, second.Worktree)
			must(t, err)
			release()
		})
	}
}
