package status

import (
	"strconv"
	"testing"
	"time"

	"perch/hookserver"
)

func program(t *testing.T) *script { return &script{T: t, m: New(Launch{}, epoch), now: epoch} }

func (s *script) notice(title, body string) *script { s.m.Notice(Notice{title, body}, s.now); return s }

func TestANoticeIsMarkedUntilItIsSeen(t *testing.T) {
	s := program(t).notice("", "").is(Finished).tail("Rang the bell").alerts(true)
	s.notice("make", "2 errors").notice("", "").tail("make · 2 errors")
	if got := s.m.Snapshot(); !got.Notice || got.Completed {
		t.Fatalf("%+v", got)
	}
	s.m.Seen(s.now)
	s.is(Idle).alerts(false)
}

func TestAFloodOfNoticesAlertsAtALimitedRate(t *testing.T) {
	s := program(t)
	for i := range 1000 {
		s.notice("", "").notice("", strconv.Itoa(i)).after(noticeEvery / 400)
	}
	if got := s.tail("999").m.Snapshot().Call; got != 3 {
		t.Fatalf("%d alerts, want 3", got)
	}
}

func TestANoticeOutlastsACleanExit(t *testing.T) {
	s := program(t).notice("", "Built")
	call := s.m.Snapshot().Call
	s.m.Exit(false, "", s.now)
	if got := s.is(Exited).tail("Built").m.Snapshot(); got.Call != call {
		t.Fatalf("call %d became %d", call, got.Call)
	}
}

func TestANoticeNeverHidesAStatus(t *testing.T) {
	booted(t).notice("", "Claude is waiting").is(Idle)
	program(t).osc("blocked:kind=question").notice("", "").is(NeedsInput).osc("error").notice("", "").is(Error)
}

func TestTheModeAndTranscriptAreOnlyWhatHooksCanVouchFor(t *testing.T) {
	s := booted(t).hook(hookserver.Event{Name: hookserver.SessionStart, Source: "resume", Transcript: "guessed"})
	if got := s.m.Snapshot().Transcript; got != "" {
		t.Errorf("a resume gave the transcript %q", got)
	}
	s.hook(hookserver.Event{Name: hookserver.UserPromptSubmit, Mode: "acceptEdits", Transcript: "real"}).after(time.Second)
	s.m.SwitchedMode(s.now)
	if got := s.hook(hookserver.Event{Name: hookserver.MessageDisplay}).m.Snapshot(); !got.ModeSwitched || got.Transcript != "real" {
		t.Errorf("after Shift+Tab: %+v", got)
	}
	if got := s.hook(hookserver.Event{Name: hookserver.Stop, Mode: "plan"}).m.Snapshot(); got.ModeSwitched || got.PermissionMode != "plan" {
		t.Errorf("after the next hook: %+v", got)
	}
}
