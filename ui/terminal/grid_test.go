package terminal

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/settings"
	"perch/internal/vt"
	"perch/sessions/keeper"
	"perch/ui/terminal/raster"
)

func TestColoursAndWideCharactersReachThePixels(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[38;2;250;10;20m█\x1b[48;2;1;200;3m中\x1b[m!")
		f.wantRow(0, "█中 !")
		picture := f.window().Canvas().Capture()
		for col, want := range []color.RGBA{{250, 10, 20, 255}, {1, 200, 3, 255}, {1, 200, 3, 255}, vt.Background(), vt.Foreground()} {
			p := f.at(col, 0).Position
			equal(f, fmt.Sprint("column ", col), color.RGBAModel.Convert(picture.At(int(p.X), int(p.Y+headerHeight))), color.Color(want))
		}
	})
}

func TestRowsLieOnWholePixelsAtAnyScale(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 50)
		for _, scale := range []float32{1, 1.1, 1.3, 1.5, 2} {
			f.window().Canvas().(test.WindowlessCanvas).SetScale(scale)
			f.grid().Refresh()
			g := f.grid().geometry
			equal(f, "the size of the font", g.glyphs, f.windows.host.fonts.Set("", 13*float64(scale)))
			top := math.Round(float64((headerHeight + g.origin.Y) * scale))
			for row := range openRows {
				if y := float64((headerHeight + g.position(row).Y) * scale); math.Abs(y-top-float64(row*g.glyphs.Height)) > 0.01 {
					f.Fatalf("at scale %g, row %d starts at pixel %g", scale, row, y)
				}
			}
			cells := keeper.Size{Cols: openCols, Rows: openRows}
			equal(f, "what fits in the room made for it", g.fit(g.room(cells)), cells)
		}
	})
}

// refreshCounter counts the textures that are made anew.
type refreshCounter struct {
	fyne.Canvas
	count int
}

func (c *refreshCounter) Refresh(fyne.CanvasObject) { c.count++ }

func TestOnlyRowsThatLookNewArePainted(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[?25l")
		f.printLines(1, 100)
		painted := &refreshCounter{}
		f.grid().strips.canvas = painted
		f.printLines(101, 102)
		equal(f, "the number painted for two new lines", painted.count, 2)
		f.print("\x1b[H\x1b[2Kline 64")
		equal(f, "the number after a line is written again", painted.count, 2)
		f.wantRow(0, "line 64")
		f.wantRow(38, "line 102")
	})
}

func TestTheViewStaysPutWhileTheUserReads(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 100)
		f.wheel(10)
		f.drag(0, 0, 7, 0)
		f.printLines(101, 9000)
		f.wantRow(0, "line 32")
		f.wantCopy("line 32")

		f.viewer().output <- keeper.Output{Size: keeper.Size{Cols: 100, Rows: openRows}}
		f.settle()
		f.wantRow(0, "line 32")

		f.printLines(9001, 10100)
		f.wantRow(0, "line 62") // the oldest that is left
		f.typeText("x")
		f.wantRow(38, "line 10100")
	})
}

func TestAFrameIsShownWholeOrAfterATimeout(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("old")
		f.print("\x1b[?2026h\rhalf")
		f.wheel(1) // not even for a redraw of the user's
		f.wantRow(0, "old")
		f.emit(" whole\x1b[?2026l")
		f.wantRow(0, "half whole")

		f.emit("\x1b[?2026h\x1b[2K\rstuck")
		f.pass(frameTimeout - time.Millisecond)
		f.wantRow(0, "half whole")
		f.pass(time.Millisecond)
		f.wantRow(0, "stuck")
		f.print(" on")
		f.wantRow(0, "stuck on")
	})
}

