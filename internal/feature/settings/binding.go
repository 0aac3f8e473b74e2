package settings

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Trigger writes a chord as the XDG shortcuts specification does, such as "CTRL+ALT+p".
func (c Chord) Trigger() string { return c.spell("CTRL", "ALT", "SHIFT", "LOGO") }

// spell joins the names of the chord's modifiers and the XKB name of its key.
func (c Chord) spell(ctrl, alt, shift, super string) string {
	var names []string
	for i, held := range []bool{c.Ctrl, c.Alt, c.Shift, c.Super} {
		if held {
			names = append(names, []string{ctrl, alt, shift, super}[i])
		}
	}
	key := string(unicode.ToLower(c.Character))
	switch c.Character {
	case 0:
		key = "F" + strconv.Itoa(c.Function)
	case ' ':
		key = "space"
	}
	return strings.Join(append(names, key), "+")
}

// Binding is how to bind a hotkey by hand: a line, and where to put it.
type Binding struct{ Where, Line string }

func (b Binding) String() string { return b.Where + " " + b.Line }

// HowToBind says how to have a desktop run a shell command when the hotkey is typed.
// The desktop is named as in XDG_CURRENT_DESKTOP.
func (h Hotkey) HowToBind(desktop, command string) Binding {
	names, where := strings.Split(strings.ToLower(desktop), ":"), "your desktop’s keyboard settings"
	chord, err := h.Chord()
	switch {
	case slices.Contains(names, "sway") && err == nil:
		return Binding{"Add to sway’s config:", "bindsym " + chord.spell("Ctrl", "Mod1", "Shift", "Mod4") + " exec " + command}
	case slices.Contains(names, "gnome"):
		where = "GNOME’s Settings › Keyboard › Custom Shortcuts"
	case slices.Contains(names, "kde"):
		where = "System Settings › Shortcuts › Add Command"
	}
	return Binding{"In " + where + ", bind " + string(h) + " to:", command}
}
