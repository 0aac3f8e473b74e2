package native

import (
	"perch/internal/feature/settings"
	"perch/ui/native/win32"
)

// GrabHotkey calls pressed whenever the chord is typed, in any program, until
// release is called. None of the three is for the UI thread.
func GrabHotkey(chord settings.Chord, pressed func()) (release func(), err error) {
	return win32.RegisterHotkey(chord, pressed)
}
