package claude

import (
	"bufio"
	"io"
	"strings"
	"unicode"
)

// key is a piece of text, or one of the keys below.
type key string

const (
	enter     key = "\r"
	lineBreak key = "\n"
	escape    key = "\x1b"
	backspace key = "\x7f"
	interrupt key = "\x03"
	endOfFile key = "\x04"
	clearLine key = "\x15"
	up        key = "\x1b[A"
	down      key = "\x1b[B"

	pasteStart key = "\x1b[200~"
	pasteEnd   key = "\x1b[201~"
)

func (k key) printable() bool { return !strings.ContainsFunc(string(k), unicode.IsControl) }

// readKeys closes the channel when the terminal has gone.
func readKeys(terminal io.Reader, keys chan<- key) {
	defer close(keys)
	in, pasting := bufio.NewReader(terminal), false
	for {
		r, _, err := in.ReadRune()
		if err != nil {
			return
		}
		k := key(r)
		for k[:1] == escape && in.Buffered() > 0 && (len(k) < 3 || k[len(k)-1] < '@') {
			b, _ := in.ReadByte() // it is buffered
			k += key(rune(b))
		}
		switch {
		case k == pasteStart || k == pasteEnd:
			pasting = k == pasteStart
		case pasting && k == enter:
			keys <- lineBreak
		case pasting && !k.printable():
			keys <- " "
		default:
			keys <- k
		}
	}
}
