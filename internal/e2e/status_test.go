//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestPlainTurnGoesFromIdleThroughWorkingToFinished(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		finish := startStreaming(r, s)
		s.Stays(lull, rig.Working)
		finish()
		awaitTail(s, rig.Finished, "planted in spring")
		s.Stays(lull, rig.Finished)
	})
}

func TestRunningToolIsNamed(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Bash(gate.Command), mockapi.Say(harvested))
		s.Submit(harvest)
		awaitTail(s, rig.ToolRunning, gate.Command)
		gate.Open()
		awaitTail(s, rig.Finished, harvested)
	})
}

func TestApprovalInTheTerminalClearsWhileTheCommandStillRuns(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		s.AwaitInfo("the request to be listed", func(info rig.Info) bool {
			return len(info.Requests) == 1 && info.Requests[0].Tool == "Bash" && info.Requests[0].Summary == gate.Command
		})
		s.Stays(lull, rig.NeedsPermission)

		s.Answer(proceed, rig.Enter)
		if info := s.Await(rig.ToolRunning); len(info.Requests) > 0 {
			t.Errorf("requests are still listed: %+v", info.Requests)
		}
		gate.Open()
		s.Await(rig.Finished)
	})
}

func TestDenialInTheTerminalLeavesTheSessionIdle(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		s.AwaitText(proceed)
		before, _, _ := strings.Cut(s.Screen(), ". No")
		s.Answer(proceed, before[len(before)-1:]) // its number differs between versions
		s.Await(rig.Idle)
		s.Stays(lull, rig.Idle)
		if gate.Reached() {
			t.Error("the command ran")
		}
	})
}

func TestQuestionNeedsInput(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		r.API.On(harvest, mockapi.Ask("Which basket?", "Wicker", "Crate"), mockapi.Say(harvested))
		s := r.Claude("orchard")
		s.Submit(harvest)
		awaitTail(s, rig.NeedsInput, "Which basket?")
		s.Stays(lull, rig.NeedsInput)
		s.Answer("Choose Crate", rig.Enter)
		s.Await(rig.Finished)
	})
}

func TestPlanNeedsInput(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		r.API.On(harvest, mockapi.WritePlan("Fetch the ladder."), mockapi.ProposePlan())
		s := r.Claude("orchard", "--", "--permission-mode", "plan")
		s.Submit(harvest)
		s.AwaitText("Fetch the ladder.")
		s.Await(rig.NeedsInput)
		s.Stays(lull, rig.NeedsInput)
		s.Answer("1. Yes", rig.Esc)
		s.Await(rig.Idle)
	})
}

func TestAPIErrorShowsItsReasonUntilTheNextTurn(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		r.API.On("shake the tree", mockapi.Fail(http.StatusTooManyRequests, "rate_limit_error", "The orchard is closed"))
		s := r.Claude("orchard")
		s.Submit("shake the tree")
		awaitTail(s, rig.Error, "The orchard is closed")
		s.Stays(lull, rig.Error)
		finishTurn(r, s)
	})
}

func TestConversationAfterClearIsTheOneResumed(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		startStreaming(r, s)()
		first := s.Await(rig.Finished).Conversation
		s.Submit("/clear")
		s.AwaitInfo("a new conversation", func(info rig.Info) bool {
			return info.Conversation != first && info.Conversation != "" && info.State == rig.Idle
		})
		second := finishTurn(r, s).Conversation

		r.Quit()
		r.Launch()
		s.AwaitText(harvested)
		if got := s.Await(rig.Idle, rig.Finished).Conversation; got != second {
			t.Errorf("resumed %s, want %s rather than %s", got, second, first)
		}
		startStreaming(r, s)
	})
}

func TestDialogTheUserOpenedIsNotAmber(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Submit("/model")
		s.AwaitText("Select model")
		s.Await(rig.Idle)
		s.Stays(lull, rig.Idle)
	})
}

const trust = "Yes, I trust this folder"

func acceptTrust(s rig.Session) {
	// The default answer differs between versions.
	s.AnswerBy(trust, func() {
		if s.Shows("❯ No") {
			s.Type(rig.DownArrow)
		} else {
			s.Type(rig.Enter)
		}
	})
}

func TestTrustDialogNeedsInput(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.NewIn(t.TempDir(), "stranger")
		s.AwaitText(trust)
		s.Await(rig.NeedsInput)
		acceptTrust(s)
		s.Await(rig.Idle)
	})
}

func TestExitIsExited(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		s.Submit("/exit")
		s.Await(rig.Exited)
	})
}

func TestKilledClaudeIsAnErrorOnItsTileAlone(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		victim, other := r.Claude("orchard"), r.Claude("meadow")
		await.Must(t, victim.Info().PID.Signal(syscall.SIGKILL))
		awaitTail(victim, rig.Error, "kill")
		finishTurn(r, other)
	})
}

func TestStatusIsCoarserButRightWithoutHooks(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		r.WriteFile(rig.UserSettings, `{"disableAllHooks": true, "permissions": {"defaultMode": "default"}}`)
		s := r.Claude("orchard")
		gate := askPermission(r, s)
		s.Answer(proceed, rig.Enter)
		gate.AwaitReached()
		s.Await(rig.Working)
		gate.Open()
		s.AwaitText(harvested)
		s.Await(rig.Finished, rig.Idle)
		s.Stays(lull, rig.Finished, rig.Idle)
	})
}

func TestBareModeStillHasAStatus(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", "--", "--bare")
		startStreaming(r, s)()
		s.Await(rig.Finished, rig.Idle)
	})
}

func TestTheNameIsTheUsersElseClaudesElseTheFolders(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		named := func(name string) {
			s.AwaitInfo("the name "+name, func(info rig.Info) bool { return info.Name == name })
		}
		r.Perch("rename", s.ID, "")
		named("orchard")
		finishTurn(r, s)
		named(mockapi.Title)
		r.Perch("rename", s.ID, "Mine")
		named("Mine")
	})
}
