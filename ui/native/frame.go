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

// WatchMinimised reports each time that a shown window is minimised or restored. Fyne goes on drawing it.
func WatchMinimised(w fyne.Window, changed func(minimised bool)) {
	if v := viewport(w); v != nil {
		v.SetIconifyCallback(func(_ *glfw.Window, minimised bool) { changed(minimised) })
	}
}

// WatchFrame reports where a shown window is, in the screen's pixels, now and on every change.
func WatchFrame(w fyne.Window, changed func(image.Rectangle)) {
	v := viewport(w)
	if v == nil {
		return
	}
	report := func() {
		if v.GetAttrib(glfw.Iconified) == glfw.False { // some desktops park those far off the screen
			changed(image.Rectangle{Max: image.Pt(v.GetSize())}.Add(image.Pt(v.GetPos())))
		}
	}
	moved, resized := v.SetPosCallback(nil), v.SetSizeCallback(nil)
	v.SetPosCallback(func(v *glfw.Window, x, y int) { moved(v, x, y); report() })
	v.SetSizeCallback(func(v *glfw.Window, width, height int) { resized(v, width, height); report() })
	report()
}

// Reopen shows a new window where it was before, or on the nearest monitor if that place is gone.
func (d *Desktop) Reopen(w fyne.Window, frame image.Rectangle, focus bool) {
	if _, monitor := nearestMonitor(frame.Min); !monitor.Empty() {
		frame = Within(frame, monitor)
	}
	var size fyne.Size
	w.SetIcon(&beforeMap{Resource: fyne.CurrentApp().Icon(), run: func() {
		v := viewport(w)
		size = inUnits(w, frame.Size())
		w.Resize(size)
		moveBeforeMap(v, frame.Min)
		if !focus {
			v.SetAttrib(glfw.FocusOnShow, glfw.False)
			d.appearUnfocused(w)
		}
	}})
	show(w)
	Fit(w, size)
	if focus {
		requestFocus(w)
	}
}

// Move has a shown window fill a frame, together with the borders that the desktop gives it.
func Move(w fyne.Window, frame image.Rectangle) {
	v := viewport(w)
	if v == nil || v.GetAttrib(glfw.Maximized) == glfw.True {
		return // the desktop keeps that one in the work area
	}
	inside := withinBorders(v, frame)
	w.Resize(inUnits(w, inside.Size()))
	v.SetPos(inside.Min.X, inside.Min.Y)
}

func withinBorders(v *glfw.Window, frame image.Rectangle) image.Rectangle {
	left, top, right, bottom := v.GetFrameSize()
	return image.Rect(frame.Min.X+left, frame.Min.Y+top, frame.Max.X-right, frame.Max.Y-bottom)
}

// inUnits returns the size that Fyne makes exactly so many pixels of.
func inUnits(w fyne.Window, pixels image.Point) fyne.Size {
	const slack = 0.001 // Fyne rounds sizes up
	scale := w.Canvas().Scale()
	return fyne.NewSize(float32(pixels.X)/scale-slack, float32(pixels.Y)/scale-slack)
}

// moveBeforeMap also tells Fyne, which shows a window where it last heard that it was.
func moveBeforeMap(v *glfw.Window, to image.Point) {
	v.SetPos(to.X, to.Y)
	moved := v.SetPosCallback(nil)
	v.SetPosCallback(moved)
	moved(v, to.X, to.Y)
}

// Fit gives a shown window a size, or as much of it as its monitor has room for, and keeps it in view.
func Fit(w fyne.Window, size fyne.Size) {
	v := viewport(w)
	if v == nil {
		w.Resize(size)
		return
	}
	at := image.Pt(v.GetPos())
	monitor, bounds := nearestMonitor(at)
	if monitor == nil {
		w.Resize(size)
		return
	}
	area := withinBorders(v, workArea(monitor, bounds))
	scale := w.Canvas().Scale()
	size = size.Min(fyne.NewSize(float32(area.Dx())/scale, float32(area.Dy())/scale))
	w.Resize(size)
	frame := image.Rect(0, 0, int(size.Width*scale), int(size.Height*scale)).Add(at)
	if to := Within(frame, area).Min; to != at {
		v.SetPos(to.X, to.Y)
	}
}
