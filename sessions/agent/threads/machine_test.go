package threads

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"perch/sessions/decision"
	"perch/sessions/status"
)

type script struct {
	t   *testing.T
	m   *Machine
	now time.Time
}

func newScript(t *testing.T, l Launch) *script {
	now := time.Unix(1_800_000_000, 0)
	l.UpWithin = 10 * time.Second
	return &script{t, NewMachine(l, now), now}
}

// inTurn returns a script whose thread "main" is on screen and at work.
func inTurn(t *testing.T) *script {
	s := newScript(t, Launch{})
	s.apply(Event{Kind: Shown, Thread: "main"}, Event{Kind: TurnStarted, Thread: "main"})
	return s
}

func (s *script) apply(events ...Event) {
	for _, e := range events {
		s.m.Apply(e, s.now)
	}
}

// wait ticks only when the machine asks to be.
func (s *script) wait(d time.Duration) {
	end := s.now.Add(d)
	for at, ok := s.m.Deadline(s.now); ok && !at.After(end); at, ok = s.m.Deadline(s.now) {
		s.now = at
		s.m.Tick(at)
	}
	s.now = end
}

func (s *script) want(state status.State, reasons ...status.WaitReason) status.Snapshot {
	s.t.Helper()
	got, waits := s.m.Snapshot(), s.m.Readiness(s.now).WaitReasons
	if got.State != state || !slices.Equal(waits, reasons) {
		s.t.Fatalf("it is %s with a prompt waiting for %q; want %s and %q", got.State, waits, state, reasons)
	}
	return got
}

func asked(thread, id string) Event {
	return Event{Kind: Asked, Thread: thread, ID: id, Request: Request{Tool: "Shell", Summary: "make", Reply: func(decision.Answer) error { return nil }}}
}

func TestSubagentsGiveOneAlertWhenTheWholeJobIsDone(t *testing.T) {
	s := inTurn(t)
	s.apply(Event{Kind: TurnStarted, Thread: "a"}, Event{Kind: TurnStarted, Thread: "b"}, Event{Kind: TurnCompleted, Thread: "main"}, asked("a", "1"))
	s.want(status.NeedsPermission, status.DialogUp)
	s.apply(Event{Kind: TurnFailed, Thread: "a", Text: "no"})
	if got := s.want(status.Finished); got.AlertID != 0 || got.SafeToEnd() {
		t.Errorf("with a subagent at work it is %+v", got)
	}
	s.apply(Event{Kind: TurnCompleted, Thread: "b"})
	if got := s.want(status.Finished); got.AlertID == 0 || !got.SafeToEnd() {
		t.Errorf("at the end it is %+v", got)
	}
}

func TestACommandThatOutlastsItsTurnKeepsTheSessionAwake(t *testing.T) {
	s := inTurn(t)
	s.apply(Event{Kind: ToolStarted, Thread: "main", ID: "1", Lasting: true}, Event{Kind: TurnCompleted, Thread: "main"})
	if got := s.want(status.Finished); got.Count(status.Shell) != 1 || got.SafeToEnd() {
		t.Errorf("it is %+v", got)
	}
	s.apply(Event{Kind: ToolEnded, Thread: "main", ID: "1"})
	if !s.want(status.Finished).SafeToEnd() {
		t.Error("the command is still listed")
	}
}

func TestADialogThatOnlyTheTerminalReportsHoldsPromptsAtOnceAndShowsSoon(t *testing.T) {
	s := inTurn(t)
	s.apply(asked("main", "1"))
	s.m.Report("state=blocked:kind=permission", s.now)
	s.wait(time.Minute)
	s.apply(Event{Kind: Settled, ID: "1"})
	s.want(status.Working, status.DialogUp) // the report is usually about to go
	s.wait(reportLag)
	s.want(status.NeedsPermission, status.DialogUp)
	s.m.Report("state=working", s.now)
	s.want(status.Working, status.InTurn)
}

func TestAStartThatGivesNoSignIsTakenForADialogOrSaysWhatItLacks(t *testing.T) {
	s := newScript(t, Launch{})
	s.want(status.Starting, status.NotUp)
	s.wait(time.Minute)
	s.want(status.NeedsInput, status.NotUp)
	s.m.Report("state=blocked:kind=permission:id=startup/trust", s.now)
	s.want(status.NeedsInput, status.DialogUp)
	s.m.Report("state=clear:id=startup/trust", s.now)
	s.want(status.Starting, status.NotUp)

	s = newScript(t, Launch{Unheard: "No plugin."})
	s.wait(time.Minute)
	if got := s.want(status.Idle, status.NotUp); got.Lacks != "No plugin." || got.SafeToEnd() {
		t.Errorf("it is %+v", got)
	}
}

func TestASessionIsNeverAtRestBetweenAPromptAndItsTurn(t *testing.T) {
	s := newScript(t, Launch{Prompted: true})
	s.apply(Event{Kind: Shown})
	s.want(status.Working)
	s.m.expectTurn(s.now)
	s.apply(Event{Kind: Shown, Thread: "main"})
	s.want(status.Working, status.InTurn)
	s.wait(startsWithin)
	s.want(status.Idle)
}

