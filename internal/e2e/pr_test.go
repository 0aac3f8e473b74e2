//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestAMergeIsPinnedToItsCommitAndSaysWhyItCannotBeMade(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{})
	seen := h.push("refs/heads/round", "echo five >round.txt")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Author: "bo", Branch: "round", Review: "APPROVED"})
	h.forge.AddPull(fakegithub.Pull{Title: "Retry", Branch: "round", Checks: "FAILURE", MergeState: "BLOCKED"})
	h.forge.AllowMerges("SQUASH", "REBASE")

	list := h.list("pr", "ls")
	expectEqual(t, "the newer", list[0], hostedItem{Number: 2, Title: "Retry", Author: "ghost", Checks: "failing", Head: seen})
	expectEqual(t, "the older", list[1], hostedItem{Number: 1, Title: "Round prices", Author: "bo", Checks: "none", Review: "approved", Head: seen})
	if shown := h.run("pr", "show", "1"); !strings.Contains(shown, "can be merged by: squash, rebase") {
		t.Errorf("it is shown as:\n%s", shown)
	}
	refused(t, h.Rig, "#2 cannot be merged: its checks fail", inOrchard("pr", "merge", "2")...)
	refused(t, h.Rig, "it allows squash, rebase", inOrchard("pr", "merge", "1", "--method", "merge")...)

	later := h.push("refs/heads/round", "echo ten >round.txt")
	refused(t, h.Rig, "its head is now "+later[:7], inOrchard("pr", "merge", "1", "--commit", seen)...)
	expectEqual(t, "after the refusals", h.forge.Pull(1).State, "OPEN")
	expectEqual(t, "the merge", strings.TrimSpace(h.run("pr", "merge", "1")), "#1 is merged at "+later+" (squash)")
	expectEqual(t, "the method", h.forge.Pull(1).MergedBy, "SQUASH")
	h.expectVisitors("/graphql", "ada")
}

func TestADiffThatGitHubWillNotGiveIsWorkedOutWithGit(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{})
	scripts := map[string]string{
		"small": `printf 'caf\351 \033[1m\r\n' >text`, "refused": "seq 20000 >text", "unasked": "seq 30000 >text",
	}
	for branch, script := range scripts {
		h.push("refs/forks/"+branch, script)
	}
	h.push("refs/heads/main", "echo later >unrelated")
	for branch := range scripts {
		number := h.forge.AddPull(fakegithub.Pull{Title: branch, Branch: branch, Fork: "bo/orchard"})
		h.sh(h.dir, fmt.Sprintf("perch pr diff %d >../got; git --git-dir '%s' diff main...refs/forks/%s | cmp - ../got", number, h.remote, branch))
	}
	expectEqual(t, "the checkout", h.sh(h.dir, "git status --short; git branch"), "* main")
}

