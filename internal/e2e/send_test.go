//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const followUp = "now count the baskets"

func prompted(r *rig.Rig, text string) bool {
	return slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return req.Prompted(text) })
}

func awaitPrompted(t *testing.T, r *rig.Rig, text string) {
	t.Helper()
	await.Until(t, "the model to get "+text, func() bool { return prompted(r, text) })
}

func expectSend(t *testing.T, r *rig.Rig, s rig.Session, text, outcome string) {
	t.Helper()
	if got := r.Perch("send", s.ID, text); !strings.Contains(got, outcome) {
		t.Fatalf("sending %q gave %q, want %q", text, got, outcome)
	}
}

func expectHeldBack(t *testing.T, r *rig.Rig) {
	t.Helper()
	if await.Within(lull, func() bool { return prompted(r, followUp) }) {
		t.Fatal("the prompt was sent")
	}
}

func TestASentPromptArrivesWholeEvenRightAfterLaunch(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.New("orchard")
		const text = "--first line, with \"quotes\"\nsecond line"
		r.Perch("send", s.ID, text)
		awaitPrompted(t, r, text)
		s.Await(rig.Finished)
		expectSend(t, r, s, followUp, "delivered")
		awaitPrompted(t, r, followUp)
	})
}

func TestASlashCommandIsReportedAsTyped(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		first := finishTurn(r, s).Conversation
		expectSend(t, r, s, "/clear", "typed")
		r.Perch("send", s.ID, followUp)
		awaitPrompted(t, r, followUp)
		if s.Await(rig.Finished).Conversation == first {
			t.Fatal("the conversation was not cleared")
		}
	})
}

func TestAPromptWaitsOutAPermissionDialogAndNeverAnswersIt(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		expectSend(t, r, s, followUp, "waits for a dialog")
		expectHeldBack(t, r)
		if gate.Reached() || !s.Shows(proceed) {
			t.Fatal("the dialog was answered")
		}
		r.Perch("allow", s.ID)
		gate.AwaitReached()
		expectHeldBack(t, r)
		gate.Open()
		awaitPrompted(t, r, followUp)
	})
}

func TestAPromptWaitsOutADialogThatTheUserOpened(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Submit("/model")
		s.AwaitText("Select model")
		expectSend(t, r, s, followUp, "queued")
		expectHeldBack(t, r)
		s.Answer("Select model", rig.Esc)
		awaitPrompted(t, r, followUp)
	})
}

func TestAPromptWaitsForADraftUntilCancelledOrReleased(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Type("x")
		expectSend(t, r, s, "never mind", "as q1: it waits, as there may be a draft")
		expectSend(t, r, s, followUp, "as q2")
		r.Perch("queue", s.ID, "--cancel", "q1")
		expectHeldBack(t, r)
		r.Perch("queue", s.ID, "--send-anyway", "q2")
		awaitPrompted(t, r, "x"+followUp)
		if prompted(r, "never mind") {
			t.Fatal("the cancelled prompt was sent")
		}
	})
}

func TestAPromptThatClaudeHandedBackCountsAsADraft(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		r.API.On(harvest, mockapi.Say("").Until(make(chan struct{})))
		s := r.Claude("orchard")
		expectSend(t, r, s, harvest, "delivered")
		awaitPrompted(t, r, harvest)
		s.Type(rig.Esc)
		s.Await(rig.Idle)
		expectSend(t, r, s, followUp, "may be a draft")
	})
}

func TestEnterIsNotPressedInAMenuThatNoReportTellsOf(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		finishTurn(r, s)
		s.Type("\x1bp")
		s.AwaitText("Select model")
		r.Perch("send", s.ID, followUp)
		await.Until(t, "the prompt to be held", func() bool {
			queue := r.Perch("queue", s.ID)
			if strings.Contains(queue, "input box") || strings.Contains(queue, "draft") {
				r.Perch("queue", s.ID, "--send-anyway", "q1")
			}
			return strings.Contains(queue, "did not take it") || strings.Contains(queue, "dialog")
		})
		s.Answer("Select model", rig.Esc)
		awaitPrompted(t, r, followUp)
	})
}

func TestAStashedDraftIsNotSentAlong(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Type("half a thought")
		s.AwaitText("half a thought")
		s.Answer("half a thought", "\x13")
		finishTurn(r, s)
		expectSend(t, r, s, followUp, "may be a draft")
		refused(t, r, "may be a draft", "sleep", s.ID)
	})
}

func TestOddAndLongPromptsArriveAsWritten(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		r.WriteFile("projects/orchard/readme.md", "")
		for _, text := range []string{`look in C:\tmp\`, "read @read", "y", "日本語で 😀", strings.Repeat("a long line ", 100) + "end", strings.Repeat("one of many\n", 200) + "last"} {
			expectSend(t, r, s, text, "delivered")
			await.Until(t, "the model to get "+text, func() bool {
				return slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool { return req.Ends(text) })
			})
			r.Perch("wait", s.ID, "--state", "finished")
		}
	})
}

func TestPromptsThatWereNotSentOutliveARestart(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, headless())
	s := r.NewIn(filepath.Dir(r.WriteFile("elsewhere/file", "")), "stranger", "--prompt", harvest)
	s.AwaitText(trust)
	expectSend(t, r, s, followUp, "queued")
	r.Quit()
	r.Launch()
	await.Until(t, "the queue to be back", func() bool { return strings.Contains(r.Perch("queue", s.ID), "when the session ended: "+followUp) })
	acceptTrust(s)
	awaitPrompted(t, r, harvest)
	s.Await(rig.Finished)
	expectHeldBack(t, r)
	r.Perch("queue", s.ID, "--send-anyway", "q2") // the first prompt was q1
	awaitPrompted(t, r, followUp)
}
