//go:build !ci

package native

import (
	"image"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// WatchFocus reports whether a shown window has the keyboard, now and on every change.
// Fyne tells only the focused widget, and does so even if the desktop refused the focus.
func WatchFocus(w fyne.Window, changed func(focused bool)) {
	v := viewport(w)
	if v == nil {
		changed(true)
		return
	}
	var fynes glfw.FocusCallback
	fynes = v.SetFocusCallback(func(v *glfw.Window, focused bool) {
		fynes(v, focused)
		changed(focused)
	})
	changed(v.GetAttrib(glfw.Focused) == glfw.True)
}

// Fit gives a shown window a size, or as much of it as its monitor has room for, and keeps it in view.
func Fit(w fyne.Window, size fyne.Size) {
	v := viewport(w)
	if v == nil {
		w.Resize(size)
		return
	}
	at := image.Pt(v.GetPos())
	monitor, _ := nearestMonitor(at)
	if monitor == nil {
		w.Resize(size)
		return
	}
	x, y, width, height := monitor.GetWorkarea()
	left, top, right, bottom := v.GetFrameSize()
	area := image.Rect(x+left, y+top, x+width-right, y+height-bottom)
	scale := w.Canvas().Scale()
	size = size.Min(fyne.NewSize(float32(area.Dx())/scale, float32(area.Dy())/scale))
	w.Resize(size)
	frame := image.Rect(0, 0, int(size.Width*scale), int(size.Height*scale)).Add(at)
	if to := Within(frame, area).Min; to != at {
		v.SetPos(to.X, to.Y)
	}
}
