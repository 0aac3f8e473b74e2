package settings

import "testing"

func TestTriggersNameKeysAsXKBDoes(t *testing.T) {
	for hotkey, want := range map[Hotkey]string{"Ctrl+Alt+Super+P": "CTRL+ALT+LOGO+p", "shift+cmd+Space": "SHIFT+LOGO+space", "F9": "F9", "Alt+7": "ALT+7"} {
		if chord, err := hotkey.Chord(); err != nil || chord.Trigger() != want {
			t.Errorf("%s is %q (%v), want %q", hotkey, chord.Trigger(), err, want)
		}
	}
}

func TestEachDesktopIsToldWhereToBindTheCommand(t *testing.T) {
	for desktop, want := range map[string]string{
		"sway":         "Add to sway’s config: bindsym Ctrl+Mod1+Mod4+p exec /bin/perch hotkey",
		"ubuntu:GNOME": "In GNOME’s Settings › Keyboard › Custom Shortcuts, bind Ctrl+Alt+Super+P to: /bin/perch hotkey",
		"KDE":          "In System Settings › Shortcuts › Add Command, bind Ctrl+Alt+Super+P to: /bin/perch hotkey",
		"":             "In your desktop’s keyboard settings, bind Ctrl+Alt+Super+P to: /bin/perch hotkey",
	} {
		if got := defaultHotkey().HowToBind(desktop, "/bin/perch hotkey").String(); got != want {
			t.Errorf("%q gets %q", desktop, got)
		}
	}
}
