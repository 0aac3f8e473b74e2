// Package jsonclip shrinks a JSON object of any size, fed in pieces, to one that is still valid and cheap to decode.
package jsonclip

import (
	"bytes"
	"errors"
	"slices"
)

// Limits say what is left out. Sizes are in bytes.
type Limits struct {
	// String is the size at which a string is cut, and Total the size at which Write gives up.
	String, Total int
	// Member, if set, is the size at which the rest of a top-level member's lists and objects is dropped.
	Member int
	// Depth, if set, is how deep values may nest. Deeper ones become null, and with NoLists so does every list.
	Depth   int
	NoLists bool
}

// ErrTooLarge says that what the Limits keep is over their Total.
var ErrTooLarge = errors.New("the JSON has too many large fields")

// Clipper keeps a clipped copy of what is written to it.
type Clipper struct {
	Limits
	kept   []byte
	member int   // where in kept the current top-level member begins
	lost   []int // the same for each member that has lost something

	depth    int
	dropping int  // the depth of the value that is being left out, or zero
	nulled   bool // all of that value is, and not only its rest

	inString bool
	start    int  // where in kept the open string's content begins
	cut      bool // the open string is too long
	escaped  bool // the last piece ended just after a backslash
}

// Bytes returns the copy, which is valid until Reset.
func (c *Clipper) Bytes() []byte { return c.kept }

// Reset makes c ready for another object.
func (c *Clipper) Reset() { *c = Clipper{Limits: c.Limits, kept: c.kept[:0]} }

// Lost reports whether anything was left out of a top-level member.
func (c *Clipper) Lost(member string) bool {
	return slices.ContainsFunc(c.lost, func(at int) bool {
		return bytes.HasPrefix(bytes.TrimLeft(c.kept[at:], "{, \t\r\n"), []byte(`"`+member+`"`))
	})
}

func (c *Clipper) Write(piece []byte) (int, error) {
	for rest := piece; len(rest) > 0; {
		switch {
		case len(c.kept) > c.Total:
			return len(piece) - len(rest), ErrTooLarge
		case c.inString:
			rest = c.takeString(rest)
		default:
			c.takeByte(rest[0])
			rest = rest[1:]
		}
	}
	return len(piece), nil
}

func (c *Clipper) takeByte(b byte) {
	keep := c.dropping == 0
	switch b {
	case '"':
		c.inString, c.start, c.cut = true, len(c.kept)+1, false
	case '{', '[':
		c.depth++
		if keep && (b == '[' && c.NoLists || c.Depth > 0 && c.depth > c.Depth) {
			c.kept = append(c.kept, "null"...)
			c.dropping, c.nulled, keep = c.depth, true, false
			c.noteLoss()
		}
	case '}', ']':
		if c.depth == c.dropping {
			c.dropping, keep = 0, !c.nulled
		}
		c.depth--
	case ',':
		if c.depth == 1 {
			c.member = len(c.kept)
		} else if keep && c.Member > 0 && len(c.kept)-c.member > c.Member {
			c.dropping, c.nulled, keep = c.depth, false, false
			c.noteLoss()
		}
	}
	if keep {
		c.kept = append(c.kept, b)
	}
}

func (c *Clipper) noteLoss() {
	if len(c.lost) == 0 || c.lost[len(c.lost)-1] != c.member {
		c.lost = append(c.lost, c.member)
	}
}

// takeString consumes piece up to the end of the open string, and returns the rest.
func (c *Clipper) takeString(piece []byte) (rest []byte) {
	end := c.closingQuote(piece)
	if c.dropping == 0 {
		room := c.String - (len(c.kept) - c.start)
		c.kept, c.cut = append(c.kept, piece[:min(end, room)]...), c.cut || end > room
	}
	if end == len(piece) {
		return nil
	}
	c.inString = false
	if c.cut {
		c.kept = withoutLastEscape(c.kept)
		c.noteLoss()
	}
	if c.dropping == 0 {
		c.kept = append(c.kept, '"')
	}
	return piece[end+1:]
}

// closingQuote returns the length of piece if the string goes on beyond it.
func (c *Clipper) closingQuote(piece []byte) int {
	from := 0
	if c.escaped {
		from, c.escaped = 1, false
	}
	for {
		quote := bytes.IndexByte(piece[from:], '"')
		if quote < 0 {
			c.escaped = endsInEscape(piece[from:])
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
