//go:build !ci

package native

import (
	"fyne.io/fyne/v2/driver"
	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/internal/base/cocoa"
	"perch/ui/kit"
)

// Desktop is the macOS window server.
type Desktop struct {
	changes       changes
	previousFocus cocoa.App // the one that an overlay last took the keyboard from
}

// Connect reaches the window system.
func Connect() (*Desktop, error) {
	cocoa.AllowSoftwareRendering()
	return &Desktop{changes: newChanges()}, nil
}

// Watch calls changed whenever the Dock or monitors alter the work area, until
// Close. It is for a goroutine of its own, once the app has started.
func (d *Desktop) Watch(changed func()) {
	kit.Do(func() {
		glfw.PollEvents() // with no window yet, only this makes glfw finish launching, which puts Perch in the Dock
		updateDock()
		cocoa.OnScreensChanged(d.changes.announce)
	})
	d.changes.relay(changed)
}

func (*Desktop) prepare(o *overlay) {
	viewport(o.window).SetAttrib(glfw.Floating, glfw.True)
	handle(o).MakeOverlay()
}

// reserve reports false: only the Dock can keep windows from an edge.
func (*Desktop) reserve(*overlay, reservation) bool { return false }

func (d *Desktop) takeKeyboard(o *overlay) {
	d.previousFocus = cocoa.Frontmost()
	handle(o).AcceptKeyboard(true)
	o.window.RequestFocus()
}

func (*Desktop) lostKeyboard(o *overlay) { handle(o).AcceptKeyboard(false) }

func (d *Desktop) returnKeyboard() bool { return d.previousFocus.Activate() }

func handle(o *overlay) (w cocoa.Window) {
	o.window.(driver.NativeWindow).RunNative(func(context any) {
		w = cocoa.Window(context.(driver.MacWindowContext).NSWindow)
	})
	return w
}
