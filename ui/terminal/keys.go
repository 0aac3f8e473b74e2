package terminal

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/vt"
	"perch/ui/native"
)

// keyboard remembers what Fyne's events leave out.
type keyboard struct {
	last     fyne.KeyName // the key last pressed
	rightAlt bool
	sent     bool // the key has been sent, and its character is still to be reported
}

// AcceptsTab keeps Tab from moving the focus.
func (*grid) AcceptsTab() bool { return true }

func (g *grid) KeyDown(e *fyne.KeyEvent) {
	g.keyboard.last = e.Name
	g.keyboard.rightAlt = g.keyboard.rightAlt || e.Name == desktop.KeyAltRight
}

func (g *grid) KeyUp(e *fyne.KeyEvent) {
	g.keyboard.rightAlt = g.keyboard.rightAlt && e.Name != desktop.KeyAltRight
}

// TypedRune is the only source of text, so dead keys and input methods send only what they commit.
func (g *grid) TypedRune(r rune) {
	if !g.keyboard.sent {
		g.enter(g.mirror.modes().Rune(r, 0))
	}
	g.keyboard.sent = false
}

// TypedKey gets keys with no modifier but Shift. Those that print arrive again in TypedRune.
func (g *grid) TypedKey(e *fyne.KeyEvent) {
	g.keyboard.sent = g.keypadKey() != 0
	if g.keyboard.sent || namedKey(e.Name) != 0 {
		g.press(&desktop.CustomShortcut{KeyName: e.Name, Modifier: g.host.modifiers() & fyne.KeyModifierShift})
	}
}

// TypedShortcut gets all other chords. Fyne names some for what they do in an editor, and so hides their keys.
func (g *grid) TypedShortcut(s fyne.Shortcut) {
	named, ok := s.(fyne.KeyboardShortcut)
	if !ok {
		return
	}
	chord := &desktop.CustomShortcut{KeyName: named.Key(), Modifier: named.Mod()}
	if _, custom := s.(*desktop.CustomShortcut); !custom && (g.keyboard.last == fyne.KeyInsert || g.keyboard.last == fyne.KeyDelete) {
		chord = &desktop.CustomShortcut{KeyName: g.keyboard.last, Modifier: g.host.modifiers()}
	}
	g.keyboard.sent = false // a dead key has no character to report
	g.press(chord)
}

func (g *grid) press(chord *desktop.CustomShortcut) {
	modes := g.mirror.modes()
	if g.owner.shortcut(chord) || !modes.AltScreen && g.scrollKey(*chord) {
		return
	}
	if chord.Modifier&fyne.KeyModifierSuper != 0 {
		if r := lineKey(*chord); r != 0 && g.host.goos == "darwin" {
			g.enter(modes.Rune(r, vt.Ctrl))
		}
		return
	}
	mods := modsOf(chord.Modifier)
	modes.AppKeypad = modes.AppKeypad && !g.host.lastKey().NumLock
	if key := cmp.Or(namedKey(chord.KeyName), g.keypadKey()); key != 0 {
		g.enter(modes.Key(key, mods))
	} else if r := cmp.Or(g.host.lastKey().Character, usCharacter(chord.KeyName, mods)); r != 0 && !g.makesText(mods) {
		g.enter(modes.Rune(r, mods))
		g.keyboard.sent = g.isOption(mods)
	}
}

// lineKey returns the letter that, with Ctrl, does in a line editor what a Cmd chord does in a Mac's text fields.
func lineKey(chord desktop.CustomShortcut) rune {
	if chord.Modifier != fyne.KeyModifierSuper {
		return 0
	}
	return map[fyne.KeyName]rune{fyne.KeyLeft: 'a', fyne.KeyRight: 'e', fyne.KeyBackspace: 'u', fyne.KeyDelete: 'k'}[chord.KeyName]
}

// keypadKey returns zero unless the last key is a digit or a sign on the keypad.
func (g *grid) keypadKey() vt.Key {
	key := g.host.lastKey()
	if i := strings.IndexRune("*+,-./0123456789", key.Character); key.Keypad && i >= 0 {
		return vt.KeypadMultiply + vt.Key(i)
	}
	return 0
}

