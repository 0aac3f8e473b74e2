//go:build darwin || windows

package native

import (
	"errors"

	"perch/internal/settings"
)

// GrabHotkey fails, as only X11 is asked for global shortcuts.
func GrabHotkey(settings.Chord, func()) (release func(), err error) {
	return nil, errors.New("this system offers Perch no global shortcuts")
}
