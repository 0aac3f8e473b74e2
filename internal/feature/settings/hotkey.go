package settings

import (
	"fmt"
	"strconv"
	"strings"
)

// Hotkey is a shortcut that works in every program, written as "Ctrl+Alt+P". Empty turns it off.
type Hotkey string

// Chord is a Hotkey taken apart.
type Chord struct {
	// Super is the Windows key, and Cmd on macOS.
	Ctrl, Alt, Shift, Super bool
	// Character is an upper-case letter, a digit or a space. If it is zero, Function is the number of an F key.
	Character rune
	Function  int
}

// The default needs three modifiers: editors use the chords of Ctrl, Alt and Shift,
// and desktops use Super with one other.
func defaultHotkey() Hotkey     { return "Ctrl+Alt+Super+P" }
func defaultCardHotkey() Hotkey { return "Ctrl+Alt+Super+I" }

func (h Hotkey) check() error {
	if h == "" {
		return nil
	}
	_, err := h.Chord()
	return err
}

// Chord parses a hotkey that is not empty.
func (h Hotkey) Chord() (Chord, error) {
	var c Chord
	names := strings.Split(strings.ToUpper(strings.ReplaceAll(string(h), " ", "")), "+")
	for _, name := range names[:len(names)-1] {
		switch name {
		case "CTRL":
			c.Ctrl = true
		case "ALT", "OPTION":
			c.Alt = true
		case "SHIFT":
			c.Shift = true
		case "SUPER", "CMD", "WIN":
			c.Super = true
		default:
			return Chord{}, fmt.Errorf("hotkey is %q; the modifiers are Ctrl, Alt, Shift and Super", h)
		}
	}
	c.Character, c.Function = parseKey(names[len(names)-1])
	switch {
	case c.Character == 0 && c.Function == 0:
		return Chord{}, fmt.Errorf("hotkey is %q; it must end in a letter, a digit, Space or F1 to F12", h)
	case c.Character != 0 && !c.Ctrl && !c.Alt && !c.Super:
		return Chord{}, fmt.Errorf("hotkey is %q; without Ctrl, Alt or Super it would take that key from your typing", h)
	}
	return c, nil
}

func parseKey(name string) (character rune, function int) {
	if name == "SPACE" {
		return ' ', 0
	}
	if len(name) == 1 && ('A' <= name[0] && name[0] <= 'Z' || '0' <= name[0] && name[0] <= '9') {
		return rune(name[0]), 0
	}
	digits, isFunction := strings.CutPrefix(name, "F")
	if n, err := strconv.Atoi(digits); isFunction && err == nil && 1 <= n && n <= 12 {
		return 0, n
	}
	return 0, 0
}
