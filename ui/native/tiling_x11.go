//go:build !ci && !darwin && !windows

package native

import (
	"image"
	"log/slog"

	"fyne.io/fyne/v2"
	"github.com/jezek/xgb/xproto"

	"perch/ui/native/sway"
)

// tiling is how overlays work under wlroots, which tiles or centres every window that it manages.
// They bypass it, as menus do, and so have their keyboard and their room by other means.
type tiling struct {
	keyboardProxy
	// sway is nil under another compositor, which then keeps no room for a docked overlay.
	sway  *sway.Client
	strip *sway.Strip
	// docked is the overlay that has the strip.
	docked *overlay
}

func findTiling(d *Desktop) *tiling {
	manager := xproto.Window(d.number(d.root, "_NET_SUPPORTING_WM_CHECK"))
	if string(d.property(manager, "_NET_WM_NAME")) != "wlroots wm" {
		return nil
	}
	return &tiling{keyboardProxy: newKeyboardProxy(d), sway: sway.Find()}
}

func (t *tiling) prepare(w xproto.Window) {
	xproto.ChangeWindowAttributes(t.d.conn, w, xproto.CwOverrideRedirect, []uint32{1})
	const kind = "_NET_WM_WINDOW_TYPE_UTILITY" // one that is given no focus by appearing, or by a click
	t.d.set(w, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(t.d.atom(kind)))
	t.d.conn.Sync() // Fyne maps the window over its own connection
}

// float keeps a window that is about to be made from being tiled.
func float(w fyne.Window) {
	d := connected
	if d == nil || d.tiling == nil || viewport(w) != nil {
		return
	}
	w.SetIcon(&beforeMap{Resource: fyne.CurrentApp().Icon(), run: func() {
		d.makeDialog(windowID(w))
		d.conn.Sync() // Fyne maps the window over its own connection
	}})
}

func (d *Desktop) makeDialog(w xproto.Window) {
	d.set(w, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(d.atom("_NET_WM_WINDOW_TYPE_DIALOG")))
}

func (t *tiling) hidden(o *overlay) {
	if t.target == windowID(o.window) {
		t.returnKeyboard()
	}
	if t.docked == o {
		t.reserve(o, reservation{})
		o.reserved = reservation{}
	}
}

func (t *tiling) workArea(monitor image.Rectangle) image.Rectangle {
	if t.sway == nil {
		return monitor
	}
	workspace, _ := t.sway.WorkspaceOn(monitor)
	if workspace.Area.Empty() {
		return monitor
	}
	return workspace.Area
}

// reserve reports whether the strip is now as asked.
func (t *tiling) reserve(o *overlay, c reservation) bool {
	if t.strip != nil {
		t.strip.Close()
		t.strip, t.docked = nil, nil
	}
	if t.sway == nil || c.edge == NoEdge {
		return true
	}
	workspace, err := t.sway.WorkspaceOn(c.monitor)
	if err == nil {
		t.strip, err = sway.Reserve(workspace.Output, c.edge == RightEdge, c.strip.Dx(), t.announce)
	}
	if err != nil {
		slog.Warn("cannot keep windows off the sidebar", "cause", err)
		return false
	}
	t.docked = o
	return true
}

// announce tells Watch that a bar has come or gone, which X does not hear of. It is for any goroutine.
func (t *tiling) announce() {
	event := xproto.ConfigureNotifyEvent{Event: t.window, Window: t.window}
	xproto.SendEvent(t.d.conn, false, t.window, xproto.EventMaskNoEvent, string(event.Bytes()))
}

// focus reports whether it gave w the keyboard. Asked by way of X, sway only marks a window as urgent.
func (t *tiling) focus(w xproto.Window) bool {
	return t.sway != nil && t.sway.Focus(uint32(w)) == nil
}
