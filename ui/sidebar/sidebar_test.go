package sidebar

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/browser"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

func TestClicksAskAndLeaveTheKeyboardAlone(t *testing.T) {
	r := newRig(t, docked(), some(3, status.Idle)...)
	r.tapAt(150, 132)
	r.tapAt(252, 20)
	r.want("commands", r.asked.log, "open s1", "new")
	if r.keyboard != nil {
		t.Error("the sidebar took the keyboard")
	}
}

func TestLoadingThenEmptyOffersASession(t *testing.T) {
	r := newRig(t, docked())
	r.want("loading", r.main.texts(), "Perch", "Looking for sessions…", "")
	r.SetSessions(nil)
	r.tapAt(150, headerHeight+160)
	r.want("commands", r.asked.log, "new")
}

func TestProblemsAreShownWhole(t *testing.T) {
	r := newRig(t, docked(), some(30, status.Idle)...)
	p := present.Problem{Cause: "Claude Code was not found.", Fix: strings.Repeat("Install it and try again. ", 6) + "Then start a session."}
	r.SetProblems([]present.Problem{p})
	if got := strings.Join(r.main.texts(), " "); !strings.HasSuffix(got, p.Cause+" "+p.Fix) {
		t.Errorf("shows %q", got)
	}
	if list := r.list.scroll; list.Position().Y+list.Size().Height > r.footer.panel.Position().Y {
		t.Error("the list runs under the problems")
	}
}

func TestTilesFitTheScreen(t *testing.T) {
	for n, layout := range map[int]settings.Sidebar{
		12: docked(),
		30: {Dock: settings.DockLeft, Compact: true},
		29: {Dock: settings.DockRight, Folded: true},
	} {
		if got := len(newRig(t, layout, some(n, status.Idle)...).inView()); got != n {
			t.Errorf("%+v shows %d of %d tiles", layout, got, n)
		}
	}
}

func TestNothingMovesUnderThePointer(t *testing.T) {
	all := some(4, status.Idle)
	r := newRig(t, docked(), all[:3]...)
	r.main.events.Pointer(true)
	r.SetSessions([]sessions.Session{all[3], all[2], all[1]})
	r.want("with the pointer inside", r.inView(), "s0", "s1", "s2", "s3")
	r.tapAt(150, 74)
	r.want("commands from a closed tile", r.asked.log)

	r.main.events.Pointer(false)
	r.pass(leaveGrace)
	r.want("once it has left", r.inView(), "s3", "s2", "s1")
}

func TestATileThatTheUserClosesGoesAtOnce(t *testing.T) {
	all := some(2, status.Idle)
	r := newRig(t, docked(), all...)
	r.main.events.Pointer(true)
	r.Focus()
	r.press(fyne.KeyDelete)
	r.SetSessions(all[1:])
	r.press(fyne.KeyReturn)
	r.want("tiles", r.inView(), "s1")
	r.want("commands", r.asked.log, "close s0", "open s1")
}

func TestTimesTickOnlyWhenTheirTextChanges(t *testing.T) {
	r := newRig(t, docked(), some(5, status.NeedsInput)...)
	if fired := r.pass(4 * time.Minute); fired != 9 || !slices.Contains(r.main.texts(), "waiting 4m") {
		t.Errorf("woke %d times to show %q", fired, r.main.texts())
	}
	r.toggleFolded()
	if fired := r.pass(time.Hour); fired != 0 {
		t.Errorf("woke %d times with no time in sight", fired)
	}
}

func TestKeysReachEveryTileAndEscapeGivesThemBack(t *testing.T) {
	r := newRig(t, docked(), some(40, status.Idle)...)
	r.Focus()
	r.press(fyne.KeyEnd, fyne.KeyDown, fyne.KeyUp)
	r.main.window.Canvas().(fyne.Shortcutable).TypedShortcut(kit.Chord(fyne.KeyDown))
	r.press(fyne.KeyReturn)
	r.want("commands", r.asked.log, "move s38 39", "open s38")
	r.want("last tiles", r.inView()[len(r.inView())-2:], "s39", "s38")

	r.press(desktop.KeyMenu, fyne.KeyEscape)
	if r.keyboard != r.main || r.menuPane.shown {
		t.Fatal("closing the menu did not return to the sidebar")
	}
	r.press(fyne.KeyEscape)
	if r.keyboard != nil {
		t.Error("the sidebar kept the keyboard")
	}
}

