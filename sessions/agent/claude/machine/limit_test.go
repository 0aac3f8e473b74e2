package machine

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"perch/hookserver"
	"perch/sessions/status"
)

const (
	limitText = "You've hit your limit"
	promised  = `{"type":"system","content":"Usage limit reached · set to continue automatically at 5pm"}`
	takenBack = `{"type":"system","content":"Automatic continue cancelled · /rate-limit-options to wait again"}`
)

func refusal(at, resets time.Time) string {
	return fmt.Sprintf(`{"type":"assistant","isApiErrorMessage":true,"timestamp":%q,"quotaLimits":{"status":"rejected","resetsAt":%d}}`,
		at.Format(time.RFC3339Nano), resets.Unix())
}

func failureOf(lines ...string) (f Failure) {
	for _, line := range lines {
		f = f.After([]byte(line))
	}
	return f
}

// reads gives the machine a transcript, as a keeper does: only if it asks.
func (s *script) reads(lines ...string) *script {
	s.Helper()
	if _, asks := s.m.NeedsTranscript(); !asks {
		s.Fatal("the machine does not ask for the transcript")
	}
	s.m.Transcript(Mark{}, failureOf(lines...), s.now)
	return s
}

func (s *script) rateLimit() *script {
	return s.hook(hookserver.Event{Name: hookserver.StopFailure, Error: "rate_limit", LastMessage: limitText, Transcript: "t.jsonl"})
}

func (s *script) inTurn() *script {
	return s.after(time.Second).hook(hookserver.Event{Name: hookserver.UserPromptSubmit, Transcript: "t.jsonl"}).osc("working").file("busy")
}

func (s *script) notified(kind string) *script {
	return s.hook(hookserver.Event{Name: hookserver.Notification, NotificationType: kind, Message: "Press enter"})
}

// limited returns a session that has waited a minute of an hour, and its transcript's line about that.
func limited(t *testing.T, more ...string) (s *script, line string) {
	s = booted(t).inTurn().rateLimit().osc("error").file("idle")
	line = refusal(s.now, s.now.Add(time.Hour))
	lines := append([]string{line}, more...)
	return s.reads(lines...).after(time.Minute).reads(lines...), line
}

func TestALimitIsNeverRedOnItsWay(t *testing.T) {
	s := booted(t).inTurn().osc("error").is(status.Working).after(time.Second).rateLimit().file("idle").is(status.Working).alerts(false)
	resets := s.now.Add(time.Hour)
	s.reads().is(status.Working).reads(refusal(s.now, resets), promised).is(status.Limited).tail(limitText).alerts(true)
	if got := s.m.Snapshot(); !got.ResumesAt.Equal(resets) || !s.m.ResumesAt().Equal(resets) || got.SafeToEnd() {
		t.Fatalf("%+v, resuming at %v", got, s.m.ResumesAt())
	}
}

func TestOtherFailuresAreErrors(t *testing.T) {
	s := booted(t).inTurn().rateLimit()
	s.reads(`{"type":"assistant","isApiErrorMessage":true,"timestamp":"` + s.now.Format(time.RFC3339) + `"}`).is(status.Error).alerts(true)
	booted(t).inTurn().rateLimit().after(explainWithin).is(status.Error).tail(limitText)
	booted(t).inTurn().osc("error").hook(hookserver.Event{Name: hookserver.StopFailure, Error: "server_error"}).is(status.Error)

	s, earlier := limited(t, promised)
	s.inTurn().rateLimit().reads(earlier, promised).after(explainWithin).is(status.Error)
}

func TestALimitOutlastsASlashCommandAndEndsWithTheNextTurn(t *testing.T) {
	s, _ := limited(t, promised)
	if _, asks := s.m.NeedsTranscript(); asks {
		t.Error("the transcript is read for as long as the limit lasts")
	}
	s.osc("working").osc("idle").is(status.Limited).after(time.Hour).is(status.Limited)
	if s.m.Snapshot().NeedsPrompt {
		t.Error("Claude continues by itself, yet needs a nudge")
	}
	s.inTurn().is(status.Working)
	if !s.m.ResumesAt().IsZero() || !s.m.Snapshot().ResumesAt.IsZero() {
		t.Error("a continuation is still due")
	}
}

func TestALimitWithNoContinuationEndsAtItsReset(t *testing.T) {
	s, _ := limited(t)
	s.is(status.Limited).tail(limitText + " · will not continue by itself").after(time.Hour).is(status.Idle).alerts(false)

	s, line := limited(t, promised)
	s.typed("\x1b").reads(line, promised, takenBack).is(status.Limited)
	if !s.m.ResumesAt().IsZero() {
		t.Error("a cancelled continuation is still due")
	}
	s.after(time.Hour).is(status.Idle)
}

func TestAContinuationThatDoesNotComeIsToldOf(t *testing.T) {
	s, _ := limited(t, promised)
	s.after(time.Hour + continuesWithin).is(status.Error).alerts(true)
	s, _ = limited(t, promised)
	s.after(time.Hour).notified("quota_auto_resume_disabled").is(status.Error).alerts(true)
	s, _ = limited(t, promised)
	s.after(9 * time.Hour).notified("quota_auto_resume_stale").is(status.NeedsInput).tail("Press enter").alerts(true).inTurn().is(status.Working)
}

func TestALimitFromBeforeTheLaunchAsksForOneNudge(t *testing.T) {
	restored := func() *script {
		s := &script{T: t, m: New(Launch{ResumesAt: epoch.Add(time.Hour)}, epoch), now: epoch}
		return s.is(status.Starting).hook(hookserver.Event{Name: hookserver.SessionStart, Source: "resume"}).osc("idle").is(status.Limited).alerts(false)
	}
	s := restored()
	if s.m.Snapshot().NeedsPrompt || !s.after(24*time.Hour).m.Snapshot().NeedsPrompt || s.inTurn().m.Snapshot().NeedsPrompt {
		t.Error("the nudge is not due exactly from the reset to the next turn")
	}
	restored().typed("\x1b").after(time.Hour).is(status.Idle)
}

func TestWhatATranscriptSaysOfAFailure(t *testing.T) {
	line, resets := refusal(epoch, epoch.Add(time.Hour)), epoch.Add(time.Hour)
	noise := []string{"", `half a line"}}`, `{"type":"user","message":{"content":"Automatic continue cancelled"}}`,
		`{"type":"assistant","isSidechain":true}`, `{"type":"system","subtype":"turn_duration"}`, line}
	afterAnyHistory(t, func(t *rapid.T, _ *Machine, _ time.Time) {
		lines := append([]string{line, promised}, rapid.SliceOfN(rapid.SampledFrom(noise), 0, 3).Draw(t, "noise")...)
		if f := failureOf(lines...); !f.ResetsAt.Equal(resets) || !f.Continues {
			t.Fatalf("%+v", f)
		}
	})
	chosen := `{"type":"user","message":{"content":"<local-command-stdout>Claude Code will continue automatically at 5pm."}}`
	if !failureOf(line, chosen).Continues {
		t.Error("a wait that the user chose is missed")
	}
	if f := failureOf(line, promised, `{"type":"assistant"}`); f != (Failure{}) {
		t.Errorf("a reply leaves %+v", f)
	}
}
