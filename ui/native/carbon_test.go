package native

import (
	"testing"

	"perch/internal/feature/settings"
)

func TestChordsHaveCarbonsCodes(t *testing.T) {
	for hotkey, want := range map[settings.Hotkey][2]uint32{
		"Cmd+A": {0x00, 0x100}, "Ctrl+Alt+Super+P": {0x23, 0x1900}, "Ctrl+0": {0x1D, 0x1000}, "Alt+B": {0x0B, 0x800},
		"Alt+M": {0x2E, 0x800}, "Shift+Cmd+Space": {0x31, 0x300}, "F1": {0x7A, 0}, "F12": {0x6F, 0},
	} {
		chord, err := hotkey.Chord()
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]uint32{carbonKey(chord), carbonModifiers(chord)}; got != want {
			t.Errorf("%s is %#x, want %#x", hotkey, got, want)
		}
	}
}
