package settings

import "testing"

func TestHotkeysAreReadOrRefused(t *testing.T) {
	for text, want := range map[Hotkey]Chord{
		defaultHotkey():     {Ctrl: true, Alt: true, Super: true, Character: 'P'},
		"cmd + shift+space": {Super: true, Shift: true, Character: ' '},
		"Alt+F":             {Alt: true, Character: 'F'},
		"F12":               {Function: 12},
		"Shift+P":           {},
		"Ctrl+":             {},
		"Ctrl+12":           {},
		"Ctrl+F13":          {},
		"Hyper+P":           {},
	} {
		if got, _ := text.Chord(); got != want || (text.check() != nil) != (want == Chord{}) {
			t.Errorf("%q is %+v, with %v", text, got, text.check())
		}
	}
	if err := Hotkey("").check(); err != nil {
		t.Errorf("turning it off gave %v", err)
	}
}
