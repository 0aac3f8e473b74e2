package native

import (
	"context"

	"perch/internal/feature/settings"
	"perch/ui/kit"
	"perch/ui/native/cocoa"
)

// GrabHotkey calls pressed whenever the chord is typed, in any program, until
// release is called. None of the three is for the UI thread.
func GrabHotkey(chord settings.Chord, pressed func()) (release func(), err error) {
	var unregister func()
	kit.DoAndWait(context.Background(), func() { unregister, err = cocoa.RegisterHotkey(chord, func() { go pressed() }) })
	if err != nil {
		return nil, err
	}
	return func() { kit.Do(unregister) }, nil
}
