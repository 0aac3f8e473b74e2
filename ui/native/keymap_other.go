//go:build ci || !linux

package native

import "fyne.io/fyne/v2"

// LastKey knows nothing: only X11's keymap is read.
func LastKey() Key { return Key{} }

func followKeymap(fyne.Window) {} //nolint:unused // a build without a display has no window to call it for
