//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"os"
	"strings"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
)

// step is one way to use a feature. It is timed from act until done. All but act may be nil.
type step struct {
	before, act, after func()
	done               func() bool
	// once is for a step too slow to repeat.
	once bool
}

// inTurn joins parts of a step, passing over those that are nil.
func inTurn(parts ...func()) func() {
	return func() {
		for _, part := range parts {
			if part != nil {
				part()
			}
		}
	}
}

func (w *world) press(keys ...string) func() { return func() { w.Desktop.Key(keys...) } }
func (w *world) write(text string) func()    { return func() { w.Desktop.Type(text) } }
func (w *world) focusOn(title string) func() { return func() { w.Desktop.AwaitFocus(title) } }

// opens is for a window that a chord opens from the sidebar.
func (w *world) opens(chord, title string) step {
	return step{before: func() { summon(w.Rig) }, act: w.hand.key(chord), done: w.drawn(title)}
}

// open is opens as a part of another step.
func (w *world) open(chord, title string) func() {
	s := w.opens(chord, title)
	return inTurn(s.before, s.act, func() { await.Until(w.b, title+" to be drawn", s.done) })
}

func (w *world) command(args ...string) func() { return func() { w.Perch(args...) } }

// onSubject is a command for whichever session is the subject when it runs.
func (w *world) onSubject(verb string, more ...string) func() {
	return func() { w.Perch(append([]string{verb, w.subject.ID}, more...)...) }
}

// drawn reports whether the window with the focus has a title that ends so, and text near its top.
func (w *world) drawn(title string) func() bool {
	return func() bool {
		window := w.Desktop.Focused()
		if !strings.HasSuffix(window.Title(), title) {
			return false
		}
		top := window.Bounds()
		top.Max = image.Pt(min(top.Max.X, top.Min.X+300), top.Min.Y+80)
		picture := w.Desktop.Capture(top)
		return ink.in(picture) || muted.in(picture)
	}
}

func (w *world) tileIs(s shade) func() bool { return func() bool { return s.in(stateBars(w.Rig)) } }

func (w *world) noTileIs(s shade) func() bool { return func() bool { return !w.tileIs(s)() } }

// terminalShows is for a terminal that opens where it was, so that only one pixel need be watched.
func (w *world) terminalShows(act func()) step {
	var spot image.Point
	return step{
		before: func() {
			if spot == (image.Point{}) {
				w.fillSubject()
				spot = desktop.Centre(awaitShade(w.b, openTerminal(w.b, w.Rig, w.subject.Session, magenta), magenta))
				w.closeWindows()
			}
			w.chooseSubject()
		},
		act: act, done: func() bool { return desktop.Alike(w.Desktop.Pixel(spot), magenta.rgba()) },
	}
}

// redraws is done when a band of the focused window, so far from its top, is no longer as before left it.
func (w *world) redraws(top int, before, act func()) step {
	var was *image.RGBA
	return step{
		before: func() {
			before()
			window := w.Desktop.Focused()
			awaitStill(w.b, window)
			band := window.Bounds()
			band.Min.Y, band.Max.Y = band.Min.Y+top, band.Min.Y+top+20
			was = w.Desktop.Capture(band)
		},
		act: act, done: func() bool { return !bytes.Equal(w.Desktop.Capture(was.Rect).Pix, was.Pix) },
	}
}

// hears is done when so many more lines have reached the listeners.
func (w *world) hears(lines int, before, act func()) step {
	count := func() int {
		heard, _ := os.ReadFile(w.heard)
		return bytes.Count(heard, []byte("\n"))
	}
	var had int
	return step{before: inTurn(before, func() { had = count() }), act: act, done: func() bool { return count() >= had+lines }}
}
