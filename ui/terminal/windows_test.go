package terminal

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"perch/sessions"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

func TestASessionHasOneWindowThatFollowsIt(t *testing.T) {
	withWindow(t, func(f *fixture) {
		first := f.window()
		f.windows.Show("one")
		f.windows.Show("unknown")
		f.settle()
		equal(f, "the windows and viewers", [2]int{len(f.windows.open), len(f.viewers)}, [2]int{1, 1})
		equal(f, "the window", f.window(), first)
		equal(f, "the title", first.Title(), "Prune the orchard - Perch")

		f.change(func(s *sessions.Session) { s.Name, s.Status.State = "Graft", status.NeedsPermission })
		equal(f, "the title", first.Title(), "Graft - Perch")
		equal(f, "the state", f.pane().header.state.String(), "needs permission")

		f.sessions.Set(f.sessions.Get()[1:])
		f.settle()
		equal(f, "the number of windows", len(f.windows.open), 0)
	})
}

func TestClosingAWindowLetsGoOfTheSessionAndLeavesItRunning(t *testing.T) {
	withWindow(t, func(f *fixture) {
		equal(f, "the focus", f.windows.Focused().Get(), "one")
		f.chord(fyne.KeyW)
		equal(f, "whether the viewer is closed", f.viewer().isClosed(), true)
		equal(f, "the focus", f.windows.Focused().Get(), "")
		equal(f, "whether only the focus was reported", slices.Equal(f.calls, []string{"looking one", "looking "}), true)
	})
}

func TestALateLossOfFocusDoesNotUndoAnotherWindowsGain(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.windows.Show("two")
		f.window().Close()
		f.wantCall("looking two")
	})
}

func TestAHiddenTerminalHasItsLastFrameAtOnce(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.window().Canvas().Unfocus()
		f.window().Hide()
		f.print("while you were away")
		f.windows.Show("one")
		f.wantRow(0, "while you were away")

		f.window().Close()
		f.windows.Show("one")
		f.flush()
		f.emit("restored") // no time passes
		f.wantRow(0, "restored")
	})
}

func TestAnEndedSessionKeepsItsScreenAndOffersARestart(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 100)
		f.print("last words")
		old := f.viewer()
		close(old.output)
		f.change(func(s *sessions.Session) {
			s.PID, s.Status = 0, status.Snapshot{State: status.Error, Ended: true, Tail: "exit status 3"}
		})
		f.pass(exitGrace)
		banner := f.pane().banner
		equal(f, "the cause", banner.cause.String(), "exit status 3")
		equal(f, "what the banner says", banner.title.String(), "This session has failed")
		equal(f, "whether it shows", banner.Visible(), true)
		f.wantRow(f.grid().cells.Rows-1, "last words")
		f.typeText("x")
		f.wantSent("")

		banner.steps.buttons[0].Tapped(nil)
		f.wantCall("restart one")
		f.change(func(s *sessions.Session) { s.PID, s.Status = 101, status.Snapshot{State: status.Starting} })
		f.print("again")
		f.wantRow(0, "again")
		equal(f, "whether the banner shows", banner.Visible(), false)
		equal(f, "the rows asked for", f.viewer().sizes[0].Rows, openRows)
		equal(f, "whether the old viewer is closed", old.isClosed(), true)
	})
}

func TestTheLastScreenIsWrappedToFitItsWindow(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print(strings.Repeat("x", 60) + "the cause\r\n")
		close(f.viewer().output)
		f.settle()
		f.window().Resize(f.pane().room(keeper.Size{Cols: 60, Rows: 20}))
		f.wantRow(1, "the cause")
	})
}

func TestARunningSessionIsNotRestartedByAKey(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.chord(fyne.KeyR)
		f.wantCall("looking one")
	})
}

func TestALostConnectionSaysWhyAndCanBeMadeAgain(t *testing.T) {
	withWindow(t, func(f *fixture) {
		banner := f.pane().banner
		close(f.viewer().output)
		f.settle()
		equal(f, "whether the banner shows before an exit could be known", banner.Visible(), false)
		f.pass(exitGrace)
		equal(f, "whether the banner shows", banner.Visible(), true)

		f.refusal = errors.New("connection refused")
		banner.steps.buttons[0].Tapped(nil)
		f.settle()
		equal(f, "the cause", banner.cause.String(), "connection refused")
		equal(f, "whether the banner shows", banner.Visible(), true)

		f.refusal = nil
		banner.steps.buttons[0].Tapped(nil)
		f.settle()
		f.typeText("x")
		f.wantSent("x")
		equal(f, "whether the banner shows", banner.Visible(), false)
	})
}