func TestAPullRequestsSessionIsOnItsBranchWhereverThatIs(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{})
	const hook = `mkdir .claude; echo '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]}}' >.claude/settings.json`
	hooked := func(s rig.Info) bool {
		h.Perch("send", s.ID, "anything")
		h.Perch("wait", s.ID, "--state", "finished")
		return h.sh(s.Dir, "git status --short") != ""
	}

	own := h.push("refs/heads/fix/round", hook)
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "fix/round"})
	s := h.start("pr", "1")
	expectEqual(t, "its name and folder", s.Name+" in "+s.Dir, "#1 Round prices in "+h.dir+"-fix-round")
	expectEqual(t, "its branch", h.sh(s.Dir, "git branch --show-current; git rev-parse HEAD @{upstream}"), "fix/round\n"+own+"\n"+own)
	expectEqual(t, "the repository's own hook ran", hooked(s), true)
	expectEqual(t, "the second start", h.start("pr", "1").ID, s.ID)
	expectEqual(t, "its owner", h.list("pr", "ls")[0].Session, s.ID)

	forked := h.push("refs/forks/main", hook)
	h.forge.AddPull(fakegithub.Pull{Title: "From a fork", Branch: "main", Fork: "bo/orchard"})
	h.sh(h.dir, "echo .env | tee .worktreeinclude >>.git/info/exclude; echo KEY=1 >.env")
	h.Perch("workspace", "set", h.dir, "--setup", "touch ../set-up", "--teardown", "touch ../torn-down")
	s = h.start("pr", "2")
	stacked := h.NewIn(h.dir, "stacked", "--worktree", "stacked", "--base", "pr-2-main")
	expectEqual(t, "the fork's hook ran on a branch from it", hooked(stacked.Info()), false)
	expectEqual(t, "a fork's main", h.sh(s.Dir, "git branch --show-current; git rev-parse HEAD"), "pr-2-main\n"+forked)
	expectEqual(t, "the fork's hook ran", hooked(s), false)
	second := h.NewIn(s.Dir, "second")
	expectEqual(t, "the fork's hook ran for another session there", hooked(second.Info()), false)
	h.Perch("close", second.ID)
	h.Perch("close", s.ID)
	h.Perch("worktree", "rm", "pr-2-main") // which has nothing to lose, not even .env
	expectEqual(t, "the commands that ran in a fork's files", h.sh(h.dir, "ls .. | grep -e set-up -e torn-down || true"), "")

	h.push("refs/heads/by-hand", "echo mine >hand.txt")
	h.forge.AddPull(fakegithub.Pull{Title: "By hand", Branch: "by-hand"})
	h.sh(h.dir, "git worktree add -q -b by-hand ../elsewhere")
	s = h.start("pr", "3")
	expectEqual(t, "a worktree made by hand", s.Dir, filepath.Join(filepath.Dir(h.dir), "elsewhere"))
	expectEqual(t, "the second start there", h.start("pr", "3").ID, s.ID)
}

func TestFixSendsFailingChecksAndOpenCommentsToTheSession(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, headless())
	h.push("refs/heads/round", "echo five >round.txt")
	const log = "2027-01-04T10:00:00.1Z \x1b[31mFAIL\x1b[0m TestRound\n2027-01-04T10:00:01.1Z ##[error]exit code 1\n2027-01-04T10:00:02.1Z Cleaning up\n"
	h.forge.AddPull(fakegithub.Pull{
		Title: "Round prices", Branch: "round", Checks: "FAILURE",
		Jobs: []fakegithub.Job{
			{ID: 50_000_000_001, Name: "test", Conclusion: "FAILURE", Log: log}, {ID: 2, Name: "lint", Conclusion: "SUCCESS"}, {ID: 3, Name: "old", Conclusion: "TIMED_OUT"},
		},
		Threads: []fakegithub.Thread{{Path: "round.txt", Line: 1, Author: "bo", Body: "Use ten"}, {Path: "round.txt", Line: 1, Author: "bo", Body: "Settled", Resolved: true}},
	})
	_, shown, _ := strings.Cut(h.run("pr", "show", "1"), "Failing check: ")
	expectEqual(t, "the feedback", strings.TrimSpace(shown), `CI / test (failure)
  https://github.com/example/orchard/actions/runs/1/job/50000000001
    FAIL TestRound
    ##[error]exit code 1

Failing check: CI / old (timed out)
  https://github.com/example/orchard/actions/runs/1/job/3
  Its log could not be read. GitHub says: Gone.

Unresolved comment on round.txt:1
  bo wrote:
    Use ten`)
	refused(t, h.Rig, "#1 has no session", inOrchard("pr", "fix", "1")...)
	h.start("pr", "1")
	h.run("pr", "fix", "1")
	await.Until(t, "the model to be sent the quotation", func() bool {
		return slices.ContainsFunc(h.API.Requests(), func(req mockapi.Request) bool {
			return req.Ends(">     FAIL TestRound") && req.Ends(">   bo wrote:\n>     Use ten")
		})
	})
}