func TestAnUnseenTurnComesBackWithoutAnAlert(t *testing.T) {
	s := newScript(t, Launch{Unseen: "Done."})
	s.apply(Event{Kind: Shown, Thread: "main"})
	// With no turn of its own, the keeper shows the whole one from the launch before.
	if got := s.want(status.Finished); got.Tail != "Done." || got.AlertID != 0 || got.Turn != (status.Turn{}) {
		t.Errorf("it is %+v", got)
	}
	s.apply(Event{Kind: Shown})
	if got := s.want(status.Idle); !got.Left || got.Tail != "" {
		t.Errorf("after leaving it is %+v", got)
	}
}

func TestTheLastMessageOutlastsTheProcessButNotTheNextTurn(t *testing.T) {
	s := inTurn(t)
	s.apply(Event{Kind: Said, Thread: "main", Text: "Done."}, Event{Kind: TurnCompleted, Thread: "main"}, Event{Kind: TurnStarted, Thread: "main"})
	s.apply(Event{Kind: Said, Thread: "main", Text: "Shall I"}, Event{Kind: TurnInterrupted, Thread: "main"})
	if got := s.want(status.Idle).Turn.Message; got != "" {
		t.Errorf("an interrupted turn ends with %q", got)
	}
	s.apply(Event{Kind: TurnStarted, Thread: "main"}, Event{Kind: TurnCompleted, Thread: "main"})
	if s.m.Unseen() == "" {
		t.Error("a turn with no message would come back as read")
	}
	s.apply(Event{Kind: TurnStarted, Thread: "main"}, Event{Kind: Said, Thread: "main", Text: "Push it?"}, Event{Kind: TurnCompleted, Thread: "main"})
	s.m.Exit(false, "", s.now)
	if got := s.m.Snapshot().Turn.Message; got != "Push it?" {
		t.Errorf("its exit record would have %q", got)
	}
}

func TestOnlyADialogThatTheUserDidNotOpenNeedsThem(t *testing.T) {
	for input, want := range map[string]status.State{
		"\x1b[I\x1b[<35;4;4M": status.NeedsInput, "\x10": status.Idle, "\x1b[<0;4;4M\x1b[<0;4;4m": status.Idle,
	} {
		s := newScript(t, Launch{Prompted: true})
		s.m.Typed([]byte(input), s.now)
		s.apply(Event{Kind: Shown}, Event{Kind: DialogOpened})
		s.want(want, status.DialogUp)
		s.apply(Event{Kind: DialogClosed})
		s.want(status.Working)
	}
}

func TestARequestThatIsAskedAgainHasAnotherID(t *testing.T) {
	s := inTurn(t)
	s.apply(asked("main", "0"), asked("main", "0"))
	first := s.m.Snapshot().Requests
	s.apply(Event{Kind: Settled, ID: "0"}, asked("main", "0"))
	if len(first) != 1 || s.m.answerable(first[0].ID) != nil || s.m.answerable(s.m.Snapshot().Requests[0].ID) == nil {
		t.Errorf("the requests were %+v, and are %+v", first, s.m.Snapshot().Requests)
	}
}

func TestAnyEventsInAnyOrderKeepTheGuarantees(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		s := newScript(t, Launch{Prompted: rapid.Bool().Draw(rt, "prompted")})
		name := rapid.SampledFrom([]string{"", "a", "b"})
		rt.Repeat(map[string]func(*rapid.T){
			"event": func(rt *rapid.T) {
				e := asked(name.Draw(rt, "thread"), name.Draw(rt, "id"))
				e.Kind, e.Text = Kind(rapid.IntRange(int(Shown), int(Lost)-1).Draw(rt, "kind")), rapid.String().Draw(rt, "text")
				s.apply(e)
			},
			"unknown event": func(rt *rapid.T) {
				before := s.m.Snapshot()
				s.apply(Event{Kind: Lost + 1, Thread: name.Draw(rt, "thread"), Text: "new"})
				if !reflect.DeepEqual(before, s.m.Snapshot()) {
					rt.Fatalf("%+v became %+v", before, s.m.Snapshot())
				}
			},
			"report": func(rt *rapid.T) {
				s.m.Report("state="+rapid.SampledFrom([]string{"blocked", "idle", "blocked:id=startup/trust", "clear", "new"}).Draw(rt, "state"), s.now)
			},
			"keys": func(rt *rapid.T) {
				s.m.Typed([]byte(rapid.SampledFrom([]string{"a", "\r", "\x1b"}).Draw(rt, "key")), s.now)
			},
			"time": func(rt *rapid.T) { s.wait(time.Duration(rapid.IntRange(0, 20_000).Draw(rt, "ms")) * time.Millisecond) },
			"": func(rt *rapid.T) {
				got, ready := s.m.Snapshot(), len(s.m.Readiness(s.now).WaitReasons) == 0
				switch {
				case len(got.Requests) > 0 && !got.State.Waiting(), got.State.Waiting() && got.AlertID == 0:
					rt.Fatalf("a request goes unnoticed: %+v", got)
				case ready && (got.State.Waiting() || got.Dialog || got.State == status.ToolRunning || got.State == status.Starting):
					rt.Fatalf("a prompt could go: %+v", got)
				case strings.ContainsFunc(got.Tail+got.Title, unicode.IsControl):
					rt.Fatalf("its text is not printable: %+v", got)
				}
			},
		})
		s.m.Exit(false, "", s.now)
		s.apply(asked("a", "late"))
		if got := s.m.Snapshot(); got.State != status.Exited || len(got.Requests)+len(got.Activity) > 0 {
			rt.Fatalf("after its end it is %+v", got)
		}
	})
}
