//go:build !ci && !darwin && !windows

package native

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"perch/internal/base/environ"
	"perch/ui/kit"
)

const (
	allWorkspaces = 0xFFFFFFFF
	fromPager     = 2 // marks a request as the user's own, which window managers do not second-guess
	addState      = 1
)

// Desktop is a connection of our own to the X server, beside Fyne's. Requests
// are not checked: one that fails leaves an overlay a more ordinary window.
type Desktop struct {
	conn  *xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
	// layout are the root window's properties that say where there is room.
	layout   []xproto.Atom
	shapes   bool // whether windows can be other than rectangles
	overlays map[xproto.Window]bool
	// tiling is set under sway and its relatives.
	tiling *tiling
	scale  desktopScale
	// previousFocus are the last two windows that an overlay took the keyboard from,
	// newest first. The newest may be a dialog that has closed since.
	previousFocus [2]xproto.Window
	relay         xproto.Window // see passKeyboardOn
}

// connected is the process's one Desktop, for the functions that are given only a window.
var connected *Desktop

// Connect reaches the X server. Fyne panics without one, so call this first.
func Connect() (*Desktop, error) {
	if os.Getenv("DISPLAY") == "" {
		return nil, errors.New("DISPLAY is not set")
	}
	xgb.Logger.SetOutput(io.Discard) // it remarks on a missing .Xauthority even when none is needed
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("display %s does not answer: %w", os.Getenv("DISPLAY"), err)
	}
	d := &Desktop{
		conn:     conn,
		root:     xproto.Setup(conn).DefaultScreen(conn).Root,
		atoms:    map[string]xproto.Atom{},
		overlays: map[xproto.Window]bool{},
	}
	d.layout, d.shapes = []xproto.Atom{d.atom("_NET_WORKAREA"), d.atom("_GTK_WORKAREAS_D0")}, shape.Init(conn) == nil
	xproto.ChangeWindowAttributes(conn, d.root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | xproto.EventMaskStructureNotify})
	d.tiling, connected = findTiling(d), d
	d.shapes = d.shapes && d.tiling == nil // wlroots fills the corners with black
	return d, nil
}

// Watch calls changed whenever panels or monitors alter the work area or the scale, until
// Close. It is for a goroutine of its own.
func (d *Desktop) Watch(changed func()) {
	for {
		event, err := d.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		switch event := event.(type) {
		case xproto.PropertyNotifyEvent:
			if event.Atom == xproto.AtomResourceManager {
				kit.Do(d.followScale)
			}
			if event.Atom == xproto.AtomResourceManager || slices.Contains(d.layout, event.Atom) {
				changed()
			}
		case xproto.ConfigureNotifyEvent: // of the root window
			changed()
		case xproto.KeyPressEvent, xproto.KeyReleaseEvent, xproto.FocusInEvent, xproto.FocusOutEvent:
			kit.Do(func() { d.heard(event) })
		}
	}
}

// Close ends the connection.
func (d *Desktop) Close() { d.conn.Close() }

func (d *Desktop) prepare(o *overlay) {
	w := windowID(o.window)
	d.overlays[w] = true
	d.catchUpWithScale(o)
	if d.tiling != nil {
		d.tiling.prepare(w)
		return
	}
	d.makeDock(w)
	d.acceptKeyboard(w, false)
	d.conn.Sync() // Fyne maps the window over its own connection
}

func (d *Desktop) makeDock(w xproto.Window) {
	const kind = "_NET_WM_WINDOW_TYPE_DOCK" // the one type that may lie in a reserved strip
	d.set(w, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(d.atom(kind)))
	d.set(w, "_NET_WM_STATE", xproto.AtomAtom, d.overlayStates()...)
	d.set(w, "_NET_WM_DESKTOP", xproto.AtomCardinal, allWorkspaces)
	d.set(w, "_NET_WM_USER_TIME", xproto.AtomCardinal, 0) // zero asks not to be focused on appearing
}

// keepOnTop asks again once the window is up, since the window manager may
// have been late in clearing the properties from the time before.
func (d *Desktop) keepOnTop(o *overlay) {
	w := windowID(o.window)
	xproto.ConfigureWindow(d.conn, w, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	for _, state := range d.overlayStates() {
		d.ask(w, "_NET_WM_STATE", addState, state, 0, fromPager)
	}
	d.ask(w, "_NET_WM_DESKTOP", allWorkspaces, fromPager)
}

func (d *Desktop) hidden(o *overlay) {
	if d.tiling != nil {
		d.tiling.hidden(o)
	}
}

func (d *Desktop) overlayStates() (states []uint32) {
	for _, name := range []string{"ABOVE", "STICKY", "SKIP_TASKBAR", "SKIP_PAGER"} {
		states = append(states, uint32(d.atom("_NET_WM_STATE_"+name)))
	}
	return states
}

// reserve reports whether it set the strut. Struts count from the edge of the
// whole screen, so one between two monitors would swallow a monitor.
func (d *Desktop) reserve(o *overlay, c reservation) bool {
	if d.tiling != nil {
		return d.tiling.reserve(o, c)
	}
	screen := d.screen()
	if screen.Empty() {
		return false
	}
	var strut [12]uint32
	top, bottom := uint32(c.strip.Min.Y), uint32(c.strip.Max.Y-1)
	switch {
	case c.edge == LeftEdge && c.monitor.Min.X == 0:
		strut[0], strut[4], strut[5] = uint32(c.strip.Max.X), top, bottom
	case c.edge == RightEdge && c.monitor.Max.X == screen.Dx():
		strut[1], strut[6], strut[7] = uint32(screen.Dx()-c.strip.Min.X), top, bottom
	}
	d.set(windowID(o.window), "_NET_WM_STRUT_PARTIAL", xproto.AtomCardinal, strut[:]...)
	return true
}

// screen holds every monitor. It is empty if the server does not answer.
func (d *Desktop) screen() image.Rectangle {
	reply, err := xproto.GetGeometry(d.conn, xproto.Drawable(d.root)).Reply()
	if err != nil || reply == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(reply.Width), int(reply.Height))
}

