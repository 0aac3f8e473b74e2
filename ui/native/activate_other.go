//go:build !ci && !darwin

package native

import "fyne.io/fyne/v2"

// Only macOS gives the keyboard to an app rather than to a window.
func beforeRaise(fyne.Window) {}
func beforeClose(fyne.Window) {}
