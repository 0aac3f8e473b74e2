package transcript

import "bytes"

const (
	maxString  = 512 // bytes, which is more than any title shows
	maxDepth   = 3   // the line, its message, and that one's usage
	maxOutline = 64 << 10
)

// outline shrinks a JSON object of any size, fed in pieces, to one that is cheap to
// decode: strings are cut short, and arrays and deeply nested objects become null.
type outline struct {
	text     []byte
	depth    int
	dropping int // the depth of the value being left out, or zero
	inString bool
	escaped  bool // the last piece ended just after a backslash
	start    int  // where in text the open string's content begins
}

func (o *outline) reset() { *o = outline{text: o.text[:0]} }

func (o *outline) write(piece []byte) {
	for len(piece) > 0 && len(o.text) < maxOutline {
		if o.inString {
			piece = o.takeString(piece)
			continue
		}
		o.takeByte(piece[0])
		piece = piece[1:]
	}
}

func (o *outline) takeByte(b byte) {
	keep := o.dropping == 0
	switch b {
	case '"':
		o.inString, o.start = true, len(o.text)+1
	case '{', '[':
		if o.depth++; keep && (b == '[' || o.depth > maxDepth) {
			o.text, o.dropping, keep = append(o.text, "null"...), o.depth, false
		}
	case '}', ']':
		if o.depth == o.dropping {
			o.dropping = 0
		}
		o.depth--
	}
	if keep {
		o.text = append(o.text, b)
	}
}

// takeString consumes piece up to the end of the open string, and returns the rest.
func (o *outline) takeString(piece []byte) (rest []byte) {
	end := o.closingQuote(piece)
	if o.dropping == 0 {
		room := maxString - (len(o.text) - o.start)
		o.text = append(o.text, piece[:min(end, room)]...)
	}
	if end == len(piece) {
		return nil
	}
	if o.inString = false; o.dropping == 0 {
		if len(o.text)-o.start == maxString {
			o.text = withoutLastEscape(o.text)
		}
		o.text = append(o.text, '"')
	}
	return piece[end+1:]
}

// closingQuote returns the length of piece if the string goes on beyond it.
func (o *outline) closingQuote(piece []byte) int {
	from := 0
	if o.escaped {
		from, o.escaped = 1, false
	}
	for {
		quote := bytes.IndexByte(piece[from:], '"')
		if quote < 0 {
			o.escaped = endsInEscape(piece[from:])
			return len(piece)
		}
		if !endsInEscape(piece[from : from+quote]) {
			return from + quote
		}
		from += quote + 1
	}
}

func endsInEscape(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}

// withoutLastEscape mends a string that may have been cut inside an escape.
func withoutLastEscape(text []byte) []byte {
	tail := len(text) - len(`\u0000`)
	if i := bytes.IndexByte(text[tail:], '\\'); i >= 0 {
		return bytes.TrimRight(text[:tail+i], `\`)
	}
	return text
}