func TestRenamingInPlace(t *testing.T) {
	for name, c := range map[string]struct {
		typed string
		keys  []fyne.KeyName
		want  []string
	}{
		"saved":     {"Ledger", []fyne.KeyName{fyne.KeyReturn}, []string{"rename s1 Ledger"}},
		"emptied":   {"", []fyne.KeyName{fyne.KeyBackspace, fyne.KeyReturn}, []string{"rename s1 "}},
		"untouched": {"", []fyne.KeyName{fyne.KeyReturn}, nil},
		"abandoned": {"Ledger", []fyne.KeyName{fyne.KeyEscape}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, settings.Sidebar{Dock: settings.DockLeft, Folded: true}, some(2, status.Idle)...)
			r.list.tiles["s1"].TappedSecondary(nil)
			r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
			test.Type(r.main.window.Canvas().Focused(), c.typed)
			r.press(c.keys...)
			r.want("commands", r.asked.log, c.want...)
			if r.keyboard != nil || r.editor.Visible() {
				t.Error("the field or the keyboard stayed")
			}
		})
	}
}

func TestOnlyAnEndedSessionOffersRestart(t *testing.T) {
	list := some(2, status.Error)
	list[1].Status.Ended, list[1].PID = true, 0
	r := newRig(t, docked(), list...)
	for _, s := range list {
		r.list.tiles[s.ID].TappedSecondary(nil)
		if got := slices.Contains(r.menuPane.texts(), "Restart session"); got != s.Status.Ended {
			t.Errorf("%s offers %q", s.ID, r.menuPane.texts())
		}
	}
	r.press(append(slices.Repeat([]fyne.KeyName{fyne.KeyDown}, 9), fyne.KeyReturn)...)
	r.want("commands", r.asked.log, "restart s1")
}

func TestAMenuInTheCornerStaysOnTheScreen(t *testing.T) {
	r := newRig(t, settings.Sidebar{Dock: settings.DockRight, Folded: true}, some(1, status.Idle)...)
	r.pointer = screen().Max.Sub(image.Pt(5, 5))
	r.header.TappedSecondary(nil)
	if got := r.menuPane.frame; got.Empty() || !got.In(screen()) {
		t.Errorf("the menu is at %v", got)
	}
	r.tapAt(15, 50)
	if r.menuPane.shown || r.asked.log != nil {
		t.Errorf("a click beside the menu did more than close it: %q", r.asked.log)
	}
}

func TestCutTextIsWholeInACardOutsideTheEdge(t *testing.T) {
	list := some(2, status.Finished)
	list[1].Status.Tail = strings.Repeat("All the tests pass. ", 8) + "Done."
	for _, dock := range []settings.Dock{settings.DockLeft, settings.DockRight} {
		r := newRig(t, settings.Sidebar{Dock: dock}, list...)
		r.list.tiles["s0"].MouseIn(nil)
		r.pass(hintDelay)
		if r.cardPane.shown {
			t.Error("a tile that shows everything got a card")
		}
		r.list.tiles["s1"].MouseIn(nil)
		r.pass(hintDelay)
		card := r.cardPane
		if !strings.Contains(strings.Join(card.texts(), " "), list[1].Status.Tail) || card.frame.Overlaps(r.main.frame) || !card.frame.In(screen()) {
			t.Errorf("docked %s, the card at %v shows %q", dock, card.frame, card.texts())
		}
		r.SetSessions(list[:1])
		if card.shown {
			t.Error("the card outlived its tile")
		}
	}
}

