//go:build ci

package native

import "fyne.io/fyne/v2"

// Raise shows an ordinary window and gives it the keyboard.
func Raise(w fyne.Window) {
	w.Show()
	w.RequestFocus()
}

// RaiseTiled is Raise.
func RaiseTiled(w fyne.Window) { Raise(w) }

// OnClosed is SetOnClosed.
func OnClosed(w fyne.Window, closed func()) { w.SetOnClosed(closed) }
