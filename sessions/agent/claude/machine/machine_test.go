package machine

import (
	"encoding/json"
	"flag"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"perch/hookserver"
	"perch/sessions/status"
)

var epoch = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)

// script drives a machine on a clock of its own.
type script struct {
	*testing.T
	m   *Machine
	now time.Time
}

// booted returns a session at its prompt, with both reports live.
func booted(t *testing.T) *script {
	s := &script{T: t, m: New(Launch{}, epoch), now: epoch}
	return s.hook(hookserver.Event{Name: hookserver.SessionStart, Source: "startup", Conversation: "first"}).osc("idle").file("idle")
}

func (s *script) after(d time.Duration) *script {
	s.now = s.now.Add(d)
	s.m.Tick(s.now)
	return s
}

func (s *script) hook(e hookserver.Event) *script { s.m.Hook(e, s.now); return s }
func (s *script) osc(state string) *script        { s.m.Report("state="+state, s.now); return s }
func (s *script) file(state string) *script       { s.m.File(SessionFile{Status: state}, s.now); return s }
func (s *script) typed(keys string) *script       { s.m.Typed([]byte(keys), s.now); return s }

func (s *script) prompt() *script {
	return s.hook(hookserver.Event{Name: hookserver.UserPromptSubmit}).osc("working").file("busy")
}

func (s *script) bash(name hookserver.Name, command string) *script {
	e := hookserver.Event{Name: name, Tool: "Bash", Input: json.RawMessage(`{"command":"` + command + `"}`)}
	if name != hookserver.PermissionRequest {
		e.CallID = command
	}
	return s.hook(e)
}

func (s *script) ask(command string) *script {
	return s.bash(hookserver.PreToolUse, command).bash(hookserver.PermissionRequest, command)
}

func (s *script) stop(subagents ...string) *script {
	e := hookserver.Event{Name: hookserver.Stop, LastMessage: "Done."}
	for _, id := range subagents {
		e.Background = append(e.Background, hookserver.BackgroundTask{ID: id, Type: "subagent"})
	}
	return s.hook(e)
}

func (s *script) is(want status.State) *script {
	s.Helper()
	if got := s.m.Snapshot().State; got != want {
		s.Fatalf("state is %s, want %s", got, want)
	}
	return s
}

func (s *script) alerts(want bool) *script {
	s.Helper()
	if got := s.m.Snapshot(); (got.AlertID != 0) != want {
		s.Fatalf("%s has call %d", got.State, got.AlertID)
	}
	return s
}

func (s *script) tail(want string) *script {
	s.Helper()
	if got := s.m.Snapshot().Tail; got != want {
		s.Fatalf("tail is %q, want %q", got, want)
	}
	return s
}

func TestEscIsIdleWithinASecondAndRaisesNoAlert(t *testing.T) {
	booted(t).prompt().osc("idle").after(reportLag).is(status.Idle).alerts(false)
	booted(t).prompt().after(time.Minute).osc("idle").is(status.Idle).alerts(false)
}

func TestEscEndsTheTurnEvenWhileASubagentKeepsClaudeBusy(t *testing.T) {
	s := booted(t).prompt().stop("a").after(time.Second).prompt().after(time.Second).is(status.Working)
	s.typed("\x1b").after(reportLag).is(status.Idle).alerts(false)
	s.hook(hookserver.Event{Name: hookserver.MessageDisplay, Delta: "It was only a menu"}).is(status.Working)
}

func TestEscThatStopsNothingChangesNothing(t *testing.T) {
	booted(t).prompt().after(time.Second).typed("\x1b").after(time.Minute).is(status.Working)
}

func TestAFailedTurnGivesItsReasonUntilTheNext(t *testing.T) {
	s := booted(t).prompt().hook(hookserver.Event{Name: hookserver.StopFailure, Error: "rate_limit", LastMessage: "Usage limit reached."})
	s.osc("error").file("idle").after(time.Hour).is(status.Error).tail("Usage limit reached.").alerts(true)
	s.m.File(SessionFile{Status: fileWaiting, WaitingFor: "dialog open"}, s.now)
	s.is(status.Error).prompt().is(status.Working)
}

func TestTheIdleReminderChangesNothing(t *testing.T) {
	s := booted(t).prompt().stop().osc("done").file("idle").after(time.Minute)
	before := s.m.Snapshot()
	s.hook(hookserver.Event{Name: hookserver.Notification, NotificationType: "idle_prompt"})
	if after := s.m.Snapshot(); !reflect.DeepEqual(before, after) || after.State != status.Finished {
		t.Fatalf("%+v became %+v", before, after)
	}
}

func TestApprovalInTheTerminalClearsTheAmberAtOnce(t *testing.T) {
	s := booted(t).prompt().ask("make").is(status.NeedsPermission).osc("blocked:kind=permission")
	s.after(10 * time.Millisecond).osc("working").is(status.ToolRunning).tail("Bash · make")
}

