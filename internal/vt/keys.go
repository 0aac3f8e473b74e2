package vt

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mod is a set of modifier keys.
type Mod uint8

// The modifiers, with the values that xterm gives them.
const (
	Shift Mod = 1 << iota
	Alt
	Ctrl
)

// Key is a key that is not a character.
type Key uint8

// The keys. Those from KeyF1 to KeyF20 and from Keypad0 to Keypad9 are consecutive.
const (
	KeyUp Key = iota + 1
	KeyDown
	KeyRight
	KeyLeft
	KeyHome
	KeyEnd
	KeyBegin
	KeyInsert
	KeyDelete
	KeyPageUp
	KeyPageDown
	KeyMenu
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeyF13
	KeyF14
	KeyF15
	KeyF16
	KeyF17
	KeyF18
	KeyF19
	KeyF20
	KeyEnter
	KeyTab
	KeyBackspace
	KeyEscape
	KeypadEnter
	KeypadMultiply
	KeypadAdd
	KeypadComma
	KeypadSubtract
	KeypadDecimal
	KeypadDivide
	Keypad0
	Keypad1
	Keypad2
	Keypad3
	Keypad4
	Keypad5
	Keypad6
	Keypad7
	Keypad8
	Keypad9
)

// Key returns what pressing k sends. Shift+Enter sends ESC CR, which Claude
// Code takes for a new line.
func (m Modes) Key(k Key, mods Mod) []byte {
	switch {
	case k >= KeyUp && k <= KeyBegin:
		return letterKey("ABCDHFE"[k-KeyUp], mods, m.AppCursor)
	case k >= KeyInsert && k <= KeyMenu:
		return tildeKey([...]int{2, 3, 5, 6, 29}[k-KeyInsert], mods)
	case k >= KeyF1 && k <= KeyF4:
		return letterKey('P'+byte(k-KeyF1), mods, true)
	case k >= KeyF5 && k <= KeyF20:
		return tildeKey([...]int{15, 17, 18, 19, 20, 21, 23, 24, 25, 26, 28, 29, 31, 32, 33, 34}[k-KeyF5], mods)
	case k >= KeypadEnter && k <= Keypad9:
		return m.keypadKey(k, mods)
	}
	return m.controlKey(k, mods)
}

func letterKey(final byte, mods Mod, ss3 bool) []byte {
	if mods != 0 {
		return fmt.Appendf(nil, "\x1b[1;%d%c", mods+1, final)
	}
	return []byte{esc, pick[byte](ss3, 'O', '['), final}
}

func tildeKey(code int, mods Mod) []byte {
	if mods != 0 {
		return fmt.Appendf(nil, "\x1b[%d;%d~", code, mods+1)
	}
	return fmt.Appendf(nil, "\x1b[%d~", code)
}

// keypadKey keeps Shift and Alt with Enter for a new line, where xterm would submit a prompt.
func (m Modes) keypadKey(k Key, mods Mod) []byte {
	char := "\r*+,-./0123456789"[k-KeypadEnter]
	switch {
	case k == KeypadEnter && (!m.AppKeypad || mods&(Shift|Alt) != 0):
		return m.controlKey(KeyEnter, mods)
	case !m.AppKeypad:
		return []byte{char}
	case mods != 0:
		return fmt.Appendf(nil, "\x1bO%d%c", mods+1, char+'@')
	}
	return []byte{esc, 'O', char + '@'}
}

// controlKey encodes the keys that send a control character.
func (m Modes) controlKey(k Key, mods Mod) []byte {
	var char rune
	switch {
	case k == KeyTab && mods&^Alt == Shift:
		return withAlt(mods, "\x1b[Z")
	case k == KeyBackspace:
		return withAlt(mods, pick(m.sendsBS != (mods&Ctrl != 0), "\b", "\x7f"))
	case k == KeyTab:
		char = '\t'
	case k == KeyEscape:
		char = esc
	case k == KeyEnter:
		char = '\r'
	default:
		return nil
	}
	switch {
	case m.otherKeys == 2 && mods != 0:
		return otherKey(char, mods)
	case k == KeyEnter && mods&Shift != 0:
		return []byte("\x1b\r")
	case k == KeyEnter && m.newline:
		return withAlt(mods, "\r\n")
	}
	return withAlt(mods, string(char))
}

// Rune returns what typing r sends. Shift should already be applied to r. With
// Ctrl, a letter of either case sends its control character.
func (m Modes) Rune(r rune, mods Mod) []byte {
	if !utf8.ValidRune(r) {
		return nil
	}
	if mods&(Ctrl|Shift) == Ctrl {
		r = unicode.ToLower(r)
	}
	control, ok := controlFor(r)
	switch {
	case m.otherKeys == 2 && mods&^Shift != 0, m.otherKeys == 1 && mods&Ctrl != 0 && !ok:
		return otherKey(r, mods)
	case mods&Ctrl != 0 && ok:
		r = control
	}
	return withAlt(mods, string(r))
}

func controlFor(r rune) (rune, bool) {
	switch {
	case r >= '@' && r <= '~', r == ' ':
		return r & 0x1f, true
	case r == '2':
		return 0, true
	case r >= '3' && r <= '7':
		return r - '3' + esc, true
	case r == '/', r == '-':
		return 0x1f, true
	case r == '8', r == '?':
		return del, true
	}
	return 0, false
}

// otherKey is xterm's modifyOtherKeys encoding.
func otherKey(r rune, mods Mod) []byte { return fmt.Appendf(nil, "\x1b[27;%d;%d~", mods+1, r) }

func withAlt(mods Mod, s string) []byte { return []byte(pick(mods&Alt != 0, "\x1b", "") + s) }

// Focus returns what gaining or losing the focus sends.
func (m Modes) Focus(gained bool) []byte {
	if !m.FocusEvents {
		return nil
	}
	return []byte(pick(gained, "\x1b[I", "\x1b[O"))
}

// Paste returns what pasting text sends. Each newline becomes a carriage
// return, as if typed. Other controls but Tab are dropped, so the text can
// neither end its own bracket nor send a signal.
func Paste(text string, m Modes) []byte {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return '\r'
		case r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\r"))
	if m.BracketedPaste {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	return []byte(text)
}
