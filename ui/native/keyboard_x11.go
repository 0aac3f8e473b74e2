//go:build !ci && !darwin && !windows

package native

import (
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/base/environ"
	"perch/ui/kit"
)

// keyboardProxy gets the keyboard for an overlay that the window manager does not know of. It is
// a transparent window that the manager does know, which passes on its keys and its focus.
type keyboardProxy struct {
	d      *Desktop
	window xproto.Window
	// target is the overlay that it stands for, or zero while it is unmapped.
	target  xproto.Window
	focused bool
}

func newKeyboardProxy(d *Desktop) keyboardProxy {
	w := d.newInvisibleWindow()
	d.makeDialog(w) // which is not tiled
	return keyboardProxy{d: d, window: w}
}

// passKeyboardOn gives the keyboard back to a Wayland window, which X cannot name, and reports whether it has. A relay
// takes the keyboard and vanishes, so the desktop chooses. If the sidebar did, maximised windows would jump into its room.
func (d *Desktop) passKeyboardOn() bool {
	if !environ.OnWayland() {
		return false
	}
	if d.relay == 0 {
		d.relay = d.newInvisibleWindow()
	}
	d.makeDock(d.relay)
	d.acceptKeyboard(d.relay, true)
	xproto.MapWindow(d.conn, d.relay)
	d.ask(d.relay, "_NET_ACTIVE_WINDOW", fromPager)
	return true
}

// heard handles a key or a change of focus in the proxy or the relay.
func (d *Desktop) heard(event xgb.Event) {
	if d.tiling != nil {
		d.tiling.forward(event)
	} else if _, focused := event.(xproto.FocusInEvent); focused {
		xproto.UnmapWindow(d.conn, d.relay)
	}
}

func (d *Desktop) newInvisibleWindow() xproto.Window {
	w, _ := xproto.NewWindowId(d.conn) // a new connection has all of its ids
	colours, _ := xproto.NewColormapId(d.conn)
	depth, visual := transparentVisual(xproto.Setup(d.conn).DefaultScreen(d.conn))
	xproto.CreateColormap(d.conn, xproto.ColormapAllocNone, colours, d.root, visual)
	const transparent = 0
	xproto.CreateWindow(d.conn, depth, w, d.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, visual,
		xproto.CwBackPixel|xproto.CwBorderPixel|xproto.CwEventMask|xproto.CwColormap,
		[]uint32{transparent, transparent, xproto.EventMaskKeyPress | xproto.EventMaskKeyRelease | xproto.EventMaskFocusChange, uint32(colours)})

	const title, class = "Perch", Class + "\x00" + Class + "\x00"
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, w, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(title)), []byte(title))
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, w, xproto.AtomWmClass, xproto.AtomString, 8, uint32(len(class)), []byte(class))
	const setsDecorations, none = 2, 0
	d.set(w, "_MOTIF_WM_HINTS", d.atom("_MOTIF_WM_HINTS"), setsDecorations, 0, none, 0, 0)
	// Otherwise the key that closes a window would end the whole connection.
	d.set(w, "WM_PROTOCOLS", xproto.AtomAtom, uint32(d.atom("WM_DELETE_WINDOW")))
	return w
}

func transparentVisual(screen *xproto.ScreenInfo) (depth byte, visual xproto.Visualid) {
	for _, d := range screen.AllowedDepths {
		if d.Depth == 32 && len(d.Visuals) > 0 {
			return d.Depth, d.Visuals[0].VisualId
		}
	}
	return screen.RootDepth, screen.RootVisual
}

func (p *keyboardProxy) takeKeyboard(w xproto.Window) {
	p.standFor(w)
	xproto.MapWindow(p.d.conn, p.window) // a new window is given the focus
}

// returnKeyboard leaves it to the window manager, which goes back to the window before.
func (p *keyboardProxy) returnKeyboard() {
	p.standFor(0)
	kit.Do(func() {
		if p.target == 0 { // else another overlay has asked since, as when a menu leads to a field
			p.unmap()
		}
	})
}

func (p *keyboardProxy) standFor(w xproto.Window) {
	if p.focused && w != p.target {
		p.send(p.target, xproto.FocusOutEvent{Event: p.target})
		p.send(w, xproto.FocusInEvent{Event: w})
	}
	p.target = w
}

func (p *keyboardProxy) unmap() {
	p.focused = false
	xproto.UnmapWindow(p.d.conn, p.window)
}

func (p *keyboardProxy) forward(event xgb.Event) {
	switch e := event.(type) {
	case xproto.KeyPressEvent:
		e.Event = p.target
		p.send(p.target, e)
	case xproto.KeyReleaseEvent:
		e.Event = p.target
		p.send(p.target, e)
	case xproto.FocusInEvent:
		if isFocusChange(e) && !p.focused && p.target != 0 {
			p.focused = true
			p.send(p.target, xproto.FocusInEvent{Event: p.target})
		}
	case xproto.FocusOutEvent:
		if isFocusChange(xproto.FocusInEvent(e)) && p.focused {
			p.standFor(0)
			p.unmap()
		}
	}
}

// isFocusChange leaves out what X reports at a hotkey's grab, and for the window under the pointer.
func isFocusChange(e xproto.FocusInEvent) bool {
	return e.Mode != xproto.NotifyModeGrab && e.Mode != xproto.NotifyModeUngrab && e.Detail != xproto.NotifyDetailPointer
}

// send delivers an event to the connection that made w, which is Fyne's.
func (p *keyboardProxy) send(w xproto.Window, event xgb.Event) {
	if w == 0 { // X would take it for the window under the pointer
		return
	}
	data := event.Bytes()
	switch event.(type) { // xgb writes these with the code of their opposites
	case xproto.KeyReleaseEvent:
		data[0] = xproto.KeyRelease
	case xproto.FocusOutEvent:
		data[0] = xproto.FocusOut
	}
	xproto.SendEvent(p.d.conn, false, w, xproto.EventMaskNoEvent, string(data))
}
