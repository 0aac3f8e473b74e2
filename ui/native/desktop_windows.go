//go:build !ci

package native

import (
	"fyne.io/fyne/v2/driver"
	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/ui/native/win32"
)

// Desktop is the Windows shell.
type Desktop struct {
	changes       changes
	bars          map[win32.Window]*win32.AppBar // one for each overlay
	previousFocus win32.Window                   // the one that an overlay last took the keyboard from
}

// Connect reaches the window system.
func Connect() (*Desktop, error) {
	return &Desktop{changes: newChanges(), bars: map[win32.Window]*win32.AppBar{}}, nil
}

// Watch calls changed whenever the taskbar or monitors alter the work area, until
// Close. It is for a goroutine of its own.
func (d *Desktop) Watch(changed func()) { d.changes.relay(changed) }

func (d *Desktop) prepare(o *overlay) {
	viewport(o.window).SetAttrib(glfw.Floating, glfw.True)
	w := handle(o)
	w.MakeOverlay()
	if d.bars[w] == nil {
		d.bars[w] = win32.NewAppBar(w, d.changes.announce)
	}
}

func (d *Desktop) reserve(o *overlay, c reservation) bool {
	edge := win32.Left
	if c.edge == RightEdge {
		edge = win32.Right
	}
	d.bars[handle(o)].Reserve(edge, c.strip)
	return true
}

func (d *Desktop) takeKeyboard(o *overlay) {
	if active := win32.Foreground(); d.bars[active] == nil {
		d.previousFocus = active
	}
	handle(o).AcceptKeyboard(true)
	o.window.RequestFocus()
}

func (*Desktop) lostKeyboard(o *overlay) { handle(o).AcceptKeyboard(false) }

func (d *Desktop) returnKeyboard() bool { return d.previousFocus.Activate() }

func handle(o *overlay) (w win32.Window) {
	o.window.(driver.NativeWindow).RunNative(func(context any) {
		w = win32.Window(context.(driver.WindowsWindowContext).HWND)
	})
	return w
}
