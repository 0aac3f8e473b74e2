//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/fakegithub"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/persist"
)

// mainButton shows the only session, and returns a function that clicks its main button once that has a step.
func mainButton(t *testing.T, r *rig.Rig, name string) (press func(step string)) {
	r.Perch("focus", name)
	return func(step string) {
		t.Helper()
		await.Value(t, "the step "+step, func() (string, bool) {
			list := r.Perch("ls", "--json")
			return list, strings.Contains(list, `"next_step": "`+step+`"`)
		})
		hub := r.Desktop.AwaitFocus(name + " - Perch").Bounds()
		clickPrimary(t, r, image.Rect(hub.Max.X-74, hub.Min.Y+40, hub.Max.X-71, hub.Min.Y+90))
	}
}

// clickPrimary clicks the button that stands out in an upright strip of the screen.
func clickPrimary(t *testing.T, r *rig.Rig, strip image.Rectangle) {
	t.Helper()
	r.Desktop.Click(desktop.Centre(await.Value(t, "a button that stands out", func() (image.Rectangle, bool) {
		found := desktop.Locate(r.Desktop.Capture(strip), primary.rgba())
		return found, found.Dy() > 20
	})))
}

func TestTheMainButtonTakesWorkFromCommitToArchive(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	d, tree := h.Desktop, h.dir+"-round"
	h.Perch("new", h.dir, "--worktree", "round", "--name", "Round prices", "--exec", "--", "sh", "-c", "echo 5 >round.go; cat")
	press := mainButton(t, h.Rig, "Round prices")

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

func TestArchiveKeepsAWorktreeOnlyForWorkThatItsEndingProgramsWrite(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Claude: rig.NoClaude})
	dir := r.Project("orchard")
	plantRepository(t, r, dir)
	r.Sh(dir, "echo cache >>.git/info/exclude")
	for file, kept := range map[string]bool{"cache": false, "notes": true} {
		s := r.NewIn(dir, file, "--worktree", file, "--exec", "--", "sh", "-c", `trap 'echo >$0; exit' HUP TERM; echo up; while :; do sleep 1; done`, file)
		s.AwaitText("up")
		_, err := r.Try("", "archive", s.ID)
		if there := persist.CheckFolder(dir+"-"+file) == nil; there != kept || (err != nil) != kept {
			t.Errorf("after it wrote %s, the worktree is there: %v, with the error %v", file, there, err)
		}
	}
}

func TestTheButtonsSendCommentsUpdateAndLand(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	d, dir := r.Desktop, r.Project("orchard")
	plantRepository(t, r, dir)
	r.Sh(dir, "git config user.name Pat; git config user.email pat@example.com")
	s := takeStrings(t, r.NewIn(dir, "Round prices", "--worktree", "round"))
	press := mainButton(t, r, s.Name)

	r.Sh(dir, "echo 1 >theirs; git add .; git commit -qm Theirs")
	press("sync")
	await.Until(t, "the base's file", func() bool { return r.Sh(s.Dir, "ls") == "theirs" })

	r.Sh(s.Dir, "echo 5 >round.go")
	r.Perch("comment", s.ID, "round.go:1", "Why five?")
	r.Perch("commit", s.ID, "-m", "Round")
	r.Sh(dir, `printf '#!/bin/sh\necho Hooked >>"$1"\n' >.git/hooks/commit-msg; chmod +x .git/hooks/commit-msg`)
	press("land")
	d.AwaitFocus("Land")
	d.Key("Right", "ctrl+shift+s")
	await.Until(t, "the squash", func() bool { return r.Sh(dir, "git log -1 --format=%B") == "Round\nHooked" })

	await.Must(t, s.print("\x1b]7501;state=done\a")) // Claude's sign that it can take a prompt
	hub := d.AwaitFocus(s.WindowTitle()).Bounds()
	d.Key("ctrl+shift+l")
	clickPrimary(t, r, image.Rect(hub.Max.X-16, hub.Max.Y-40, hub.Max.X-13, hub.Max.Y))
	s.AwaitText("Why five?")
}

func TestTheMainButtonSendsWhatIsToBeFixedAndPushesTheFix(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, fullDesktop())
	h.Perch("workspace", "set", h.dir, "--", "--allowedTools", "Bash")
	h.push("refs/heads/round", "echo 5 >round.go")
	h.forge.AddPull(fakegithub.Pull{
		Title: "Round", Branch: "round", Checks: "FAILURE", Jobs: []fakegithub.Job{{ID: 1, Name: "test", Conclusion: "FAILURE", Log: "FAIL TestRound\n"}},
	})
	h.API.On("FAIL TestRound", mockapi.Bash("git commit --allow-empty -m Mend"), mockapi.Say("Mended."))
	s := h.Handle(h.start("pr", "1"))
	s.AwaitPrompt()
	press := mainButton(t, h.Rig, s.Name)
	press("fix_checks")
	s.AwaitText("Mended.")
	press("push")
	await.Until(t, "the push", func() bool { return h.sh(h.remote, "git log -1 --format=%s round") == "Mend" })
}

func TestADraftIsOpenedFromYourOwnForkAndNoneFromAStrangers(t *testing.T) {
	t.Parallel()
	h := newHostedRig(t, rig.Options{Claude: rig.NoClaude})
	fork := h.github.AddRepository("ada/orchard")
	h.sh(h.dir, "git remote rename origin upstream; git remote add origin https://github.com/ada/orchard.git")
	s := h.NewIn(h.dir, "Round prices", "--worktree", "round", "--exec", "--", "cat")
	h.sh(s.Info().Dir, "echo 5 >round.go")
	h.Perch("commit", s.ID, "-m", "Round to five")
	url := h.Perch("pr", "create", s.ID, "--draft")
	made := h.forge.Pull(1)
	expectEqual(t, "the pull request", fmt.Sprint(made.Title, " from ", made.Fork, ", draft ", made.Draft), "Round to five from ada/orchard, draft true")
	expectEqual(t, "where the branch is", h.sh(fork, "git branch --list round")+"/"+h.sh(h.remote, "git branch --list round"), "round/")
	expectEqual(t, "asking again", h.Perch("pr", "create", s.ID), url)

	h.push("refs/forks/theirs", "echo 7 >round.go")
	h.forge.AddPull(fakegithub.Pull{Title: "Theirs", Branch: "theirs", Fork: "bo/orchard"})
	_, _ = h.Try("", inOrchard("pr", "start", "2")...) // it gets its worktree, though no agent
	refused(t, h.Rig, "someone else's fork", "pr", "create", "#2 Theirs")
}

func TestAnIssuesTileIsThereBeforeGitHubAnswers(t *testing.T) {
	t.Parallel()
	h := hostedRig{githubRig: newGitHubRig(t, rig.Options{})}
	usePuppets(h.Rig)
	h.open()
	h.forge.AddIssue(fakegithub.Issue{Title: "Export is slow"})
	release := h.forge.Hold()
	started := make(chan error)
	go func() {
		_, err := h.Try("", inOrchard("issue", "start", "1")...)
		started <- err
	}()
	await.Value(t, "the tile", func() ([]rig.Info, bool) {
		list := h.List()
		return list, len(list) == 1 && list[0].Name == "#1" && list[0].Tail == "Asking GitHub…"
	})
	release()
	await.Must(t, <-started)
	refused(t, h.Rig, "9", inOrchard("issue", "start", "9")...)
	list := h.List()
	expectEqual(t, "the sessions", fmt.Sprint(len(list), " ", list[0].Name), "1 Export is slow")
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
