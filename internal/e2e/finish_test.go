//go:build e2e

package e2e

import (
	"image"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/rig"
	"perch/persist"
)

func TestTheMainButtonTakesWorkFromCommitToArchive(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	d, tree := h.Desktop, h.dir+"-round"
	h.Perch("new", h.dir, "--worktree", "round", "--name", "Round prices", "--exec", "--", "sh", "-c", "echo 5 >round.go; cat")
	h.Perch("focus", "Round prices")
	hub := d.AwaitFocus("Round prices - Perch")
	press := func(step string) {
		t.Helper()
		await.Value(t, "the step "+step, func() (string, bool) {
			list := h.Perch("ls", "--json")
			return list, strings.Contains(list, `"next_step": "`+step+`"`)
		})
		d.AwaitFocus("Round prices - Perch")
		corner := image.Pt(hub.Bounds().Max.X, hub.Bounds().Min.Y)
		d.Click(desktop.Centre(await.Value(t, "the main button", func() (image.Rectangle, bool) {
			found := desktop.Locate(d.Capture(image.Rect(-74, 40, -71, 90).Add(corner)), shade(0xE8EAED).rgba())
			return found, found.Dy() > 20
		})))
	}

	h.sh(h.dir, `printf '#!/bin/sh\n[ -e ../tried ] || { touch ../tried; seq 20; echo round.go:1: not Go; exit 1; }\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	press("commit")
	form := d.AwaitFocus("Commit")
	d.Type(" once")
	d.Key("Return")
	awaitShade(t, form, 0xFF7470)
	d.Key("Return")

	press("create_pull_request")
	d.AwaitFocus("Create pull request")
	d.Key("Return")
	press("merge")
	d.AwaitFocus("Merge #1")
	made := h.forge.Pull(1)
	expectEqual(t, "the pull request", made.Title+" by "+made.Author, "Round prices once by ada")
	expectEqual(t, "asking again", strings.TrimSpace(h.Perch("pr", "create", "Round prices")), "https://github.com/example/orchard/pull/1")
	d.Key("Return")

	press("archive")
	d.AwaitFocus("Archive session") // its command is still running
	d.Key("Return")
	await.Until(t, "the worktree and its branch to go", func() bool {
		return persist.CheckFolder(tree) != nil && h.sh(h.dir, "git branch --list round") == ""
	})
	expectEqual(t, "its state", h.forge.Pull(1).State, "MERGED")
}

func TestAPullRequestMadeElsewhereBelongsToTheSessionOnItsBranch(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{})
	h.push("refs/heads/round", "echo 5 >round.go")
	h.forge.AddPull(fakegithub.Pull{Title: "Round prices", Branch: "round"})
	h.Perch("new", h.dir, "--worktree", "round", "--exec", "--", "cat")
	await.Until(t, "the pull request to be the session's", func() bool { return strings.Contains(h.Perch("ls", "--json"), "orchard/pull/1") })
	h.run("pr", "merge", "1")
	if list := h.Perch("ls", "--json"); !strings.Contains(list, `"state": "merged"`) || !strings.Contains(list, `"next_step": "archive"`) {
		t.Errorf("just after the merge: %s", list)
	}
}
