//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
)

func TestGitHubIsOfUseWhileItIsSlowOrGivesOnlyAPart(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{})
	h.push("refs/heads/round", "echo five >round.txt")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round", Checks: "FAILURE"})
	h.forge.AddPull(fakegithub.Pull{Title: "Queued", Branch: "round", MergeQueue: true})
	for n := range 11 {
		h.forge.AddIssue(fakegithub.Issue{Title: fmt.Sprint("Pear ", n)})
	}
	refused(t, h.Rig, "has a merge queue", inOrchard("pr", "merge", "2")...)
	refused(t, h.Rig, "a host with a port", "workspace", "set", "orchard", "--account", "ada", "--host", fakegithub.Enterprise+":8443")

	h.forge.Fail(fakegithub.Slow)
	expectEqual(t, "the issues of a slow repository", len(h.list("issue", "ls")), 11)

	h.forge.Fail(fakegithub.NoChecksAccess)
	expectEqual(t, "checks that are withheld", h.list("pr", "ls")[1].Checks, "unknown")
	expectEqual(t, "the remark", h.sh(h.dir, "perch pr ls 2>&1 >../list"),
		"Some of this could not be read. GitHub says: Resource not accessible by personal access token.")

	h.forge.Fail(fakegithub.LostReply)
	expectEqual(t, "a merge whose reply is lost", strings.HasPrefix(h.run("pr", "merge", "1"), "#1 is merged"), true)
	expectEqual(t, "an issue whose reply is lost", strings.TrimSpace(h.run("issue", "new", "Plums")), "14")

	h.forge.Fail(fakegithub.Hasty)
	refused(t, h.Rig, "rate limit; wait until", inOrchard("issue", "ls")...)
	h.forge.Fail(fakegithub.NoOutage)
	refused(t, h.Rig, "rate limit; wait until", inOrchard("pr", "ls")...)
}
