//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"image"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

func TestAClosedWindowGoesWhateverComesInItsLastFrame(t *testing.T) {
	t.Parallel()
	for name, meddle := range map[string]func(*rig.Rig, desktop.Window){
		"a second close": func(_ *rig.Rig, w desktop.Window) { w.AskToClose() },
		"the pointer":    func(r *rig.Rig, w desktop.Window) { r.Desktop.Move(desktop.Centre(w.Bounds())) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.Start(t, fullDesktop())
			r.Desktop.Move(image.Point{})
			terminal := startRecorder(t, r, "")
			passOn := func() { r.Desktop.OpenWindow(rand.Text(), image.Pt(10, 10)) } // the window manager works in order

			await.Must(t, r.App().Signal(syscall.SIGSTOP))
			terminal.AskToClose()
			passOn()
			meddle(r, terminal.Window)
			passOn()
			await.Must(t, r.App().Signal(syscall.SIGCONT))
			await.Until(t, "the window to go", func() bool { return !terminal.Visible() })
			r.List() // and not with the app
		})
	}
}

// shortMemory has Fyne forget widgets after seconds, where it would keep them for a minute.
const shortMemory = "FYNE_CACHE=3s"

func TestClosedWindowsAreFreed(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, rig.Options{Desktop: &desktop.Options{}, Env: []string{shortMemory}})
	p := startPuppet(t, r, "orchard")
	await.Must(t, p.print(fullScrollback()+magentaCell))
	tour := func() {
		hub := openTerminal(t, r, p.Session, magenta)
		r.Desktop.Key("ctrl+shift+z")
		awaitShade(t, r.Desktop.AwaitFocus(hubTitle), magenta)
		r.Desktop.Key("ctrl+shift+m")
		own := r.Desktop.AwaitFocus(p.WindowTitle())
		awaitShade(t, own, magenta)
		own.Close()
		hub.Close()
	}
	tour()
	_, before := askDoctor(t, r)
	for range 8 {
		tour()
	}
	const leeway = 2 // megabytes; a window that was kept holds about one
	await.Value(t, fmt.Sprint("the heap to fall back to ", before), func() (float64, bool) {
		p.flicker()
		_, now := askDoctor(t, r)
		return now, now < before+leeway
	})
}

// flicker takes the puppet through a turn, as Fyne clears its caches only after it has drawn something new.
func (p puppet) flicker() {
	p.work()
	p.send(hookEvent{Name: "Stop", LastMessage: harvested})
	time.Sleep(250 * time.Millisecond) // sparing a busy machine
}
