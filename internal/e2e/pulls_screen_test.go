//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// newerBand is the ground of the notice that a commit was pushed.
const newerBand shade = 0x352C1A

func openPullsScreen(t *testing.T, r *rig.Rig) desktop.Window {
	t.Helper()
	hub := openHub(t, r)
	r.Desktop.Key("ctrl+shift+p")
	r.Desktop.Type("Go to Pull")
	r.Desktop.Key("Return")
	return hub
}

func TestThePullRequestsScreenMergesOnlyTheCommitThatItShows(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	h.push("refs/heads/round", "echo 'return 5' >round.go")
	h.push("refs/heads/retry", "echo again >retry.txt")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round", Checks: "SUCCESS"})
	h.forge.AddPull(fakegithub.Pull{Title: "Retry", Branch: "retry", Checks: "FAILURE", MergeState: "BLOCKED"})
	h.forge.AllowMerges("SQUASH", "REBASE")
	dismissRefusal := func() {
		h.Desktop.AwaitFocus("Perch")
		h.Desktop.Key("Return")
		h.Desktop.AwaitFocus(hubTitle)
	}

	hub := openPullsScreen(t, h.Rig)
	awaitShade(t, hub, addedRow)
	awaitCopy(t, h.Desktop, "+again")
	h.Desktop.Key("m")
	dismissRefusal()
	h.Desktop.Key("Down")
	awaitCopy(t, h.Desktop, "+return 5")

	h.push("refs/heads/round", "echo 'return 10' >round.go")
	h.Desktop.Key("m")
	dismissRefusal()
	awaitShade(t, hub, newerBand)
	h.Desktop.SetClipboard("stale")
	awaitCopy(t, h.Desktop, "+return 5")

	h.Desktop.Key("n")
	awaitCopy(t, h.Desktop, "+return 10")
	h.Desktop.Key("m")
	h.Desktop.AwaitFocus("Merge #1")
	h.Desktop.Key("Right", "Return")
	await.Until(t, "the merge", func() bool { return h.forge.Pull(1).MergedBy == "REBASE" })
	expectEqual(t, "the blocked one", h.forge.Pull(2).State, "OPEN")
	h.expectVisitors("/graphql", "ada")

	h.Desktop.AwaitFocus(hubTitle)
	h.Desktop.Key("Home", "p")
	await.Value(t, "a session with its title", func() ([]rig.Info, bool) {
		list := h.List()
		return list, len(list) == 1 && list[0].Name == "#2 Retry"
	})

	window := h.Desktop.AwaitFocus("#2 Retry - Perch")
	await.Until(t, "its branch, without which the key does nothing", func() bool { return strings.Contains(h.Perch("ls", "--json"), `"retry"`) })
	h.Desktop.Key("ctrl+shift+l")
	awaitShade(t, window, addedRow)
}

func TestACommentOnAPullRequestFollowsAPushAndReachesClaude(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	h.push("refs/heads/round", "echo 'return 5' >round.go")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round", Checks: "SUCCESS"})
	hub := openPullsScreen(t, h.Rig)
	awaitShade(t, hub, addedRow)
	h.Desktop.Type("vcWhy five?")
	h.Desktop.Key("Return")

	h.push("refs/heads/round", "(echo 'package cart'; echo 'return 5') >round.go")
	h.Desktop.Key("r")
	awaitShade(t, hub, newerBand)
	h.Desktop.Key("n")
	awaitCopy(t, h.Desktop, "+package cart")
	await.Until(t, "a session to be started for the comment", func() bool {
		h.Desktop.Key("ctrl+Return") // which does nothing until the comments are read
		return len(h.List()) == 1
	})
	await.Until(t, "Claude to be prompted", func() bool {
		return slices.ContainsFunc(h.API.Requests(), func(r mockapi.Request) bool { return r.Ends("1. round.go:2\n> return 5\n\nWhy five?") })
	})
}

func TestAPullRequestsDiffShowsMoreContext(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	h.push("refs/heads/main", "seq 100 130 >rows")
	h.sh(h.Home+"/seed", "git branch -f main")
	h.push("refs/heads/round", "echo last >>rows")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round"})
	awaitShade(t, openPullsScreen(t, h.Rig), addedRow)
	awaitCopy(t, h.Desktop, "@@ -29,3 +29,4 @@")
	h.Desktop.Type("+")
	awaitCopy(t, h.Desktop, "@@ -12,20 +12,21 @@")
}
