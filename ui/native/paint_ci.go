//go:build ci

package native

import "fyne.io/fyne/v2"

// PaintNow has nothing to hurry: test windows are drawn when they are captured.
func PaintNow() {}

// WatchFocus reports that a test window has the keyboard.
func WatchFocus(_ fyne.Window, changed func(focused bool)) { changed(true) }

// Fit resizes a test window, whose screen has no edges.
func Fit(w fyne.Window, size fyne.Size) { w.Resize(size) }
