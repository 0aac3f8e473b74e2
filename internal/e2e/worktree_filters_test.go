//go:build e2e

package e2e

import (
	"testing"

	"perch/internal/e2e/rig"
)

func TestAWorktreeHasItsLargeAndEncryptedFilesAndIsClean(t *testing.T) {
	t.Parallel()
	g := newGitHubRig(t, rig.Options{})
	g.Launch()
	dir := g.Project("orchard")
	g.sh(dir, `git init -q -b main; git lfs install --local; git lfs track '*.csv'; git-crypt init; git-crypt init -k ops
		printf 'secret filter=git-crypt diff=git-crypt\nops filter=git-crypt-ops\n' >>.gitattributes
		seq 500 >rows.csv; echo key >secret; echo pin >ops; git add .; git commit -qm Plant`)
	g.NewIn(dir, "fresh", "--worktree", "graft", "--exec", "--", "cat")
	tree := dir + "-graft"
	if got := g.sh(tree, "tail -1 rows.csv; cat secret ops"); got != "500\nkey\npin" {
		t.Errorf("the worktree has %q", got)
	}
	awaitCheckout(t, g.Rig, checkoutFacts{Branch: "graft"})
	g.sh(tree, "touch rows.csv")
	if patch := g.Perch("diff", "fresh"); patch != "" {
		t.Errorf("it shows as changed:\n%s", patch)
	}
	if got := g.sh(tree, "echo other >secret; git commit -qam Rotate; git show HEAD:secret | head -c 9 | tail -c 8; git reset -q --hard main"); got != "GITCRYPT" {
		t.Errorf("a commit there holds %q", got)
	}
	g.Perch("close", "fresh")
	g.Perch("worktree", "rm", "graft")
	g.sh(dir, "test ! -e ../orchard-graft; test -f .git/git-crypt/keys/default")
}
