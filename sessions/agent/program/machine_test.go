package program

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"perch/sessions/status"
)

// script drives a machine on a clock of its own.
type script struct {
	*testing.T
	m   *machine
	now time.Time
}

func program(t *testing.T) *script {
	now := time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	return &script{T: t, m: newMachine(now), now: now}
}

func (s *script) after(d time.Duration) *script { s.now = s.now.Add(d); return s }
func (s *script) osc(state string) *script      { s.m.Report("state="+state, s.now); return s }

func (s *script) notice(title, body string) *script {
	s.m.Notice(status.Notice{Title: title, Body: body}, s.now)
	return s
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

func TestAnyProgramCanReportThroughOSC(t *testing.T) {
	s := program(t)
	s.after(time.Minute).is(status.Idle).osc("working").is(status.Working).osc("blocked:kind=permission:msg=b2s/").is(status.NeedsPermission).tail("ok?")
	s.osc("working").osc("done").is(status.Finished).alerts(true).osc("error").is(status.Error).osc("idle").is(status.Idle)
	s.osc("done").is(status.Finished).osc("working").osc("clear").is(status.Idle)
}

func TestANoticeIsMarkedUntilItIsSeen(t *testing.T) {
	s := program(t).notice("", "").is(status.Finished).tail("Rang the bell").alerts(true)
	s.notice("make", "2 errors").notice("", "").tail("make · 2 errors")
	if got := s.m.Snapshot(); !got.Notice || got.Completed {
		t.Fatalf("%+v", got)
	}
	s.m.Seen(s.now)
	s.is(status.Idle).alerts(false)
}

func TestAFloodOfNoticesAlertsAtALimitedRate(t *testing.T) {
	s := program(t)
	for i := range 1000 {
		s.notice("", "").notice("", strconv.Itoa(i)).after(noticeEvery / 400)
	}
	if got := s.tail("999").m.Snapshot().AlertID; got != 3 {
		t.Fatalf("%d alerts, want 3", got)
	}
}

func TestANoticeOutlastsACleanExit(t *testing.T) {
	s := program(t).notice("", "Built")
	call := s.m.Snapshot().AlertID
	s.m.Exit(false, "", s.now)
	if got := s.is(status.Exited).tail("Built").m.Snapshot(); got.AlertID != call {
		t.Fatalf("call %d became %d", call, got.AlertID)
	}
}

func TestANoticeNeverHidesAStatus(t *testing.T) {
	program(t).osc("blocked:kind=question").notice("", "").is(status.NeedsInput).osc("error").notice("", "").is(status.Error)
}

func TestAProgramHasNoHooksToMiss(t *testing.T) {
	if got := program(t).osc("done").after(time.Hour).osc("idle").m.Snapshot().Hooks; got != "" {
		t.Errorf("hooks are %q", got)
	}
}

func TestTypedTextIsADraftUntilEnter(t *testing.T) {
	s := program(t)
	for _, c := range []struct {
		keys  string
		draft bool
	}{{"ls", true}, {"\r", false}, {"ls\rpwd", true}, {"\x1b[D\r", false}} {
		s.m.Typed([]byte(c.keys), s.now)
		if got := s.m.Readiness(s.now).WaitReasons; slices.Contains(got, status.Draft) != c.draft {
			t.Errorf("after %q the obstacles are %v", c.keys, got)
		}
	}
}