func (d *Desktop) pointer(o *overlay) image.Point {
	reply, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err != nil {
		return o.frame.Min
	}
	return image.Pt(int(reply.RootX), int(reply.RootY))
}

func (d *Desktop) takeKeyboard(o *overlay) {
	if d.tiling != nil {
		d.tiling.takeKeyboard(windowID(o.window))
		return
	}
	switch active := d.activeWindow(); {
	case active == 0: // nothing, or a Wayland window, which X cannot name
		clear(d.previousFocus[:])
	case !d.overlays[active] && active != d.previousFocus[0]:
		if d.viewable(d.previousFocus[0]) {
			d.previousFocus[1] = d.previousFocus[0]
		}
		d.previousFocus[0] = active
	}
	d.acceptKeyboard(windowID(o.window), true)
	d.ask(windowID(o.window), "_NET_ACTIVE_WINDOW", fromPager)
}

// gainedKeyboard raises an overlay again. If GNOME hears that a menu wants the keyboard
// before it has shown it, it raises it, and then puts it under the window that had the keyboard.
func (d *Desktop) gainedKeyboard(o *overlay) {
	if o.shown && environ.OnWayland() {
		xproto.ConfigureWindow(d.conn, windowID(o.window), xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	}
}

func (d *Desktop) lostKeyboard(o *overlay) { d.acceptKeyboard(windowID(o.window), false) }

// returnKeyboard reports whether it knew of a window to give the keyboard to.
func (d *Desktop) returnKeyboard() bool {
	if d.tiling != nil {
		d.tiling.returnKeyboard()
		return true
	}
	for _, lender := range d.previousFocus {
		if d.viewable(lender) {
			d.ask(lender, "_NET_ACTIVE_WINDOW", fromPager)
			return true
		}
	}
	return false
}

func (d *Desktop) activeWindow() xproto.Window {
	return xproto.Window(d.number(d.root, "_NET_ACTIVE_WINDOW"))
}

// requestFocus gives an ordinary window the keyboard.
func requestFocus(w fyne.Window) {
	if viewport(w) == nil || connected.tiling == nil || !connected.tiling.focus(windowID(w)) {
		w.RequestFocus()
	}
}

func (d *Desktop) viewable(w xproto.Window) bool {
	reply, err := xproto.GetWindowAttributes(d.conn, w).Reply()
	return err == nil && reply.MapState == xproto.MapStateViewable
}

// acceptKeyboard says whether a click may give w the keyboard.
func (d *Desktop) acceptKeyboard(w xproto.Window, accept bool) {
	const inputHint = 1
	hints := [9]uint32{inputHint}
	if accept {
		hints[1] = 1
	}
	d.set(w, "WM_HINTS", xproto.AtomWmHints, hints[:]...)
}

// property is empty if w has none of that name.
func (d *Desktop) property(w xproto.Window, name string) []byte {
	const maxWords = 1 << 16
	reply, err := xproto.GetProperty(d.conn, false, w, d.atom(name), xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

// number is zero if w has no such property.
func (d *Desktop) number(w xproto.Window, name string) uint32 {
	if value := d.property(w, name); len(value) >= 4 {
		return xgb.Get32(value)
	}
	return 0
}

func (d *Desktop) set(w xproto.Window, property string, kind xproto.Atom, values ...uint32) {
	data := make([]byte, 4*len(values))
	for i, value := range values {
		xgb.Put32(data[4*i:], value)
	}
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, w, d.atom(property), kind, 32, uint32(len(values)), data)
}

// ask sends the window manager a request about w.
func (d *Desktop) ask(w xproto.Window, request string, args ...uint32) {
	var data [5]uint32
	copy(data[:], args)
	event := xproto.ClientMessageEvent{Format: 32, Window: w, Type: d.atom(request), Data: xproto.ClientMessageDataUnionData32New(data[:])}
	xproto.SendEvent(d.conn, false, d.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(event.Bytes()))
}

func (d *Desktop) atom(name string) xproto.Atom {
	if _, known := d.atoms[name]; !known {
		if reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply(); err == nil {
			d.atoms[name] = reply.Atom
		}
	}
	return d.atoms[name]
}

func windowID(w fyne.Window) (id xproto.Window) {
	w.(driver.NativeWindow).RunNative(func(context any) {
		id = xproto.Window(context.(driver.X11WindowContext).WindowHandle)
	})
	return id
}
