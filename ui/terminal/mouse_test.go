package terminal

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/vt"
	"perch/ui/popup"
	"perch/ui/terminal/raster"
)

const (
	left  = desktop.MouseButtonPrimary
	right = desktop.MouseButtonSecondary
)

func TestClicksSelectByCharacterWordAndLine(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("edit src/pear.go now\r\nsecond line")
		f.drag(6, 1, 5, 0)
		f.wantCopy("src/pear.go now\nsecond")
		equal(f, "whether the selection shows", f.cells(0)[4].Paper != f.cells(0)[5].Paper, true)
		for _, want := range []string{"", "src/pear.go", "edit src/pear.go now"} {
			f.click(left, 8, 0)
			f.wantCopy(want)
		}

		f.pass(multiClickTime)
		f.click(left, 7, 0)
		f.drag(7, 0, 2, 1)
		f.wantCopy("src/pear.go now\nsecond")
		f.click(left, 0, 0)
		f.held = shift
		f.click(left, 3, 1)
		f.wantCopy("edit src/pear.go now\nsec")
	})
}

func TestSelectAllTakesTheScrollback(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("first")
		f.printLines(1, 60)
		f.chord(fyne.KeyA)
		equal(f, "the start", f.grid().selectedText()[:11], "firstline 1")
	})
}

func TestASelectionDraggedPastTheTopScrollsUntilReleased(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 100)
		f.grid().MouseDown(f.button(left, 7, 0))
		f.grid().Dragged(&fyne.DragEvent{PointEvent: f.at(0, -1)})
		f.pass(2 * edgeScrollTime)
		f.grid().DragEnd()
		f.pass(10 * edgeScrollTime)
		f.wantRow(0, "line 60")
		f.wantCopy("line 60\nline 61\nline 62")
	})
}

func TestAProgramGetsTheMouseUnlessShiftIsHeld(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[?1049h\x1b[?1003h\x1b[?1006hpick me")
		f.drag(0, 0, 4, 1)
		f.wantSent("\x1b[<0;1;1M\x1b[<32;5;2M\x1b[<0;5;2m")
		f.grid().MouseMoved(f.button(0, 9, 9))
		f.grid().MouseMoved(f.button(0, 9, 9))
		f.wantSent("\x1b[<35;10;10M")
		f.wheel(-1)
		f.wantSent("\x1b[<65;5;3M")
		f.wantCopy("")

		f.held = shift
		f.drag(0, 0, 4, 0)
		f.wantSent("")
		f.wantCopy("pick")
	})
}

func TestTheWheelSendsArrowsToAPager(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[?1049h")
		f.wheel(1)
		f.wantSent("\x1b[A\x1b[A\x1b[A")
	})
}

func TestSmallTurnsOfATouchpadAddUp(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 100)
		for range 8 {
			f.wheel(0.125)
		}
		f.wantRow(0, "line 59")
	})
}

func TestTheScrollbarAndKeysReachBothEnds(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 1000)
		bar := f.grid().scrollbar
		bar.MouseDown(&desktop.MouseEvent{})
		f.wantRow(0, "line 1")
		f.key(shift, fyne.KeyPageDown)
		f.wantRow(0, "line 40")
		bar.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(0, bar.Size().Height)}})
		f.wantRow(38, "line 1000")
		f.key(ctrl|shift, fyne.KeyHome)
		f.wantRow(0, "line 1")
		f.wantSent("")
	})
}

func TestCtrlClickOpensALinkThatHoverExplains(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b]8;;https://example.com/real\a docs \x1b]8;;\a")
		f.grid().MouseMoved(f.button(0, 2, 0))
		equal(f, "the header", f.pane().header.detail.String(), "Ctrl+click opens https://example.com/real")
		equal(f, "the underline", f.cells(0)[2].Lines, raster.Underline)
		f.click(left, 2, 0)
		f.wantCall("looking one")

		f.print("\x1b[?1000h")
		f.held = ctrl
		f.click(left, 2, 0)
		f.wantCall("open https://example.com/real")
		f.wantSent("")

		f.print("\rno link")
		equal(f, "the header after the link has gone", f.pane().header.detail.String(), "")
	})
}

func TestTheMenuOffersWhatCanBeDone(t *testing.T) {
	withWindow(t, func(f *fixture) {
		find := func(label string) int {
			return slices.IndexFunc(f.menu, func(item popup.Item) bool { return item.Label == label })
		}
		f.print("see https://example.com/a")
		f.click(right, 0, 0)
		equal(f, "the places of Copy and Copy link", [2]int{find("Copy"), find("Copy link")}, [2]int{-1, -1})
		f.menu[find("Clear scrollback")].Run()
		equal(f, "the number of clearings", f.viewer().cleared, 1)

		f.drag(0, 0, 3, 0)
		f.click(right, 9, 0)
		for label, want := range map[string]string{"Copy": "see", "Copy link": "https://example.com/a"} {
			f.menu[find(label)].Run()
			equal(f, "the clipboard", f.windows.host.clipboard.Content(), want)
		}
	})
}

func TestFindMarksMatchesAndWalksThroughThem(t *testing.T) {
	withWindow(t, func(f *fixture) {
		count := f.pane().header.find.count
		f.print("old Pear\r\n")
		f.printLines(1, 100)
		f.print("pear pear\r\n")
		f.chord(fyne.KeyF)
		f.typeText("pear")
		equal(f, "the count", count.String(), "3 of 3")
		other, current := f.cells(38)[0].Paper, f.cells(38)[5].Paper
		equal(f, "whether both are marked, differently", other != current && other != vt.Background() && current != vt.Background(), true)

		f.key(0, fyne.KeyReturn)
		f.key(0, fyne.KeyReturn)
		f.wantRow(0, "old Pear")
		f.print("pear")
		f.pass(recountDelay)
		equal(f, "the count after more output", count.String(), "1 of 4")
		f.key(shift, fyne.KeyReturn)
		equal(f, "the count", count.String(), "2 of 4")

		f.key(0, fyne.KeyEscape)
		f.wantSent("")
		equal(f, "the mark after Esc", f.cells(38)[0].Paper, vt.Background())
		f.typeText("x")
		f.wantSent("x")
		f.chord(fyne.KeyF)
		f.typeText("quince")
		equal(f, "the count", count.String(), "No matches")
	})
}