func TestDraggingATileReordersAndASlipStillClicks(t *testing.T) {
	r := newRig(t, docked(), some(4, status.Idle)...)
	drag := func(id sessions.ID, from, by float32) {
		tile := r.list.tiles[id]
		tile.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(150, from+by)}, Dragged: fyne.NewDelta(0, by)})
		tile.DragEnd()
	}
	drag("s0", 74, 3)
	drag("s0", 74, 120)
	r.want("commands", r.asked.log, "open s0", "move s0 2")
	r.want("tiles", r.inView(), "s1", "s2", "s0", "s3")
}

func TestDraggingTheHeaderFloatsAndDocks(t *testing.T) {
	r := newRig(t, docked(), some(2, status.Idle)...)
	for _, step := range []struct {
		to    image.Point
		dock  settings.Dock
		edge  native.Edge
		frame image.Rectangle
	}{
		{image.Pt(600, 220), settings.Floating, native.NoEdge, image.Rect(500, 200, 800, 357)},
		{image.Pt(1590, 400), settings.DockRight, native.RightEdge, image.Rect(1300, 33, 1600, 900)},
		{image.Pt(110, 0), settings.DockLeft, native.LeftEdge, image.Rect(0, 33, 300, 900)},
	} {
		r.header.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(100, 20)}})
		r.pointer = step.to
		r.header.Dragged(&fyne.DragEvent{})
		r.header.DragEnd()
		if r.asked.saved.Dock != step.dock || r.main.edge != step.edge || r.main.frame != step.frame {
			t.Errorf("dropped at %v: saved %+v, edge %d, frame %v", step.to, r.asked.saved, r.main.edge, r.main.frame)
		}
	}
}

func TestAPlaceOnAMissingMonitorComesBackOnScreen(t *testing.T) {
	r := newRig(t, settings.Sidebar{Dock: settings.Floating, X: 3000, Y: 2000}, some(40, status.Idle)...)
	if got := r.main.frame; got.Empty() || !got.In(screen()) {
		t.Errorf("the sidebar is at %v", got)
	}
}

func TestItHidesOnlyWhileATrayCanBringItBack(t *testing.T) {
	r := newRig(t, docked(), some(1, status.Idle)...)
	for _, step := range []struct {
		what  string
		do    func()
		shown bool
	}{
		{"hiding with no tray", r.Toggle, true},
		{"a tray appearing", func() { r.SetTray(true) }, true},
		{"hiding", r.Toggle, false},
		{"the tray going", func() { r.SetTray(false) }, true},
		{"the tray returning", func() { r.SetTray(true) }, false},
		{"a summons", r.Focus, true},
	} {
		step.do()
		if r.main.shown != step.shown {
			t.Fatalf("after %s, shown is %t", step.what, r.main.shown)
		}
	}
}

// BenchmarkUpdate is the UI thread's work for a new list of fifty busy sessions, before Fyne paints.
func BenchmarkUpdate(b *testing.B) {
	for _, changed := range []int{1, 50} {
		b.Run(fmt.Sprint(changed, "of50"), func(b *testing.B) {
			list := some(50, status.ToolRunning)
			for i := range list {
				list[i].Status.Activity = []status.Item{{Kind: status.Subagent}, {Kind: status.Task}}
			}
			r := newRig(b, docked(), list...)
			r.SetStats(factsOf(list, "report-pages"))
			r.SetWorkspaces(inTurn(orchard(), lantern()))
			details := present.Details{Tabs: map[string][]browser.Tab{}}
			for i, s := range list {
				details.Tabs[string(s.ID)], details.Pulls.Pulls = twoTabs(), append(details.Pulls.Pulls, pull(s.ID, i, pullowner.Passing))
			}
			r.SetDetails(details)
			for round := 0; b.Loop(); round++ {
				list = slices.Clone(list)
				for i := range changed {
					list[i].Status.Tail = fmt.Sprintf("Bash · go test -run Page%d ./internal/report/... ./internal/ledger/...", round)
				}
				r.SetSessions(list)
			}
		})
	}
}
