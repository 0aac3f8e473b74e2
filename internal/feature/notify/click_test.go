package notify

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func asking(call int, request string) Subject {
	s := waiting("a", call, "summary")
	s.Request = request
	return s
}

func says(whole string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return whole, nil }
}

func TestAllowStandsOnlyBesideTheWholeRequest(t *testing.T) {
	longest := strings.Repeat("x", maxAllowed)
	for whole, allowed := range map[string]bool{
		"make": true, longest: true, longest + "x": false, "": false,
		"a\nb": false, "a  b": false, "a ": false, "a\u00a0b": false, "a\u202eb": false, "a\xff": false,
	} {
		play(t, func(s *scene) {
			s.whole = says(whole)
			s.hold(time.Second, asking(1, "r1"))
			body, buttons := "summary", []Button{Deny}
			if allowed {
				body, buttons = whole, []Button{Allow, Deny}
			}
			if got := s.lastShown(); got.Body != body || !slices.Equal(got.buttons(), buttons) {
				s.t.Errorf("%q is shown as %+v", whole, got)
			}
		})
	}
}

func TestSessionThatDoesNotSpellOutItsRequestIsStillAnnounced(t *testing.T) {
	play(t, func(s *scene) {
		s.whole = func(ctx context.Context) (string, error) { <-ctx.Done(); return "part", ctx.Err() }
		s.hold(settleTime+fetchTimeout, asking(1, "r1"))
		s.expect("show a summary")
	})
}

func TestButtonsNeverReplaceANotificationInPlace(t *testing.T) {
	play(t, func(s *scene) {
		s.whole = says("make")
		s.hold(time.Second, waiting("a", 1, "plain"))
		s.hold(time.Second, asking(2, "r1"))
		s.expect("show a plain", "withdraw a", "show a make")
		for _, next := range []Subject{asking(3, "r2"), asking(3, "r3"), asking(3, "")} {
			s.hold(0, next)
			s.expect("withdraw a")
			if next.Request == "" {
				s.hold(repeatAfter, next)
			} else {
				s.hold(settleTime, next)
			}
			if got := s.lastShown().Request; got != next.Request {
				s.t.Fatalf("the buttons answer %q, want %q", got, next.Request)
			}
			s.expect("show a " + s.lastShown().Body)
		}
	})
}

func TestAnAnswerInTheTerminalThatIsReportedLateIsNotAnnouncedAgain(t *testing.T) {
	play(t, func(s *scene) {
		s.whole = says("make")
		s.hold(time.Second, asking(1, "r1"))
		s.hold(repeatAfter-moment, asking(1, ""))
		s.hold(time.Minute, quiet("a"))
		s.expect("show a make", "withdraw a")
	})
}

func TestClickAnswersOnlyWhatItWasAimedAt(t *testing.T) {
	whole, cut := Notification{ID: "a", Request: "r1", Complete: true}, Notification{ID: "a", Request: "r1"}
	for click, want := range map[Click]string{
		{whole, Allow, clickDelay}:               "a r1 true",
		{whole, Deny, clickDelay}:                "a r1 false",
		{cut, Deny, clickDelay}:                  "a r1 false",
		{whole, Allow, clickDelay - moment}:      "",
		{whole, Deny, clickDelay - moment}:       "",
		{cut, Allow, time.Hour}:                  "",
		{Notification{ID: "a"}, Deny, time.Hour}: "",
		{whole, "default", time.Hour}:            "",
	} {
		play(t, func(s *scene) {
			s.backend.clicks <- click
			synctest.Wait()
			close(s.answered)
			if got := <-s.answered; got != want {
				s.t.Errorf("%+v answered %q, want %q", click, got, want)
			}
		})
	}
}
