//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// world is a user's Perch at some multiple of the usual size, in which features are timed.
type world struct {
	*rig.Rig
	b     *testing.B
	scale int
	hand  hand
	site  string
	// subject is the newest puppet, and so the last tile. It is the only one that is ever anything but idle.
	subject puppet
	// listeners are the ids of sessions that add each line that they read to the file heard.
	listeners []string
	heard     string
	tabs      int // of the first listener
	serial    int
}

func newWorld(b *testing.B, scale int) *world {
	browser := filepath.Join(b.TempDir(), "offline-chromium")
	await.Must(b, os.WriteFile(browser, []byte(offlineChromium), 0o700))
	r := puppetRig(b, rig.Options{Desktop: &desktop.Options{}, Env: []string{"PERCH_BROWSER=" + browser}})
	w := &world{Rig: r, b: b, scale: scale, hand: newHand(b, r), site: serveOrchard(b), heard: r.WriteFile("heard", "")}
	for i := range scale {
		dir := r.Project(fmt.Sprint("orchard-", i))
		plantRepository(b, r, dir)
		r.Perch("workspace", "add", dir)
		r.Perch("workspace", "add", r.Project(fmt.Sprint("meadow-", i)))
		for range 2 {
			r.NewIn(dir, w.name("graft"), "--worktree", w.name("graft"))
			w.takeNewest()
			w.listeners = append(w.listeners, r.NewIn(dir, w.name("ear"), "--exec", "--", "sh", "-c", `exec cat >>"$0"`, w.heard).ID)
		}
		for range 10 {
			r.Perch("prompt", "add", w.name("sweep"), "--text", strings.Repeat("Sweep the floor. ", 50))
		}
	}
	for range (usualSessions - 4) * scale {
		w.addSubject()
	}
	return w
}

func (w *world) name(stem string) string {
	w.serial++
	return fmt.Sprint(stem, "-", w.serial)
}

func (w *world) addSubject() { w.subject = startPuppet(w.b, w.Rig, w.name("row")) }

// replaceSubject keeps the number of sessions as it is.
func (w *world) replaceSubject() {
	_, _ = w.Try("", "close", w.subject.ID) // it may be closed already
	w.addSubject()
}

// fillSubject gives it 1,000 lines of scrollback at the usual size, and so all it can have at ten times that.
func (w *world) fillSubject() {
	w.replaceSubject()
	await.Must(w.b, w.subject.print(logLines(0, 1000*w.scale)+magentaCell))
}

// chooseSubject gives the sidebar the keyboard, at the subject's tile, which it leaves blue.
// The turn that it takes shows when the sidebar has caught up with the list.
func (w *world) chooseSubject() {
	w.subject.work()
	summon(w.Rig)
	await.Until(w.b, "the subject to be in sight", func() bool { w.Desktop.Key("End"); return w.tileIs(green)() })
	w.Desktop.Key("End")
	w.subject.send(hookEvent{Name: "Stop"})
	awaitTile(w.b, w.Rig, blue)
}

func (w *world) chooseNewSubject() {
	w.replaceSubject()
	w.chooseSubject()
}

func (w *world) askSubject() { w.subject.ask(strings.Repeat("make cider; ", 2*w.scale)) }

func (w *world) newest() rig.Session {
	list := w.List()
	return w.Handle(list[len(list)-1])
}

// takeNewest makes it idle, and leaves its folder clean.
func (w *world) takeNewest() { takeStrings(w.b, w.newest()) }

func (w *world) closeNewest() { w.Perch("close", w.newest().ID) }

// openTabs gives the first listener its usual tabs, if it lacks them, and lets the browser come to rest.
func (w *world) openTabs() {
	for ; w.tabs < 3*w.scale; w.tabs++ {
		page := w.name("page")
		w.Perch("open", w.site+page, "--session", w.listeners[0])
		w.Desktop.Window(tabbedTitle(page))
	}
	time.Sleep(500 * time.Millisecond)
}

// closeWindows leaves the browser's, and those that have no frame, as the sidebar has not.
func (w *world) closeWindows() {
	for _, window := range w.Desktop.Windows() {
		if window.Framed() && !strings.HasSuffix(window.Title(), tabbedTitle("")) {
			window.Close()
		}
	}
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
			band := w.Desktop.Focused().Bounds()
			band.Min.Y, band.Max.Y = band.Min.Y+top, band.Min.Y+top+20
			for last := new(image.RGBA); ; last = was { // until it stands still
				time.Sleep(200 * time.Millisecond)
				if was = w.Desktop.Capture(band); bytes.Equal(was.Pix, last.Pix) {
					return
				}
			}
		},
		act: act, done: func() bool { return !bytes.Equal(w.Desktop.Capture(was.Rect).Pix, was.Pix) },
	}
}

// hears is done when so many more lines have reached the listeners.
func (w *world) hears(lines int, act func()) step {
	count := func() int {
		heard, _ := os.ReadFile(w.heard)
		return bytes.Count(heard, []byte("\n"))
	}
	var had int
	return step{before: func() { had = count() }, act: act, done: func() bool { return count() >= had+lines }}
}

func (w *world) answers() bool {
	_, err := w.Try("", "ls")
	return err == nil
}

func (w *world) sidebarDrawn() bool {
	sidebar, shown := w.Desktop.Find(sidebarTitle)
	top := sidebar.Bounds()
	top.Min.Y, top.Max.Y = top.Min.Y+50, top.Min.Y+120 // below the header
	return shown && ink.in(w.Desktop.Capture(top))
}

func (w *world) crash() {
	w.Kill()
	await.Until(w.b, "the sidebar to go", func() bool { _, shown := w.Desktop.Find(sidebarTitle); return !shown })
}
