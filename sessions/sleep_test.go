package sessions

import (
	"runtime"
	"testing"
	"time"

	"perch/sessions/keeper"
	"perch/sessions/status"
)

// startRead returns a session whose finished turn has been looked at, under a limit that any idle session is past.
func (r *rig) startRead() Session {
	r.Helper()
	r.config.SleepAfter = func() time.Duration { return time.Nanosecond }
	s := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.must(r.Address(s.ID).Seen(r.Context()))
	return r.await(s.ID, status.Idle)
}

func (r *rig) sleepsNow(id ID) bool {
	for start := time.Now().Round(0); !time.Now().After(start); { // Windows' clock moves in steps
		runtime.Gosched()
	}
	r.sleepIdle(r.Context())
	s, _ := ByID(r.List().Get(), id)
	return s.Status.State == status.Asleep
}

func TestAnIdleSessionSleepsOnlyOnceItIsReadAndLeft(t *testing.T) {
	r := newRig(t)
	read := r.startRead()
	unread := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.Look(read.ID)
	if r.sleepsNow(read.ID) || r.sleepsNow(unread.ID) {
		t.Fatalf("the sessions are %+v", r.List().Get())
	}
	r.Look("")
	r.config.SleepAfter = func() time.Duration { return 0 }
	if r.sleepsNow(read.ID) {
		t.Fatal("it slept although sleeping is off")
	}
	r.config.SleepAfter = func() time.Duration { return time.Nanosecond }
	if !r.sleepsNow(read.ID) || r.sleepsNow(unread.ID) {
		t.Fatalf("the sessions are %+v", r.List().Get())
	}
}

func TestOnlyALongIdleSessionIsRestoredAsleep(t *testing.T) {
	r := newRig(t)
	read := r.startRead()
	unread := r.await(r.start(Spec{Kind: fake}), status.Finished)
	r.must(r.Quit())
	r.open(r.config)
	r.await(unread.ID, status.Finished)
	if r.await(read.ID, status.Asleep); r.Address(read.ID).Alive() {
		t.Error("it has a keeper")
	}
	r.must(r.Wake(read.ID))
	if woken := r.await(read.ID, status.Finished); woken.Status.Conversation != read.Status.Conversation {
		t.Errorf("%+v woke as %+v", read, woken)
	}
}

func TestNothingPendingCountsAsIdle(t *testing.T) {
	idle := Session{Kind: fake, Status: status.Snapshot{State: status.Idle}}
	if !idle.idle() {
		t.Fatal("a session with nothing pending is not idle")
	}
	for what, pend := range map[string]func(*Session){
		"a draft":            func(s *Session) { s.Status.Draft = true },
		"a dialog":           func(s *Session) { s.Status.Dialog = true },
		"a queue":            func(s *Session) { s.Queue = make([]keeper.Queued, 1) },
		"background work":    func(s *Session) { s.Status.Activity = []status.Item{{Kind: status.Shell}} },
		"a timer":            func(s *Session) { s.Status.Activity = []status.Item{{Kind: status.Schedule}} },
		"a shell's command":  func(s *Session) { s.ChildCommands = []string{"make"} },
		"a server":           func(s *Session) { s.Ports = []int{3000} },
		"a detached process": func(s *Session) { s.Detached = true },
		"remote control":     func(s *Session) { s.Status.RemoteControl = true },
		"a cut-off turn":     func(s *Session) { s.CutOff = true },
		"an error":           func(s *Session) { s.Status.State = status.Error },
		"a usage limit":      func(s *Session) { s.Status.State = status.Limited },
	} {
		s := idle
		if pend(&s); s.idle() {
			t.Errorf("a session with %s is idle", what)
		}
	}
}
