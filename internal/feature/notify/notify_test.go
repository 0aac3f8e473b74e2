package notify

import (
	"testing"
	"time"
)

const moment = time.Millisecond

func waiting(id string, call int, text string) Subject {
	return Subject{ID: id, Kind: Waiting, AlertID: call, Text: text, Since: time.Now()}
}

func quiet(id string) Subject { return Subject{ID: id} }

func muted(s Subject) Subject {
	s.Muted = true
	return s
}

func TestCallIsAnnouncedOnceItHasSettled(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(settleTime-moment, waiting("a", 1, "early"))
		s.expect()
		s.hold(moment, waiting("a", 1, "newest"))
		s.expect("show a newest")
	})
}

func TestRequestThatResolvesItselfRaisesNothing(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(settleTime-moment, waiting("a", 1, "ls"))
		s.hold(settleTime-moment, waiting("a", 2, "pwd"))
		s.hold(time.Hour, quiet("a"))
		s.expect()
	})
}

func TestCallIsAnnouncedOnlyOnce(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(time.Minute, waiting("a", 1, "make"))
		reworded := waiting("a", 1, "make all")
		s.hold(time.Minute, reworded)
		s.expect("show a make")
		s.hold(time.Minute, quiet("a"))
		s.hold(time.Minute, reworded)
		s.expect("withdraw a")
	})
}

func TestCallThatFlickersBeforeSettlingIsStillAnnounced(t *testing.T) {
	play(t, func(s *scene) {
		call := waiting("a", 1, "make")
		s.hold(moment, call)
		s.hold(time.Second, quiet("a"))
		s.hold(moment, call)
		s.expect()
		s.hold(settleTime, call)
		s.expect("show a make")
	})
}

func TestNextCallReplacesTheLastEvenInTheSameWords(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(time.Second, waiting("a", 1, "make"))
		s.hold(time.Second, waiting("a", 2, "make"))
		s.expect("show a make", "show a make")
	})
}

func TestRestartedSessionMayReuseANumber(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(time.Second, waiting("a", 1, "before"))
		s.hold(time.Second, quiet("a"))
		s.hold(time.Second, waiting("a", 1, "after"))
		s.expect("show a before", "withdraw a", "show a after")
	})
}

func TestSessionsSettleIndependently(t *testing.T) {
	play(t, func(s *scene) {
		a, b := waiting("a", 1, "make"), waiting("b", 1, "ls")
		s.hold(settleTime/2, a)
		s.hold(settleTime/2, b, a)
		s.expect("show a make")
		s.hold(settleTime/2, b, a)
		s.expect("show b ls")
	})
}

func TestNotificationIsWithdrawnAtOnce(t *testing.T) {
	for when, next := range map[string][]Subject{
		"settled":          {quiet("a")},
		"the session goes": nil,
		"the user looks":   {muted(waiting("a", 1, "make"))},
	} {
		t.Run(when, func(t *testing.T) {
			play(t, func(s *scene) {
				s.hold(time.Second, waiting("a", 1, "make"))
				s.hold(0, next...)
				s.expect("show a make", "withdraw a")
			})
		})
	}
}

func TestCallSeenInItsTerminalIsNeverAnnounced(t *testing.T) {
	play(t, func(s *scene) {
		call := waiting("a", 1, "seen")
		s.hold(moment, muted(call))
		s.hold(time.Minute, call)
		s.expect()
		s.hold(time.Second, waiting("a", 2, "unseen"))
		s.expect("show a unseen")
	})
}

func TestJobWithSubagentsIsAnnouncedWhenAllAreDone(t *testing.T) {
	play(t, func(s *scene) {
		for _, text := range []string{"three out", "two out", "one out"} {
			s.hold(time.Minute, Subject{ID: "a", Kind: Finished, Text: text, Since: time.Now()})
		}
		s.hold(time.Minute, Subject{ID: "a", Kind: Finished, AlertID: 1, Text: "done", Since: time.Now()})
		s.expect("show a done")
	})
}

func TestRelaunchAnnouncesWaitingButNotOldTurns(t *testing.T) {
	play(t, func(s *scene) {
		earlier := time.Now().Add(-time.Minute)
		s.hold(time.Second,
			Subject{ID: "a", Kind: Finished, AlertID: 4, Text: "done", Since: earlier},
			Subject{ID: "b", Kind: Waiting, AlertID: 2, Text: "make", Since: earlier})
		s.expect("show b make")
	})
}

func TestClickFocusesItsSession(t *testing.T) {
	play(t, func(s *scene) {
		s.backend.clicks <- Click{Notification: Notification{ID: "b"}}
		if got := <-s.focused; got != "b" {
			s.t.Errorf("focused %q, want b", got)
		}
	})
}

func TestThawedDaemonSkipsWhatItMissed(t *testing.T) {
	play(t, func(s *scene) {
		thaw := s.backend.freeze()
		s.hold(time.Minute, waiting("a", 1, "stuck"))
		s.hold(time.Minute, quiet("a"), waiting("b", 1, "missed"))
		s.hold(time.Minute, quiet("a"), quiet("b"))
		present := []Subject{quiet("a"), waiting("b", 2, "present")}
		s.hold(time.Minute, present...)
		thaw()
		s.hold(0, present...)
		s.expect("show a stuck", "withdraw a", "show b present")
	})
}

func TestAlertsWorkAgainOnceADaemonAppears(t *testing.T) {
	play(t, func(s *scene) {
		s.backend.setMissing(true)
		s.hold(time.Minute, waiting("a", 1, "lost"))
		s.backend.setMissing(false)
		s.hold(time.Minute, waiting("a", 2, "shown"))
		s.expect("show a shown")
	})
}

func TestEndingWithdrawsWhatWasShown(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(time.Second, waiting("a", 1, "make"))
		s.stop()
		s.expect("show a make", "withdraw a")
	})
}

func TestEndingDoesNotHangOnAFrozenDaemon(t *testing.T) {
	play(t, func(s *scene) {
		s.backend.freeze()
		s.hold(time.Second, waiting("a", 1, "make"))
		start := time.Now()
		s.stop()
		if took := time.Since(start); took > withdrawGrace {
			s.t.Errorf("Run took %v to return", took)
		}
	})
}
