package notify

import (
	"testing"
	"time"
)

func TestLongWaitRemindsOnceInANewNotification(t *testing.T) {
	play(t, func(s *scene) {
		call := waiting("a", 1, "make")
		call.Name = "orchard"
		s.hold(remindAfter-moment, call)
		s.expect("show a make")
		s.hold(moment, call)
		s.expect("withdraw a", "show a make")
		if got := s.lastShown().Title; got != "orchard still needs you" {
			s.t.Errorf("the title is %q", got)
		}
		s.hold(24*time.Hour, call)
		s.expect()
	})
}

func TestOnlyAWaitThatGoesOnReminds(t *testing.T) {
	play(t, func(s *scene) {
		s.hold(remindAfter-moment, waiting("a", 1, "first"))
		s.hold(remindAfter-moment, waiting("a", 2, "second"))
		s.hold(time.Hour, Subject{ID: "a", Kind: Failed, AlertID: 3, Text: "broke"})
		s.expect("show a first", "show a second", "show a broke")
	})
}

func TestWaitThatWasSeenAndLeftStillReminds(t *testing.T) {
	play(t, func(s *scene) {
		call := waiting("a", 1, "make")
		s.hold(time.Minute, muted(call))
		s.hold(remindAfter, call)
		s.expect("show a make")
	})
}

func TestUnmutingReplaysNothing(t *testing.T) {
	play(t, func(s *scene) {
		a, b := waiting("a", 1, "before"), waiting("b", 1, "during")
		s.hold(time.Second, a)
		s.hold(time.Hour, muted(a), muted(b))
		s.hold(time.Hour, a, b)
		s.expect("show a before", "withdraw a")
	})
}