func TestClearMovesOnToTheNewConversation(t *testing.T) {
	s := booted(t).prompt().stop().osc("done").file("idle")
	s.hook(hookserver.Event{Name: hookserver.SessionStart, Source: "clear", Conversation: "second"}).is(status.Idle)
	if got := s.prompt().is(status.Working).m.Snapshot().Conversation; got != "second" {
		t.Fatalf("conversation is %q", got)
	}
}

func TestARequestThatAnotherHookSettlesIsNotLeftAmber(t *testing.T) {
	booted(t).prompt().ask("make").after(reportLag).is(status.ToolRunning).alerts(false)
}

func TestARequestKeepsItsDetailWhenItsDialogComesLate(t *testing.T) {
	booted(t).prompt().ask("make").after(time.Minute).osc("blocked:kind=permission").is(status.NeedsPermission).tail("Bash · make")
}

func TestAReportOfTheLastDialogEndingDoesNotEndTheNext(t *testing.T) {
	s := booted(t).prompt().ask("one").osc("blocked:kind=permission").after(time.Second)
	s.bash(hookserver.PostToolUse, "one").ask("two").osc("working").is(status.NeedsPermission)
	s.osc("blocked:kind=permission").after(time.Minute).is(status.NeedsPermission).tail("Bash · two")
}

func TestATurnQuickerThanItsReportsStillFinishes(t *testing.T) {
	s := booted(t).hook(hookserver.Event{Name: hookserver.UserPromptSubmit}).stop()
	s.osc("working").file("busy").osc("done").file("idle").after(time.Minute).is(status.Finished).alerts(true)
}

func TestThreeSubagentsGiveOneAlertWhenAllAreDone(t *testing.T) {
	s := booted(t).prompt().stop("a", "b", "c").is(status.Finished).alerts(false)
	s.after(time.Minute).prompt().stop("b", "c").is(status.Finished).alerts(false)
	s.after(time.Minute).prompt().stop("c").is(status.Finished).alerts(false)
	s.after(time.Minute).prompt().stop().osc("done").is(status.Finished).alerts(true)
}

func TestTheLastSubagentAlertsEvenIfTheUserLookedInBetween(t *testing.T) {
	s := booted(t).prompt().stop("a")
	s.m.Seen(s.now)
	s.is(status.Idle).after(time.Minute).prompt().stop().osc("done").is(status.Finished).alerts(true)
}

func TestLookingMakesAFinishedTurnIdle(t *testing.T) {
	s := booted(t).prompt().stop().osc("done").is(status.Finished)
	s.m.Watch(true, s.now)
	s.is(status.Idle).tail("Done.").prompt().stop().osc("done").is(status.Idle).alerts(false)
	s.m.Watch(false, s.now)
	s.prompt().stop().osc("done").is(status.Finished)
}

func TestOnlyATurnThatRanToItsEndIsCompleted(t *testing.T) {
	s := booted(t)
	s.m.Watch(true, s.now)
	if !s.prompt().finish().is(status.Idle).m.Snapshot().Completed || s.prompt().osc("idle").after(time.Second).is(status.Idle).m.Snapshot().Completed {
		t.Fatal("a watched turn and an interrupted one are not told apart")
	}
}

func TestATurnKeepsItsClockAcrossTools(t *testing.T) {
	s := booted(t).prompt().after(time.Minute).bash(hookserver.PreToolUse, "make").is(status.ToolRunning)
	if since := s.m.Snapshot().Since; !since.Equal(epoch) {
		t.Fatalf("since %v", since)
	}
}

func TestASilentLaunchIsStartingAndThenNeedsInput(t *testing.T) {
	s := &script{T: t, m: New(Launch{}, epoch), now: epoch}
	s.after(time.Second).is(status.Starting).after(startupGrace).is(status.NeedsInput).alerts(true).file("").is(status.Idle)
}

func TestALaunchWithAPromptIsNeverIdleBeforeItsTurn(t *testing.T) {
	s := &script{T: t, m: New(Launch{Prompted: true}, epoch), now: epoch}
	s.osc("idle").is(status.Starting).prompt().is(status.Working).osc("idle").after(reportLag).is(status.Idle)
}

func TestHooksAloneGiveAStatus(t *testing.T) {
	s := &script{T: t, m: New(Launch{}, epoch), now: epoch}
	s.hook(hookserver.Event{Name: hookserver.UserPromptSubmit}).ask("make").after(time.Hour).is(status.NeedsPermission)
	s.bash(hookserver.PostToolUse, "make").is(status.Working).stop().is(status.Finished)
}

// step is one random event.
type step func(m *Machine, now time.Time)

