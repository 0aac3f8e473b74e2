package hub

import (
	"image"
	"testing"

	"fyne.io/fyne/v2"

	"perch/internal/feature/workspace"
	"perch/sessions"
)

func (f *fixture) show(ids ...sessions.ID) {
	for _, id := range ids {
		f.ShowSession(id)
		f.settle()
	}
}

// wantShown checks the tab, and after it the session that is drawn there.
func (f *fixture) wantShown(want string) {
	f.Helper()
	got := f.open.current.Title()
	if v := f.open.session.shown; v != nil && f.open.current == f.open.session {
		got += " " + string(v.ID())
	}
	f.want("what is shown", got, want)
}

func TestASessionIsShownInFullWithTheKeyboardAndTheTitle(t *testing.T) {
	withHub(t, 3, func(f *fixture) {
		f.show("2")
		f.wantShown("Session 2")
		f.wantAttached("2*")
		f.want("the title", f.open.fyne.Title(), "Task 2 - Perch")
		f.chord(fyne.KeyRightBracket)
		f.key(fyne.KeyEscape)
		f.wantInput("3:\x1b")
		f.want("the session that is looked at", string(f.Terminals.Focused().Get()), "3")

		f.chord(expandKey)
		f.wantShown("Deck")
		f.want("the title", f.open.fyne.Title(), "Perch hub")
		f.chord(fyne.KeyRightBracket, expandKey)
		f.wantShown("Session 1")
	})
}

func TestTheLastScreenStaysUntilTheNextHasComeButKeysGoToTheNext(t *testing.T) {
	withHub(t, 3, func(f *fixture) {
		f.silent = true
		f.ShowSession("1")
		f.flush()
		f.wantShown("Deck")
		f.settle()
		f.wantShown("Session 1") // a session that sends nothing is not waited for

		f.ShowSession("2")
		f.focused().TypedRune('y')
		f.flush()
		f.wantShown("Session 1")
		f.wantInput("2:y")
		f.viewers[len(f.viewers)-1].sendScreen()
		f.flush()
		f.wantShown("Session 2")

		f.ShowSession("1")
		f.wantShown("Session 1")
	})
}

func TestOnlyTheLastFewSessionsStayConnected(t *testing.T) {
	withHub(t, 8, func(f *fixture) {
		f.show("1", "2", "3", "4", "5", "6", "1", "7", "8")
		f.wantAttached("1* 4* 5* 6* 7* 8*")
		f.open.session.SetInSight(false)
		f.wantAttached("8*")
		f.want("the session that is looked at", string(f.Terminals.Focused().Get()), "")
	})
}

func TestKeysDoNotPassToAnotherSessionWhenTheShownOneCloses(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		f.show("2", "1")
		f.list.Set(f.list.Get()[1:])
		f.settle()
		f.wantShown("Session")
		f.focused().TypedRune('y')
		f.wantInput("")
	})
}

func TestASessionWithAWindowOfItsOwnLeavesTheHub(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		f.show("1")
		own := f.Terminals.Show("1")
		defer own.Close()
		f.Update()
		f.wantShown("Session")
		f.wantAttached("1*")
		f.chord(fyne.KeyRightBracket, fyne.KeyRightBracket)
		f.wantShown("Session 2")
		if f.open.goTo("1") != own {
			t.Error("going to it did not lead to its window")
		}
	})
}

func TestTheWorkspaceAndTheShownSessionFollowEachOther(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		orchard, err := f.store.Add(workspace.Workspace{Name: "orchard", Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		if err := f.store.Register("2", orchard.ID, orchard.Dir); err != nil {
			t.Fatal(err)
		}
		f.show("1")
		f.open.SwitchTo(orchard.ID)
		f.settle()
		f.wantShown("Session 2")
		f.show("1")
		f.want("the workspace", f.view().name, "Other folders")
	})
}

func TestTheHubComesBackAsItWasUnlessTheUserClosedIt(t *testing.T) {
	withHub(t, 2, func(f *fixture) {
		f.show("2")
		f.open.fyne.Close() // as at a quit
		f.Restore()
		f.settle()
		f.wantShown("Session 2")

		f.chord(fyne.KeyW)
		f.Restore()
		if f.open != nil {
			t.Error("it came back after the user closed it")
		}
		f.Show()
		f.settle()
		f.wantShown("Session 2")
	})
}

func TestTheHubFollowsTheSidebarOnlyWhileItFillsTheSpaceBesideIt(t *testing.T) {
	withHub(t, 0, func(f *fixture) {
		f.open.place.Frame = image.Rect(301, 24, 1539, 816)
		f.free.Min.X = 30
		f.Place()
		if got := f.open.Size().Width; got != 1510 {
			t.Errorf("beside a folded sidebar it is %v wide", got)
		}
		f.open.place.Frame = image.Rect(400, 100, 1200, 700)
		f.free.Min.X = 300
		f.Place()
		if got := f.open.Size().Width; got != 1510 {
			t.Errorf("a window that the user had placed was made %v wide", got)
		}
	})
}
