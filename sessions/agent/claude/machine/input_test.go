package machine

import (
	"encoding/json"
	"testing"
	"time"

	"perch/hookserver"
	"perch/sessions/status"
)

func (s *script) obstacle(want status.WaitReason) *script {
	s.Helper()
	if got := s.m.Snapshot().WaitReason(); got != want {
		s.Fatalf("the obstacle is %q, want %q", string(got), string(want))
	}
	return s
}

func (s *script) dialog() *script {
	s.m.File(SessionFile{Status: fileWaiting, WaitingFor: "dialog open"}, s.now)
	return s
}

func (s *script) finish() *script { return s.stop().osc("done").file("idle").after(time.Second) }

func TestWhatCountsAsADraft(t *testing.T) {
	for keys, want := range map[string]status.WaitReason{
		"a": status.Draft, "\x1b[A": status.Draft, "\t": status.Draft, "\x1b\r": status.Draft, "\x1b[200~\r\x1b[201~": status.Draft, "\x16": status.Draft,
		"\r": "", "\x1b": "", "\x1b[I\x1b[<35;1;2M\x1b[O": "", "\x1b[Z": "",
	} {
		booted(t).typed(keys).obstacle(want)
	}
}

func TestOnlyASubmitThatClaudeTookEndsADraft(t *testing.T) {
	booted(t).typed("hi").typed("\r").prompt().finish().obstacle("")
	booted(t).typed("/rename x\r").after(time.Second).osc("working").osc("done").obstacle("")
	booted(t).typed("hi\\\r").after(time.Minute).obstacle(status.Draft)
	booted(t).typed("hi\rand more").prompt().finish().obstacle(status.Draft)
	booted(t).typed("hi").after(time.Minute).prompt().finish().obstacle(status.Draft) // a scheduled prompt
}

func TestKeysForAPermissionDialogAreNoDraft(t *testing.T) {
	booted(t).prompt().ask("make").osc("blocked:kind=permission").obstacle(status.DialogUp).typed("1").osc("working").obstacle(status.InTurn).finish().obstacle("")
}

func TestAChoiceInTheUsersDialogMayLeaveADraft(t *testing.T) {
	booted(t).typed("/model\r").dialog().obstacle(status.DialogUp).typed("\x1b").file("idle").obstacle("")
	booted(t).typed("/rewind\r").dialog().typed("\r").file("idle").obstacle(status.Draft)
}

func TestADialogThatClaudeOpensAsItStartsNeedsInput(t *testing.T) {
	booted(t).dialog().is(status.NeedsInput).after(time.Minute).is(status.NeedsInput).file("idle").is(status.Idle)
}

func TestAPromptWithNothingToShowForItIsHandedBack(t *testing.T) {
	booted(t).prompt().osc("idle").after(time.Second).obstacle(status.Draft)
	booted(t).prompt().bash(hookserver.PreToolUse, "make").osc("idle").after(time.Second).obstacle("")
}

func TestRestMustLastBeforeAPromptIsSafe(t *testing.T) {
	s := booted(t).prompt().after(time.Minute).stop("a")
	expect := func(want bool) {
		t.Helper()
		if s.m.Settled(s.now) != want {
			t.Fatalf("settled is %t", !want)
		}
	}
	expect(false)
	s.after(transcriptLag)
	expect(true)
	s.hook(hookserver.Event{Name: hookserver.PreToolUse, Agent: "a", Tool: "Bash"}) // its dialog may be next
	expect(false)
	s.after(reportLag)
	expect(true)
}

func (s *script) request(e hookserver.Event) string {
	e.Name, e.Tool, e.Input = hookserver.PermissionRequest, "Read", json.RawMessage(`{}`)
	return s.m.Hook(e, s.now)
}

func TestOnlyAWholeRequestInTheForegroundIsHeld(t *testing.T) {
	s := booted(t).prompt()
	if s.request(hookserver.Event{Agent: "a"}) != "" || s.request(hookserver.Event{Clipped: true}) != "" || s.request(hookserver.Event{}) == "" {
		t.Fatalf("%+v", s.m.Snapshot().Requests)
	}
}

func TestASubagentsRequestIsHeldOnlyWhileTheMainThreadWaitsForIt(t *testing.T) {
	s := booted(t).prompt()
	start := func(agent string) {
		s.after(time.Second).hook(hookserver.Event{Name: hookserver.PreToolUse, Tool: "Agent", CallID: agent})
		s.hook(hookserver.Event{Name: hookserver.SubagentStart, Agent: agent})
	}
	start("background")
	s.hook(hookserver.Event{Name: hookserver.PostToolUse, Tool: "Agent", CallID: "background"})
	start("foreground")
	if s.request(hookserver.Event{Agent: "background"}) != "" || s.request(hookserver.Event{Agent: "foreground"}) == "" {
		t.Fatalf("%+v", s.m.Snapshot().Requests)
	}
}

func TestAHeldRequestIsReleasedOnceItIsSettledOrNeverShown(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*script)
		held bool
	}{
		"left for an hour":  {func(s *script) { s.osc("blocked").after(time.Hour) }, true},
		"approved there":    {func(s *script) { s.osc("blocked").osc("working") }, false},
		"never shown":       {func(s *script) { s.after(unseenTimeout) }, false},
		"followed by Batch": {func(s *script) { s.osc("blocked").hook(hookserver.Event{Name: hookserver.PostToolBatch}) }, false},
		"given way to the next": {func(s *script) {
			s.request(hookserver.Event{})
			s.osc("blocked:msg=b25l").osc("blocked:msg=dHdv")
		}, false},
	} {
		s := booted(t).prompt()
		id := s.request(hookserver.Event{})
		c.then(s)
		if s.m.CanAnswer(id) != c.held {
			t.Errorf("%s: held is %t", name, !c.held)
		}
	}
}
