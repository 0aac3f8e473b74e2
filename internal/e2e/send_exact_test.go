//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func mentioned(r *rig.Rig, text string) bool {
	return slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool {
		return slices.ContainsFunc(req.Messages, func(m mockapi.Message) bool { return strings.Contains(m.Content.String(), text) })
	})
}

// deliver sends a prompt that must go at once, and waits for its turn to end.
func deliver(t *testing.T, r *rig.Rig, s rig.Session, text, outcome, heard string) {
	t.Helper()
	expectSend(t, r, s, text, outcome)
	await.Until(t, "the model to get "+heard, func() bool { return mentioned(r, heard) })
	s.Await(rig.Finished)
}

func TestTheInputBoxDecidesWhatIsADraft(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Type("x\x7f")
		r.Perch("send", s.ID, harvest)
		awaitPrompted(t, r, harvest)
		s.Await(rig.Finished)

		s.Type("half a thought")
		s.AwaitText("half a thought")
		s.Type("\x1b[<0;3;2M\x1b[<32;30;14M\x1b[<0;30;14m") // a drag, which makes the next Ctrl+C copy
		s.AwaitText("OSC 52")
		s.Type("\x03")
		expectSend(t, r, s, followUp, "may be a draft")
		expectHeldBack(t, r)
		s.Type(strings.Repeat("\x7f", len("half a thought")))
		awaitPrompted(t, r, followUp)
		if mentioned(r, "half a thought") {
			t.Fatal("the draft was submitted")
		}
	})
}

func TestTextArrivesAsTextOrTheOutcomeSaysWhatChanged(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		const bang, rule = "!important: never run `touch ran`", "all:\n\tgo build"
		deliver(t, r, s, "cafe\u0301", "delivered (Claude Code changed some characters", "caf\u00e9")
		deliver(t, r, s, "softly\u00ad\u200b", "delivered", "softly")
		deliver(t, r, s, bang, "delivered\n", bang)
		deliver(t, r, s, rule, "delivered (Claude Code turns each tab into four spaces)", rule)
		long := "![a](a.png)\nsee b.png\n!\n" + strings.Repeat("one of many\n", 60) + "last"
		deliver(t, r, s, long, "delivered\n", long)
		if _, err := os.Stat(filepath.Join(s.Dir, "ran")); err == nil || mentioned(r, "<pasted_content") || mentioned(r, "<bash-input>") {
			t.Fatal("a prompt was run, or quoted")
		}
		r.Perch("send", s.ID, "--shell", "touch ran")
		await.Until(t, "the command to run", func() bool {
			_, err := os.Stat(filepath.Join(s.Dir, "ran"))
			return err == nil
		})
	})
}

func TestAPromptThatTheUsersHookBlocksFailsAndHoldsNothingUp(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.WriteFile(rig.UserSettings, `{"permissions": {"defaultMode": "default"}, "hooks": {"UserPromptSubmit": [{"hooks": [
			{"type": "command", "command": "if grep -q 'the password'; then echo Keep that to yourself >&2; exit 2; fi"}]}]}}`)
		s := r.Claude("orchard")
		if out, err := r.Try("", "send", s.ID, "tell the password"); err == nil || out != s.ID+" blocked: Keep that to yourself\n" {
			t.Fatalf("sending gave %q, %v", out, err)
		}
		// One whose sender has gone stays listed.
		finish := startStreaming(r, s)
		expectSend(t, r, s, "spell the password", "queued")
		expectSend(t, r, s, followUp, "queued")
		finish()
		awaitPrompted(t, r, followUp)
		await.Until(t, "the blocked prompt alone to be listed", func() bool {
			return r.Perch("queue", s.ID) == "q2 was blocked by a hook (Keep that to yourself): spell the password\n"
		})
	})
}

func TestAStalledClaudeGetsThePromptOnceAndWithoutTheDraft(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		claude := finishTurn(r, s).PID
		await.Must(t, claude.Signal(syscall.SIGSTOP))
		expectSend(t, r, s, followUp, "did not take it")
		await.Must(t, claude.Signal(syscall.SIGCONT))
		awaitPrompted(t, r, followUp)
		await.Until(t, "the queue to empty", func() bool { return r.Perch("queue", s.ID) == "" })
		s.Await(rig.Finished)

		await.Must(t, claude.Signal(syscall.SIGSTOP))
		s.Type("zzz")
		r.Perch("send", s.ID, "prune the trees")
		await.Until(t, "the prompt to be typed", func() bool { return strings.Contains(r.Perch("queue", s.ID), "did not take it") })
		await.Must(t, claude.Signal(syscall.SIGCONT))
		s.AwaitText("prune the trees")
		if await.Within(lull, func() bool { return mentioned(r, "zzz") }) {
			t.Fatal("the draft was submitted")
		}
	})
}

func TestAPromptTallerThanTheScreenArrivesWithTheClassicRenderer(t *testing.T) {
	onClaude(t, headless("CLAUDE_CODE_NO_FLICKER=0"), func(t *testing.T, r *rig.Rig) {
		long := strings.Repeat("one of many\n", 70) + "last"
		deliver(t, r, r.Claude("orchard"), long, "delivered\n", long)
	})
}

// On a loaded machine the command behind SessionStart can be seconds late.
func TestAPromptIsDeliveredBeforeAnyHookHasArrived(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		silent := r.WriteFile("silent", "#!/bin/sh\n")
		await.Must(t, os.Rename(silent, filepath.Join(r.PerchHome(), "bin", "perch")))
		expectSend(t, r, r.Claude("orchard"), harvest, "delivered")
	})
}
