package status

import (
	"bytes"
	"slices"
)

// PasteStart begins a bracketed paste.
const PasteStart = "\x1b[200~"

const pasteEnd = "\x1b[201~"

// Keys is what a piece of input amounts to.
type Keys struct {
	Pressed     bool // not only the focus and the mouse
	Clicked     bool // a button of the mouse was let go
	Enter, Text bool
	TextLast    bool // text follows the last Enter
}

// ReadKeys sums up what the user typed.
func ReadKeys(input []byte) (k Keys) {
	for len(input) > 0 {
		key := input[:keyLength(input)]
		input = input[len(key):]
		k.Pressed = k.Pressed || string(key) != "\x1b[I" && string(key) != "\x1b[O" && !bytes.HasPrefix(key, []byte("\x1b[<"))
		k.Clicked = k.Clicked || bytes.HasPrefix(key, []byte("\x1b[<")) && key[len(key)-1] == 'm'
		switch {
		case string(key) == "\r":
			k.Enter, k.TextLast = true, false
		case string(key) == PasteStart:
			_, input, _ = bytes.Cut(input, []byte(pasteEnd))
			k.Text, k.TextLast = true, true
		case !inert(key):
			k.Text, k.TextLast = true, true
		}
	}
	return k
}

func keyLength(input []byte) int {
	switch {
	case input[0] != 0x1b || len(input) == 1 || input[1] == 0x1b:
		return 1
	case input[1] == 'O':
		return min(3, len(input))
	case input[1] != '[':
		return 2
	}
	if final := slices.IndexFunc(input[2:], func(b byte) bool { return b >= '@' }); final >= 0 {
		return final + 3
	}
	return len(input)
}

// inert reports whether a key cannot put text in an empty box. Up and Ctrl+R recall
// history, and Tab and Right accept a suggestion, so they are not among these.
func inert(key []byte) bool {
	switch string(key) {
	case "\x1b", "\x03", "\x7f", "\b", "\x15", "\x0c", "\x0f", "\x14", "\x1a", // Esc, Backspace, and Ctrl with C, U, L, O, T, Z
		"\x1b[I", "\x1b[O", "\x1b[Z", "\x1b[B", "\x1bOB", "\x1b[D", "\x1bOD", "\x1b[5~", "\x1b[6~": // focus, Shift+Tab, Down, Left, paging
		return true
	}
	return bytes.HasPrefix(key, []byte("\x1b[<")) // the mouse
}
