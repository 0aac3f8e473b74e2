package native

import (
	"context"

	"perch/internal/base/cocoa"
	"perch/internal/feature/settings"
	"perch/ui/kit"
)

// GrabHotkey calls pressed whenever the chord is typed, in any program, until
// release is called. None of the three is for the UI thread.
func GrabHotkey(chord settings.Chord, pressed func()) (release func(), err error) {
	var unregister func()
	kit.DoAndWait(context.Background(), func() {
		unregister, err = cocoa.RegisterHotkey(carbonKey(chord), carbonModifiers(chord), func() { go pressed() })
	})
	if err != nil {
		return nil, err
	}
	return func() { kit.Do(unregister) }, nil
}
