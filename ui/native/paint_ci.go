//go:build ci

package native

import (
	"image"

	"fyne.io/fyne/v2"
)

// PaintNow has nothing to hurry: test windows are drawn when they are captured.
func PaintNow() {}

// WatchFocus reports that a test window has the keyboard.
func WatchFocus(_ fyne.Window, changed func(focused bool)) { changed(true) }

// WatchMinimised has nothing to report: test windows are never minimised.
func WatchMinimised(fyne.Window, func(minimised bool)) {}

// Fit resizes a test window, whose screen has no edges.
func Fit(w fyne.Window, size fyne.Size) { w.Resize(size) }

// WatchFrame reports a test window's size, as it has no place.
func WatchFrame(w fyne.Window, changed func(image.Rectangle)) {
	size := w.Canvas().Size()
	changed(image.Rect(0, 0, int(size.Width), int(size.Height)))
}

// Reopen shows a test window at the size of frame.
func (*Desktop) Reopen(w fyne.Window, frame image.Rectangle, _ bool) {
	Move(w, frame)
	w.Show()
}

// Move gives a test window the size of frame.
func Move(w fyne.Window, frame image.Rectangle) {
	w.Resize(fyne.NewSize(float32(frame.Dx()), float32(frame.Dy())))
}
