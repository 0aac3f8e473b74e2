package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/ui/glyph"
)

// Command is something to do from a menu, from the palette or by a shortcut.
type Command struct {
	Label string
	Run   func()
	// Chords run it. The first is the one that is shown.
	Chords []*desktop.CustomShortcut
	// Disabled keeps it out of lists, and makes its chords do nothing.
	Disabled bool
	// BeginsGroup puts a rule above it in a menu.
	BeginsGroup bool

	// Detail follows the label in the palette, and Shape in Ink stands before it.
	Detail string
	Shape  glyph.Shape
	Ink    Token
}

// On returns the Chords of a command that has Perch's shortcut on a key.
func On(key fyne.KeyName) []*desktop.CustomShortcut { return []*desktop.CustomShortcut{Chord(key)} }

// CloseWindowKey is the key of Closing.
const CloseWindowKey = fyne.KeyW

// Closing is the command that closes a window.
func Closing(w fyne.Window) Command {
	return Command{Label: "Close window", Chords: On(CloseWindowKey), Run: w.Close}
}

// Keys writes the command's shortcut, if it has one.
func (c Command) Keys() string {
	switch {
	case len(c.Chords) == 0:
		return ""
	case c.Chords[0].Modifier == fyne.KeyModifierControl:
		return "Ctrl+" + string(c.Chords[0].KeyName)
	}
	return ChordLabel(c.Chords[0].KeyName)
}

// Commands is a table of commands.
type Commands []Command

// Press runs the first command that has a chord, and reports whether any has it. Even
// a disabled one keeps its chord from a terminal: Ctrl+Shift+C must never interrupt.
func (table Commands) Press(chord *desktop.CustomShortcut) bool {
	for _, c := range table {
		if slices.ContainsFunc(c.Chords, func(own *desktop.CustomShortcut) bool { return *own == *chord }) {
			if !c.Disabled {
				c.Run()
			}
			return true
		}
	}
	return false
}

// PressShortcut is Press for what a widget's TypedShortcut is given.
func (table Commands) PressShortcut(s fyne.Shortcut) {
	if named, ok := s.(fyne.KeyboardShortcut); ok {
		table.Press(&desktop.CustomShortcut{KeyName: named.Key(), Modifier: named.Mod()})
	}
}

// PressInField is Press for a Field's OnChord. It leaves out pasting, which would put into a terminal what was meant for the field.
func (table Commands) PressInField(key fyne.KeyName) {
	if key != fyne.KeyV {
		table.Press(Chord(key))
	}
}

// WithKeys returns the commands that have Perch's shortcut on one of the keys, in the order of the keys.
func (table Commands) WithKeys(keys ...fyne.KeyName) (found Commands) {
	for _, key := range keys {
		if i := slices.IndexFunc(table, func(c Command) bool { return c.Keys() == ChordLabel(key) }); i >= 0 {
			found = append(found, table[i])
		}
	}
	return found
}

// Without returns the commands that none of the others replaces, by having its shortcut or, with no shortcut, its label.
func (table Commands) Without(others Commands) Commands {
	return slices.DeleteFunc(slices.Clone(table), func(c Command) bool {
		return slices.ContainsFunc(others, func(other Command) bool {
			return other.Keys() == c.Keys() && (c.Keys() != "" || other.Label == c.Label)
		})
	})
}

// Enabled returns the commands that are enabled, in their groups.
func (table Commands) Enabled() (enabled Commands) {
	begins := false
	for _, c := range table {
		begins = begins || c.BeginsGroup
		if !c.Disabled {
			c.BeginsGroup, begins = begins, false
			enabled = append(enabled, c)
		}
	}
	return enabled
}