// makesText reports whether the system turns a chord into a character of its own:
// macOS does so with Option, and Windows reports AltGr as Ctrl and Alt.
func (g *grid) makesText(mods vt.Mod) bool {
	return g.isOption(mods) && !g.host.Settings.Current().Get().Terminal.OptionAsMeta ||
		g.host.goos == "windows" && mods&^vt.Shift == vt.Ctrl|vt.Alt && g.keyboard.rightAlt
}

func (g *grid) isOption(mods vt.Mod) bool { return g.host.goos == "darwin" && mods&^vt.Shift == vt.Alt }

func (g *grid) scrollKey(chord desktop.CustomShortcut) bool {
	const ctrlShift = fyne.KeyModifierControl | fyne.KeyModifierShift
	page, all := max(g.view.rows-1, 1), g.view.last-g.view.first
	switch chord {
	case desktop.CustomShortcut{KeyName: fyne.KeyPageUp, Modifier: fyne.KeyModifierShift}:
		g.scrollBy(-page)
	case desktop.CustomShortcut{KeyName: fyne.KeyPageDown, Modifier: fyne.KeyModifierShift}:
		g.scrollBy(page)
	case desktop.CustomShortcut{KeyName: fyne.KeyHome, Modifier: ctrlShift}:
		g.scrollBy(-all)
	case desktop.CustomShortcut{KeyName: fyne.KeyEnd, Modifier: ctrlShift}:
		g.scrollBy(all)
	default:
		return false
	}
	return true
}

func modsOf(m fyne.KeyModifier) (mods vt.Mod) {
	if m&fyne.KeyModifierShift != 0 {
		mods |= vt.Shift
	}
	if m&fyne.KeyModifierAlt != 0 {
		mods |= vt.Alt
	}
	if m&fyne.KeyModifierControl != 0 {
		mods |= vt.Ctrl
	}
	return mods
}

// usCharacter returns the character on a key of the US layout, or zero. It is for where the keymap gives none.
func usCharacter(name fyne.KeyName, mods vt.Mod) rune {
	const plain, shifted = "`1234567890-=[]\\;',./", `~!@#$%^&*()_+{}|:"<>?`
	switch {
	case name == fyne.KeySpace:
		return ' '
	case len(name) != 1:
		return 0
	case mods&vt.Shift == 0:
		return unicode.ToLower(rune(name[0]))
	}
	if i := strings.IndexByte(plain, name[0]); i >= 0 {
		return rune(shifted[i])
	}
	return rune(name[0])
}

// namedKey returns zero for keys that print and for modifiers.
func namedKey(name fyne.KeyName) vt.Key {
	names := [...]fyne.KeyName{
		vt.KeyUp: fyne.KeyUp, vt.KeyDown: fyne.KeyDown, vt.KeyRight: fyne.KeyRight, vt.KeyLeft: fyne.KeyLeft,
		vt.KeyHome: fyne.KeyHome, vt.KeyEnd: fyne.KeyEnd, vt.KeyPageUp: fyne.KeyPageUp, vt.KeyPageDown: fyne.KeyPageDown,
		vt.KeyInsert: fyne.KeyInsert, vt.KeyDelete: fyne.KeyDelete, vt.KeyBackspace: fyne.KeyBackspace,
		vt.KeyEnter: fyne.KeyReturn, vt.KeypadEnter: fyne.KeyEnter, vt.KeyTab: fyne.KeyTab, vt.KeyEscape: fyne.KeyEscape,
		vt.KeyF1: fyne.KeyF1, vt.KeyF2: fyne.KeyF2, vt.KeyF3: fyne.KeyF3, vt.KeyF4: fyne.KeyF4,
		vt.KeyF5: fyne.KeyF5, vt.KeyF6: fyne.KeyF6, vt.KeyF7: fyne.KeyF7, vt.KeyF8: fyne.KeyF8,
		vt.KeyF9: fyne.KeyF9, vt.KeyF10: fyne.KeyF10, vt.KeyF11: fyne.KeyF11, vt.KeyF12: fyne.KeyF12,
		vt.KeyF13: "F13", "F14", "F15", "F16", "F17", "F18", "F19", "F20",
		vt.KeyBegin: native.KeyBegin, vt.KeyMenu: desktop.KeyMenu,
	}
	return vt.Key(max(slices.Index(names[:], name), 0))
}
