//go:build e2e

package desktop

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
)

// Window is a top-level window. Its methods ask the server each time, and
// return zero values once it is gone.
type Window struct {
	d  *Desktop
	id xproto.Window
}

// Windows returns those that the window manager shows, from bottom to top, and then Perch's that bypass it.
func (d *Desktop) Windows() []Window {
	var windows []Window
	for _, id := range d.numbers(d.root, "_NET_CLIENT_LIST_STACKING") {
		if w := (Window{d, xproto.Window(id)}); w.Visible() {
			windows = append(windows, w)
		}
	}
	if d.x == d.hardware {
		return windows
	}
	tree, err := xproto.QueryTree(d.x, d.root).Reply()
	await.Must(d.t, err)
	for _, id := range tree.Children {
		if w := (Window{d, id}); strings.HasPrefix(w.Title(), "Perch ") && w.Visible() && !slices.Contains(windows, w) {
			windows = append(windows, w)
		}
	}
	return windows
}

// Find returns the visible window with that title, if there is one now.
func (d *Desktop) Find(title string) (Window, bool) {
	for _, w := range d.Windows() {
		if w.Title() == title {
			return w, true
		}
	}
	return Window{d: d}, false
}

// Window waits for a visible window with that title.
func (d *Desktop) Window(title string) Window {
	d.t.Helper()
	var found Window
	await.Value(d.t, "a window titled "+title, func() (seen []Window, ok bool) {
		found, ok = d.Find(title)
		return d.Windows(), ok
	})
	return found
}

// Focused returns the window that gets the keys.
func (d *Desktop) Focused() Window {
	focus, err := xproto.GetInputFocus(d.x).Reply()
	await.Must(d.t, err)
	return Window{d, focus.Focus}
}

// AwaitFocus waits for the window with that title to have the focus.
func (d *Desktop) AwaitFocus(title string) Window {
	d.t.Helper()
	return await.Value(d.t, "the focus to be on "+title, func() (Window, bool) {
		w := d.Focused()
		return w, w.Title() == title
	})
}

// OpenWindow opens a blank window that stands for another program, such as the
// user's editor, and gives it the focus.
func (d *Desktop) OpenWindow(title string, size image.Point) Window {
	d.t.Helper()
	id, err := xproto.NewWindowId(d.x)
	await.Must(d.t, err)
	const white = 0xffffff
	await.Must(d.t, xproto.CreateWindowChecked(d.x, 0, id, d.root, 0, 0, uint16(size.X), uint16(size.Y), 0,
		xproto.WindowClassInputOutput, 0, xproto.CwBackPixel, []uint32{white}).Check())
	xproto.ChangeProperty(d.x, xproto.PropModeReplace, id, d.atom("_NET_WM_NAME"), d.atom("UTF8_STRING"),
		8, uint32(len(title)), []byte(title))
	xproto.MapWindow(d.x, id)
	w := d.Window(title)
	w.Focus()
	return w
}

// SwitchTo shows another of the window manager's desktops, counted from zero.
func (d *Desktop) SwitchTo(number int) {
	d.t.Helper()
	d.Run("xdotool", "set_desktop", strconv.Itoa(number))
	await.Until(d.t, "the desktop to change", func() bool {
		return slices.Equal(d.numbers(d.root, "_NET_CURRENT_DESKTOP"), []uint32{uint32(number)})
	})
}

func (w Window) String() string { return strconv.Quote(w.Title()) }

// ID returns the window's number as xdotool takes it.
func (w Window) ID() string { return strconv.Itoa(int(w.id)) }

// Title returns the window's title.
func (w Window) Title() string { return string(w.d.property(w.id, "_NET_WM_NAME")) }

// Visible reports whether the window is mapped, though others may cover it.
func (w Window) Visible() bool {
	attributes, err := xproto.GetWindowAttributes(w.d.x, w.id).Reply()
	return err == nil && attributes.MapState == xproto.MapStateViewable
}

// Bounds returns the part of the screen inside the window's frame.
func (w Window) Bounds() image.Rectangle {
	size, err := xproto.GetGeometry(w.d.x, xproto.Drawable(w.id)).Reply()
	if err != nil {
		return image.Rectangle{}
	}
	corner, err := xproto.TranslateCoordinates(w.d.x, w.id, w.d.root, 0, 0).Reply()
	if err != nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(corner.DstX), int(corner.DstY)))
}

// HasState looks in _NET_WM_STATE for a state such as "ABOVE".
func (w Window) HasState(state string) bool {
	return slices.Contains(w.d.numbers(w.id, "_NET_WM_STATE"), uint32(w.d.atom("_NET_WM_STATE_"+state)))
}

// Framed reports whether the window manager draws a title bar or border round the window.
func (w Window) Framed() bool {
	return slices.ContainsFunc(w.d.numbers(w.id, "_NET_FRAME_EXTENTS"), func(side uint32) bool { return side > 0 })
}

// Focus raises the window and waits until it has the focus.
func (w Window) Focus() {
	w.d.t.Helper()
	w.d.Run("xdotool", "windowactivate", w.ID())
	await.Until(w.d.t, "the focus to be on "+w.String(), func() bool { return w.d.Focused() == w })
}

// Resize waits until the inside of the window has the new size.
func (w Window) Resize(size image.Point) {
	w.d.t.Helper()
	resized := func() bool { return w.Bounds().Size() == size }
	await.Until(w.d.t, w.String()+" to be resized", func() bool { // a new window may still be giving itself a size
		w.d.Run("xdotool", "windowsize", w.ID(), strconv.Itoa(size.X), strconv.Itoa(size.Y))
		return await.Within(time.Second, resized)
	})
}

// Close does what the close button does, and waits for the window to go.
func (w Window) Close() {
	w.d.t.Helper()
	w.AskToClose()
	await.Until(w.d.t, w.String()+" to close", func() bool { return !w.Visible() })
}

// AskToClose is Close without the wait.
func (w Window) AskToClose() {
	w.d.t.Helper()
	request := xproto.ClientMessageEvent{
		Format: 32, Window: w.id, Type: w.d.atom("_NET_CLOSE_WINDOW"),
		Data: xproto.ClientMessageDataUnionData32New(make([]uint32, 5)),
	}
	xproto.SendEvent(w.d.x, false, w.d.root, xproto.EventMaskSubstructureRedirect, string(request.Bytes()))
}

func (d *Desktop) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.x, false, uint16(len(name)), name).Reply()
	await.Must(d.t, err)
	return reply.Atom
}

func (d *Desktop) property(id xproto.Window, name string) []byte {
	const maxWords = 1 << 12
	reply, err := xproto.GetProperty(d.x, false, id, d.atom(name), xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (d *Desktop) numbers(id xproto.Window, name string) []uint32 {
	var numbers []uint32
	for word := range slices.Chunk(d.property(id, name), 4) {
		numbers = append(numbers, xgb.Get32(word))
	}
	return numbers
}
