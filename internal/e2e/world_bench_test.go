//go:build e2e

package e2e

import (
	"fmt"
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
	r := puppetRig(b, rig.Options{Desktop: &desktop.Options{}, Settings: ownWindows().Settings, Env: []string{"PERCH_BROWSER=" + browser}})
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

// markAllow leaves the subject asking, with Enter about to allow it.
func (w *world) markAllow() {
	w.chooseSubject()
	w.subject.ask("make cider")
	await.Until(w.b, "the tile to be in sight, now that it has grown", func() bool {
		w.Desktop.Key("End")
		_, found := firstPlate(w.Desktop.Window(sidebarTitle).Capture(), primary)
		return found
	})
	awaitButton(w.b, w.Rig, sidebarTitle, primary)
	w.Desktop.Key("Right")
}

// drawInputBox shows an empty box and reports it as Claude does, since a prompt would wait for that.
func (w *world) drawInputBox() {
	await.Must(w.b, w.subject.print("\x1b[H────\r\n❯\r\n────\x1b[2;3H\x1b]7501;state=done\a"))
}

// closeWindows leaves the browser's, and those that have no frame, as the sidebar has not.
func (w *world) closeWindows() {
	for _, window := range w.Desktop.Windows() {
		if window.Framed() && !strings.HasSuffix(window.Title(), tabbedTitle("")) {
			window.Close()
		}
	}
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
