package worktree

import (
	"os"
	"strings"
	"testing"

	"perch/internal/tool/git"
)

// withTopic gives the orchard a remote, whose branch topic and pull request 7 are a commit ahead of main.
func withTopic(t *testing.T) (o orchard, tip string) {
	o = newOrchard(t)
	remote := t.TempDir()
	o.sh(o.dir, "git clone -q . '"+remote+"'; git remote add origin '"+remote+"'")
	return o, o.sh(remote, "git checkout -qb topic; git commit -q --allow-empty -m Graft; git update-ref refs/pull/7/head HEAD; git rev-parse HEAD")
}

func topic() Request {
	return Request{Branch: "topic", Follow: git.Upstream{Remote: "origin", Ref: "refs/heads/topic"}}
}

func TestFollowingLeavesNoTraceOnceRemoved(t *testing.T) {
	o, tip := withTopic(t)
	before := o.traces()
	for _, request := range []Request{topic(), {Branch: "pr-7", Follow: git.Upstream{Remote: "origin", Ref: "refs/pull/7/head"}}} {
		created := o.cut(request)
		if got := o.sh(created.Dir, "git rev-parse HEAD; git pull -q --ff-only"); got != tip {
			t.Errorf("%s is at %s", request.Branch, got)
		}
		must(t, o.remove(created.Worktree, ""))
	}
	if after := o.traces(); after != before {
		t.Errorf("left:\n%s", after)
	}
}

func TestALocalBranchIsBroughtForwardButNeverLosesACommitNorIsDeleted(t *testing.T) {
	o, tip := withTopic(t)
	o.sh(o.dir, "git branch topic")
	created := o.cut(topic())
	must(t, o.remove(created.Worktree, ""))
	if got := o.sh(o.dir, "git rev-parse topic"); got != tip {
		t.Errorf("it is at %s", got)
	}

	own := o.sh(o.dir, "git branch -f topic $(git commit-tree -p main -m Mine main^{tree}); git rev-parse topic")
	must(t, o.Undo(t.Context(), o.git, o.cut(topic())))
	if got := o.sh(o.dir, "git rev-parse topic"); got != own {
		t.Errorf("it is at %s", got)
	}
}

func TestACheckoutThatHasTheBranchIsUsedAsItIs(t *testing.T) {
	o, _ := withTopic(t)
	fork := Request{Branch: "pr-7", Follow: git.Upstream{Remote: "origin", Ref: "refs/pull/7/head", Also: git.Alias{Remote: "https://github.com/bo/orchard", Ref: "refs/heads/fix"}}}
	for script, request := range map[string]Request{
		"git checkout -qb topic": topic(),
		"git checkout -qb a; git config branch.a.remote origin; git config branch.a.merge refs/pull/7/head":                          fork,
		"git checkout -qb b; git config branch.b.remote https://github.com/Bo/orchard.git; git config branch.b.merge refs/heads/fix": fork,
	} {
		o.sh(o.dir, script)
		before := o.traces()
		if created := o.cut(request); created.Start != o.dir || !created.Reused || o.traces() != before || len(o.List().Get()) > 0 {
			t.Errorf("after %s, got %+v", script, created)
		}
	}
}

func TestABranchThatWasOnlyCutFromTheTopicIsNotTakenForIt(t *testing.T) {
	o, _ := withTopic(t)
	o.sh(o.dir, "git fetch -q; git checkout -qb stacked origin/topic")
	if created := o.cut(topic()); created.Reused || created.Branch != "topic" {
		t.Errorf("got %+v", created)
	}
}

func TestWhatCannotBeFollowedIsRefusedWithItsCause(t *testing.T) {
	o, _ := withTopic(t)
	must(t, os.RemoveAll(o.cut(topic()).Dir))
	before := o.traces()
	for cause, request := range map[string]Request{
		"git worktree prune":        topic(),
		"couldn't find remote ref":  {Branch: "gone", Follow: git.Upstream{Remote: "origin", Ref: "refs/heads/gone"}},
		"cannot be a branch's name": {Branch: "--force", Follow: topic().Follow},
	} {
		if _, _, err := o.Create(t.Context(), o.git, o.dir, request); err == nil || !strings.Contains(err.Error(), cause) || o.traces() != before {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
