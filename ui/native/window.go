//go:build !ci

package native

import (
	"reflect"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/ui/kit"
)

// Raise shows an ordinary window, restores it if it is minimised, and gives it
// the keyboard. Use it in place of Show, the first time too. On sway the window floats.
func Raise(w fyne.Window) {
	float(w)
	RaiseTiled(w)
}

// RaiseTiled is Raise for a window to work in, which a tiling desktop should tile.
func RaiseTiled(w fyne.Window) {
	beforeRaise(w)
	if !show(w) { // a new one has asked already, and asking again would take the focus back from wherever it went since
		requestFocus(w)
	}
}

func show(w fyne.Window) (fresh bool) {
	fresh = create(w)
	if v := viewport(w); v != nil && fresh {
		reportLeaving(v, func(bool) {})
		repaintAfterResizing(v)
	}
	return fresh
}

// create shows w under Perch's window class, and reports whether that made its native window.
func create(w fyne.Window) (fresh bool) {
	fresh = viewportField(w).IsValid() && viewport(w) == nil
	if fresh {
		chooseScale()
		glfw.WindowHintString(glfw.X11ClassName, Class)
		glfw.WindowHintString(glfw.X11InstanceName, Class)
	}
	w.Show()
	if fresh && viewport(w) != nil {
		followKeymap(w)
		trimSoon()
	}
	return fresh
}

func viewportField(w fyne.Window) reflect.Value {
	return reflect.ValueOf(w).Elem().FieldByName("viewport")
}

// viewport returns Fyne's own glfw window, which is nil until w is first shown.
func viewport(w fyne.Window) *glfw.Window {
	field := viewportField(w)
	if !field.IsValid() {
		return nil
	}
	return (*glfw.Window)(field.UnsafePointer())
}

// reportLeaving ends a hover when the pointer leaves the window, which Fyne
// does not listen for, and tells crossed of each entry and exit.
func reportLeaving(v *glfw.Window, crossed func(inside bool)) {
	moved := v.SetCursorPosCallback(nil)
	v.SetCursorPosCallback(moved)
	v.SetCursorEnterCallback(func(_ *glfw.Window, inside bool) {
		if !inside && v.GetMouseButton(glfw.MouseButtonLeft) == glfw.Release {
			moved(v, -100, -100)
		}
		crossed(inside)
	})
}

// repaintAfterResizing adds a second frame to each resize, because software
// OpenGL draws the first into a buffer of the old size.
func repaintAfterResizing(v *glfw.Window) {
	const afterFirstFrame = 40 * time.Millisecond // any sooner, and Fyne may make one frame of the two
	var again kit.Timer
	resized, repaint := v.SetSizeCallback(nil), v.SetRefreshCallback(nil)
	v.SetRefreshCallback(repaint)
	v.SetSizeCallback(func(_ *glfw.Window, width, height int) {
		resized(v, width, height)
		kit.Do(func() { repaint(v) })
		again.Start(afterFirstFrame, func() { repaint(v) })
	})
}
