package evidence

import (
	"errors"
	"testing"

	"perch/persist"
)

func TestAResultHoldsOnlyForItsOwnSubject(t *testing.T) {
	own := Subject{Command: "make", Dir: "/orchard", Files: "1"}
	for now, want := range map[Subject]State{
		own: Passed, {"make", "/orchard", "2"}: Stale, {"make", "/graft", "1"}: Stale, {"true", "/orchard", "1"}: Stale, {"", "/orchard", "1"}: None,
	} {
		if got := (Run{Subject: own, State: Passed}).StateFor(now); got != want {
			t.Errorf("for %+v it is %s, want %s", now, got, want)
		}
	}
	own.Files = ""
	if got := (Run{Subject: own, State: Passed}).StateFor(own); got != Stale {
		t.Errorf("for files that could not be read it is %s", got)
	}
}

func TestAnInterruptedTurnsChangesCountForTheNextAfterARestart(t *testing.T) {
	home := persist.HomeAt(t.TempDir())
	before, s := NewStore(home), NewStore(home)
	before.BeginTurn("a", Turn{Files: "1"})
	if err := errors.Join(before.Flush(), s.Load()); err != nil {
		t.Fatal(err)
	}
	s.BeginTurn("a", Turn{Files: "2"})
	if !s.EndTurn("a", "2") {
		t.Error("the first turn's change was forgotten")
	}
	s.BeginTurn("a", Turn{Files: "3"})
	if s.EndTurn("a", "3") {
		t.Error("an edit between turns counts as a turn's")
	}
}