func TestAStreamIsDrawnAtALimitedRateButAnEchoAtOnce(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.emit("a")
		f.wantRow(0, "a")
		f.emit("b")
		f.pass(intervalFocused - time.Millisecond)
		f.wantRow(0, "a")
		f.pass(time.Millisecond)
		f.wantRow(0, "ab")

		f.pass(intervalAfterInput)
		f.typeText("c")
		f.emit("c")
		f.wantRow(0, "abc")
		f.emit("\b")
		f.emit("C") // an echo that missed the frame
		f.pass(intervalAfterInput)
		f.wantRow(0, "abC")

		f.window().Canvas().Unfocus()
		f.settle()
		f.emit("d")
		f.emit("e")
		f.pass(intervalUnfocused - time.Millisecond)
		f.wantRow(0, "abCd")
	})
}

func TestAFloodIsDrawnLessOften(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.emit("a")
		f.emit(strings.Repeat("\r", flood+1) + "b")
		f.pass(intervalFocused)
		f.wantRow(0, "b")
		f.emit("c")
		f.pass(intervalFlooded - time.Millisecond)
		f.wantRow(0, "b")
		f.pass(time.Millisecond)
		f.wantRow(0, "bc")
	})
}

func TestAQuietTerminalAsksNothingOfTheUIThread(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[1 q\x1b[5mblinking")
		time.Sleep(time.Hour)
		equal(f, "the number of calls queued", len(f.queue), 0)
	})
}

func TestTheGridCropsUntilTheStreamResizes(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 39)
		f.print(strings.Repeat("x", 70))
		small := keeper.Size{Cols: 60, Rows: 20}
		f.window().Resize(f.pane().room(small))
		equal(f, "the sizes asked for", fmt.Sprint(f.viewer().sizes), "[{120 40} {60 20}]")
		f.wantRow(19, strings.Repeat("x", 60))

		f.viewer().output <- keeper.Output{Size: small}
		f.settle()
		f.wantRow(19, strings.Repeat("x", 10))
	})
}

func TestAFreshStartReplacesTheScreenWithoutABlankFrame(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("before")
		f.drag(0, 0, 3, 0)
		f.viewer().output <- keeper.Output{Fresh: true, Size: keeper.Size{Cols: 80, Rows: 24}}
		f.settle()
		f.wantRow(0, "before")
		f.print("after")
		f.wantRow(0, "after")
		f.wantCopy("")
	})
}

func TestAFreshStartOfKnownLengthShowsOnlyWhole(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("before")
		f.viewer().output <- keeper.Output{Fresh: true, Size: keeper.Size{Cols: 80, Rows: 24}, Length: len("afterwards")}
		f.print("after")
		f.wantRow(0, "before")
		f.print("wards")
		f.wantRow(0, "afterwards")
	})
}

func TestQueriesAreLeftToTheKeeperAndCopiesAreNot(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[c\x1b[6n\x1b]52;c;cGVhcg==\a\x1b]52;c;?\a")
		f.wantSent("")
		equal(f, "the clipboard", f.windows.host.clipboard.Content(), "pear")
	})
}

func TestTheCursorShowsItsShapeAndTheFocus(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("中\r")
		equal(f, "the right half under a block", f.cells(0)[1].Paper, vt.Foreground())
		f.print("\x1b[6 q")
		equal(f, "a bar", f.cells(0)[0].Lines, raster.BarCursor)
		f.window().Canvas().Unfocus()
		equal(f, "the cursor without focus", f.cells(0)[0].Lines, raster.HollowCursor)
		f.print("\x1b[?25l")
		equal(f, "a hidden cursor", f.cells(0)[0].Lines, 0)
	})
}

func TestZoomIsSavedAndBounded(t *testing.T) {
	withWindow(t, func(f *fixture) {
		size := func() float64 { return f.settings.Current().Get().Terminal.FontSize }
		f.chord(fyne.KeyEqual)
		equal(f, "the size", size(), 14)
		for range 20 {
			f.key(fyne.KeyModifierShortcutDefault, fyne.KeyMinus)
		}
		f.settle()
		equal(f, "the size", size(), settings.MinFontSize)
		equal(f, "whether more columns fit", f.viewer().sizes[len(f.viewer().sizes)-1].Cols > openCols, true)
		f.chord(fyne.Key0)
		equal(f, "the size", size(), 13)
		f.wantSent("")
	})
}
