//go:build !ci

package native

import (
	"reflect"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/internal/base/cocoa"
	"perch/ui/kit"
)

// raisedFrom has each open ordinary window, with the application that was in front when it was last raised.
var raisedFrom = map[fyne.Window]cocoa.App{}

// ListenToSystem passes on what the system asks of the app.
func ListenToSystem(app fyne.App, events AppEvents) {
	cocoa.OnQuit(func() { kit.Do(events.Quit) }, events.Logout)
	cocoa.OnReopen(func() { kit.Do(events.Reopen) })
	stopRefocusing(app)
}

// stopRefocusing keeps Fyne from raising its newest window whenever another has closed. It
// prefers a visible master window, so it gets one that is never made, and that it cannot raise.
func stopRefocusing(app fyne.App) {
	w := app.NewWindow("")
	w.SetMaster()
	for _, name := range []string{"closing", "visible"} {
		field := reflect.ValueOf(w).Elem().FieldByName(name)
		if field.Kind() != reflect.Bool {
			return
		}
		*(*bool)(field.Addr().UnsafePointer()) = true
	}
}

func beforeRaise(w fyne.Window) {
	raisedFrom[w] = cocoa.Frontmost()
	updateDock()
}

// beforeClose hands the keyboard back, where macOS would give it to the next window of Perch's.
func beforeClose(w fyne.Window) {
	if v := viewport(w); v != nil && fyneRunning.Load() && v.GetAttrib(glfw.Focused) == glfw.True {
		raisedFrom[w].Activate()
	}
	delete(raisedFrom, w)
	updateDock()
}

// updateDock keeps Perch in the Dock and Cmd+Tab while it has a window other than a dialog.
func updateDock() {
	show := false
	for w := range raisedFrom {
		show = show || !w.FixedSize()
	}
	cocoa.ShowInDock(show)
}