func steps() *rapid.Generator[step] {
	return rapid.Custom(func(t *rapid.T) step {
		pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
		switch pick("source", "hook", "hook", "osc", "file", "keys", "seen") {
		case "hook":
			e := hookserver.Event{
				Name: hookserver.Name(pick("name", "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
					"PostToolBatch", "MessageDisplay", "SubagentStart", "SubagentStop", "Stop", "StopFailure", "Elicitation", "Novel")),
				Agent: pick("agent", "", "", "a"), CallID: pick("call", "1", "2"), Tool: pick("tool", "Bash", "AskUserQuestion"), Delta: "text",
			}
			if kind := pick("background", "", "shell", "subagent"); kind != "" {
				e.Background = []hookserver.BackgroundTask{{ID: "b", Type: kind}}
			}
			return func(m *Machine, now time.Time) { m.Hook(e, now) }
		case "osc":
			body := "state=" + pick("osc", "idle", "working", "done", "error", "clear", "blocked", "blocked:kind=permission", "clear:id=b", "novel")
			return func(m *Machine, now time.Time) { m.Report(body, now) }
		case "file":
			f := SessionFile{Status: pick("file", "", "idle", "busy", "shell", "waiting"), WaitingFor: pick("for", "dialog open", "permission prompt")}
			return func(m *Machine, now time.Time) { m.File(f, now) }
		case "keys":
			keys := pick("keys", "\r", "\x1b")
			return func(m *Machine, now time.Time) { m.Typed([]byte(keys), now) }
		}
		return (*Machine).Seen
	})
}

// afterAnyHistory calls check with a machine that has been through random events.
func afterAnyHistory(t *testing.T, check func(t *rapid.T, m *Machine, now time.Time)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		m, now := New(Launch{}, epoch), epoch
		for _, step := range rapid.SliceOfN(steps(), 0, 30).Draw(t, "steps") {
			now = now.Add(rapid.SampledFrom([]time.Duration{0, 50 * time.Millisecond, 5 * time.Second}).Draw(t, "pause"))
			step(m, now)
		}
		check(t, m, now)
	})
}

func TestNoHistoryOutlastsClaudesOwnReports(t *testing.T) {
	afterAnyHistory(t, func(t *rapid.T, m *Machine, now time.Time) {
		m.Report("state=idle", now)
		m.File(SessionFile{Status: fileIdle}, now)
		m.Tick(now.Add(reportLag))
		if s := m.Snapshot().State; s.Busy() || s.Waiting() {
			t.Fatalf("%s while Claude reports rest", s)
		}
		m.Report("state=blocked:kind=question", now.Add(reportLag))
		if s := m.Snapshot(); !s.State.Waiting() || s.AlertID == 0 {
			t.Fatalf("%+v while Claude reports a dialog", s)
		}
	})
}

func TestNothingChangesWithoutAnEventOrADeadline(t *testing.T) {
	afterAnyHistory(t, func(t *rapid.T, m *Machine, now time.Time) {
		for at, ok := m.Deadline(now); ok; at, ok = m.Deadline(at) {
			m.Tick(at)
		}
		settled := m.Snapshot()
		m.Tick(now.Add(time.Hour))
		if later := m.Snapshot(); !reflect.DeepEqual(settled, later) {
			t.Fatalf("%+v became %+v", settled, later)
		}
	})
}

func TestExitIsFinal(t *testing.T) {
	afterAnyHistory(t, func(t *rapid.T, m *Machine, now time.Time) {
		m.Exit(false, "", now)
		steps().Draw(t, "late")(m, now)
		if s := m.Snapshot(); s.State != status.Exited || !s.Ended || s.AlertID != 0 || s.Requests != nil || s.Activity != nil {
			t.Fatalf("%+v after exit", s)
		}
	})
}

func TestHooksCountAsArrivingOrMissingOnlyOnEvidence(t *testing.T) {
	unhooked := &script{T: t, m: New(Launch{}, epoch), now: epoch}
	for i, c := range []struct {
		s    *script
		want status.Hooks
	}{
		{booted(t).after(time.Hour).osc("working").osc("idle"), ""},
		{booted(t).prompt().stop().osc("done"), status.HooksArrive},
		{booted(t).osc("working").osc("done"), status.HooksMissing},
		{unhooked.file("idle").after(startupGrace), status.HooksMissing},
	} {
		if got := c.s.m.Snapshot().Hooks; got != c.want {
			t.Errorf("case %d: %q, want %q", i, got, c.want)
		}
	}
}

func TestANoticeNeverHidesAStatus(t *testing.T) {
	s := booted(t)
	s.m.Notice(status.Notice{Body: "Claude is waiting"}, s.now)
	s.is(status.Idle)
}

func TestTheModeAndTranscriptAreOnlyWhatHooksCanVouchFor(t *testing.T) {
	s := booted(t).hook(hookserver.Event{Name: hookserver.SessionStart, Source: "resume", Transcript: "guessed"})
	if got := s.m.Snapshot().Transcript; got != "" {
		t.Errorf("a resume gave the transcript %q", got)
	}
	s.hook(hookserver.Event{Name: hookserver.UserPromptSubmit, Mode: "acceptEdits", Transcript: "real"}).after(time.Second)
	s.typed("\x1b[Z")
	if got := s.hook(hookserver.Event{Name: hookserver.MessageDisplay}).m.Snapshot(); !got.ModeSwitched || got.Transcript != "real" {
		t.Errorf("after Shift+Tab: %+v", got)
	}
	if got := s.hook(hookserver.Event{Name: hookserver.Stop, Mode: "plan"}).m.Snapshot(); got.ModeSwitched || got.PermissionMode != "plan" {
		t.Errorf("after the next hook: %+v", got)
	}
}
