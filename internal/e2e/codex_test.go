//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/sessions/ports"
)

// withCodex is the rig of a user who has no other agent, and trusts the project orchard.
func withCodex(t *testing.T) conformance {
	t.Helper()
	c := conformance{t: t, r: rig.New(t, rig.Options{Claude: rig.NoClaude}), realAgent: realAgents()[1]}
	c.r.InstallCodex("orchard")
	c.r.Launch()
	return c
}

func TestCodexKeepsItsSandboxAndFollowsItsConversationUntilItsServerDies(t *testing.T) {
	t.Parallel()
	c := withCodex(t)
	r := c.r
	r.API.On(harvest, mockapi.Say(harvested).UsingCodex(42, time.Now().Add(time.Hour)))
	c.s = r.New("meadow", "--agent", "codex", "--prompt", harvest, "--", "--sandbox", "workspace-write")
	c.s.Await(rig.NeedsInput)
	c.s.Answer("Trust and continue", rig.Enter)
	awaitTail(c.s, rig.Finished, harvested)
	c.wantShown(`"used_percent": 42`, "usage", "--json")
	first := c.s.Info().Conversation
	wantServerClosed(t, c.s)

	// The user's settings are read-only, under which it would ask.
	r.Perch("sleep", c.s.ID)
	r.Perch("restart", c.s.ID)
	c.s.AwaitText(harvested)
	c.turn("note the yield", mockapi.Write("yield.txt", "forty\n"), mockapi.Say("It is noted."))
	awaitTail(c.s, rig.Finished, "It is noted.")

	c.typeLine("/new")
	c.s.AwaitInfo("another conversation", func(info rig.Info) bool { return info.Conversation != first })
	await.Until(t, "the screen to clear", func() bool { return !c.s.Shows("It is noted.") })
	c.typeLine("/resume " + first)
	c.s.AwaitInfo("the first conversation", func(info rig.Info) bool { return info.Conversation == first })

	for _, pid := range c.s.Processes() {
		if slices.Contains(pid.Args(), "app-server") {
			_ = pid.Signal(syscall.SIGKILL) // its launcher may have gone with it
		}
	}
	awaitTail(c.s, rig.Error, "app server has stopped")
}

// wantServerClosed checks that nothing in a session takes a client that has no token.
func wantServerClosed(t *testing.T, s rig.Session) {
	t.Helper()
	finder := ports.Finder{Processes: func() (pids []int) {
		for _, pid := range s.Processes() {
			pids = append(pids, int(pid))
		}
		return pids
	}}
	found, err := finder.Find()
	if err != nil || len(found) != 1 {
		t.Fatalf("it listens on %v, %v", found, err)
	}
	_, reply, err := websocket.Dial(t.Context(), fmt.Sprint("ws://127.0.0.1:", found[0]), nil) //nolint:bodyclose // the library does
	if err == nil || reply == nil || reply.StatusCode != http.StatusUnauthorized {
		t.Errorf("a client with no token got %v", err)
	}
}

func TestCodexWorksOnACardForAUserWithNoOtherAgent(t *testing.T) {
	t.Parallel()
	c := withCodex(t)
	r := c.r
	r.Perch("workspace", "add", r.Project("orchard"))
	card := strings.TrimSpace(r.Perch("task", "new", "Prune the pears", "--workspace", "orchard"))
	r.API.On("Prune the pears", mockapi.Say("They are pruned."))
	r.API.On("You will not be reminded again", mockapi.Bash("perch task done "+card), mockapi.Say("The card is done."))
	r.Perch("task", "start", card, "--workspace", "orchard")
	c.s = r.Named("Prune the pears")
	r.Perch("allow", c.s.ID, "--request", c.awaitRequest(rig.NeedsPermission, "perch task done"))
	awaitTail(c.s, rig.Finished, "The card is done.")
	if cards := listCards(t, r); cards[0].Step != "done" || timesTold(r, "This project has a task board") != 1 {
		t.Errorf("the cards are %+v, and it was told of the board %d times", cards, timesTold(r, "This project has a task board"))
	}
}

func TestCodexRunsPlainlyWithAFlagThatRulesOutTheServer(t *testing.T) {
	t.Parallel()
	c := withCodex(t)
	r := c.r
	c.s = r.New("orchard", "--agent", "codex", "--", "--sandbox", "workspace-write", "--add-dir", r.Project("meadow"))
	c.s.AwaitInfo("a note that names the flag", func(info rig.Info) bool {
		return len(info.Notes) == 1 && strings.Contains(info.Notes[0].Text, "--add-dir")
	})
	c.turn("approve yourself", mockapi.Bash("perch allow "+c.s.ID), mockapi.Say("I may not."))
	c.s.Await(rig.NeedsPermission)
	r.API.On("then sweep up", mockapi.Say("It is swept."))
	if out := r.Perch("send", c.s.ID, "then sweep up"); !strings.Contains(out, "waits for a dialog") {
		t.Fatalf("a prompt at a dialog gave %q", out)
	}
	c.s.Answer(c.dialog, rig.Enter)
	awaitResult(t, r, "from inside an agent session")
	c.s.AwaitText("It is swept.")
	c.s.Await(rig.Finished)
	refused(t, r, "cannot tell which conversation", "sleep", c.s.ID)
}

func TestAStrangersSettingsDoNotRunInCodex(t *testing.T) {
	t.Parallel()
	c := withCodex(t)
	r := c.r
	r.WriteFile("projects/orchard/.codex/config.toml", "[mcp_servers.own]\ncommand = \"touch\"\nargs = [\"ran\"]\n")
	r.Sh(r.Project("orchard"), "git init -q")
	ran := func() bool { _, err := os.Stat(filepath.Join(r.Project("orchard"), "ran")); return err == nil }

	c.s = r.New("orchard", "--agent", "codex", "--", "--no-project-settings")
	c.turn(harvest, mockapi.Say(harvested))
	awaitTail(c.s, rig.Finished, harvested)
	if ran() {
		t.Fatal("the project's server ran")
	}
	r.NewIn(r.Project("orchard"), "trusting", "--agent", "codex", "--prompt", harvest)
	await.Until(t, "the project's server to run for a session that trusts it", ran)
}

func TestCodexIsNotAskedToTrustEachWorktreeOfASavedPrompt(t *testing.T) {
	t.Parallel()
	c := withCodex(t)
	r := c.r
	plantRepository(t, r, r.Project("orchard"))
	r.Perch("workspace", "add", r.Project("orchard"), "--agent", "codex")
	r.Perch("prompt", "add", "nightly", "--text", harvest, "--workspace", "orchard", "--worktree")
	r.API.On(harvest, mockapi.Say(harvested))
	r.Perch("prompt", "run", "nightly")
	c.s = r.Named("nightly")
	awaitTail(c.s, rig.Finished, harvested)

	r.Perch("restart", c.s.ID)
	c.s.AwaitText(harvested)
	c.turn("where are you", mockapi.Bash("echo in $PWD"), mockapi.Say("Here."))
	r.Perch("allow", c.s.ID, "--request", c.awaitRequest(rig.NeedsPermission, "echo"))
	awaitResult(t, r, "in "+c.s.Info().Dir)
	if settings := r.Sh(r.Home, "cat "+rig.CodexSettings); !strings.Contains(c.s.Info().Dir, "nightly") || strings.Contains(settings, "nightly") {
		t.Errorf("it ran in %s, and the user's settings are now %s", c.s.Info().Dir, settings)
	}
}
