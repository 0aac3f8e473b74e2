//go:build !ci

package native

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// NewOverlay makes an overlay of a window that has not been shown yet.
func (d *Desktop) NewOverlay(w fyne.Window) Overlay {
	w.SetPadded(false)
	w.SetCloseIntercept(func() {}) // Fyne would free a window that is to be shown again
	return &overlay{desktop: d, window: w}
}

type overlay struct {
	desktop  *Desktop
	window   fyne.Window
	events   Events
	shown    bool
	frame    image.Rectangle
	radius   float32
	reserved reservation
}

// reservation is a strip of a monitor that an overlay has reserved.
type reservation struct {
	edge           Edge
	strip, monitor image.Rectangle
}

func (o *overlay) Window() fyne.Window    { return o.window }
func (o *overlay) Listen(events Events)   { o.events = events }
func (o *overlay) Round(radius float32)   { o.radius = radius }
func (o *overlay) Frame() image.Rectangle { return o.frame }

func (o *overlay) Show(frame func() image.Rectangle) {
	if o.shown {
		if to := frame(); to != o.frame {
			o.place(to)
		}
		return
	}
	// Window managers forget an overlay's properties each time it is hidden.
	prepare := func() {
		o.desktop.prepare(o)
		o.place(frame())
	}
	if viewport(o.window) != nil {
		prepare()
	} else {
		o.window.SetIcon(&beforeMap{Resource: fyne.CurrentApp().Icon(), run: func() {
			o.adopt(viewport(o.window))
			prepare()
		}})
	}
	create(o.window)
	o.shown = viewport(o.window) != nil
	if o.shown {
		o.desktop.keepOnTop(o)
	}
}

// beforeMap is an icon that runs a function when it is first read, which Fyne
// does after making the native window and before showing it.
type beforeMap struct {
	fyne.Resource
	run func()
}

func (b *beforeMap) Content() []byte {
	if run := b.run; run != nil {
		b.run = nil
		run()
	}
	return b.Resource.Content()
}

func (o *overlay) adopt(v *glfw.Window) {
	v.SetAttrib(glfw.Decorated, glfw.False)
	v.SetAttrib(glfw.FocusOnShow, glfw.False)
	reportLeaving(v, func(inside bool) {
		if o.events.Pointer != nil {
			o.events.Pointer(inside)
		}
	})
	inferLeaving(o)
	repaintAfterResizing(v)
	focused := v.SetFocusCallback(nil)
	v.SetFocusCallback(func(_ *glfw.Window, has bool) {
		focused(v, has)
		if has {
			o.desktop.gainedKeyboard(o)
		} else {
			o.desktop.lostKeyboard(o)
		}
		if o.events.Keyboard != nil {
			o.events.Keyboard(has)
		}
	})
}

func (o *overlay) place(to image.Rectangle) {
	v, resized := viewport(o.window), to.Size() != o.frame.Size()
	o.frame = to
	if o.shown {
		v.SetPos(to.Min.X, to.Min.Y)
	} else {
		moveBeforeMap(v, to.Min)
	}
	if resized {
		o.window.Resize(inUnits(o.window, to.Size()))
		if o.radius > 0 {
			o.cutCorners()
		}
	}
}

func (o *overlay) Hide() {
	if o.shown {
		o.shown = false
		o.window.Hide()
		o.desktop.hidden(o)
	}
}

func (o *overlay) Reserve(edge Edge) {
	var want reservation
	_, monitor := nearestMonitor(o.frame.Min)
	if edge != NoEdge {
		want = reservation{edge, o.frame, monitor}
	}
	if o.shown && want != o.reserved && o.desktop.reserve(o, want) {
		o.reserved = want
	}
}

func (o *overlay) WorkArea(near image.Point) image.Rectangle {
	m, monitor := nearestMonitor(near)
	if m == nil {
		return o.frame
	}
	area := workArea(m, monitor)

	// The desktop's answer leaves out our own strip. If the monitor has changed since, its edge is the best guess.
	strip := o.reserved.strip
	if o.reserved.monitor != monitor {
		strip = monitor
	}
	switch o.reserved.edge {
	case LeftEdge:
		area.Min.X = strip.Min.X
	case RightEdge:
		area.Max.X = strip.Max.X
	}
	return area
}

func (o *overlay) Pointer() image.Point { return o.desktop.pointer(o) }

func (o *overlay) TakeKeyboard() {
	if o.shown {
		o.desktop.takeKeyboard(o)
	}
}

func (o *overlay) ReturnKeyboard() {
	if !o.shown || o.desktop.returnKeyboard() || viewport(o.window).GetAttrib(glfw.Focused) == glfw.False {
		return
	}
	if !o.desktop.passKeyboardOn() {
		// Vanishing for a moment makes the desktop pass the keyboard on by itself.
		o.Hide()
		o.Show(o.Frame)
	}
}

// nearestMonitor returns a monitor and its bounds, or nil while none is connected.
func nearestMonitor(p image.Point) (nearest *glfw.Monitor, bounds image.Rectangle) {
	least := math.MaxInt
	for _, m := range glfw.GetMonitors() {
		mode := m.GetVideoMode()
		if mode == nil {
			continue
		}
		x, y := m.GetPos()
		r := image.Rect(x, y, x+mode.Width, y+mode.Height)
		distance := max(r.Min.X-p.X, p.X-r.Max.X+1, 0) + max(r.Min.Y-p.Y, p.Y-r.Max.Y+1, 0)
		if distance < least {
			least, nearest, bounds = distance, m, r
		}
	}
	return nearest, bounds
}
