package hookserver

import (
	"bytes"
	"errors"
)

// Payloads hold whole files and images, of which Perch needs little.
const (
	maxString  = 128 << 10
	maxMember  = 4 * maxString // one top-level value, however it nests
	maxPayload = 4 * maxMember // what is left after clipping
)

var errTooLarge = errors.New("hook payload has too many large fields")

// clipper copies streamed JSON, cutting long strings and long nested lists short
// so that the copy is small and still valid.
type clipper struct {
	kept         []byte
	clippedInput bool

	depth    int
	member   int // where in kept the current top-level member began
	dropping int // the depth of the list whose rest is being dropped, or zero

	inString bool
	length   int // of the current string, as far as it was kept
	escape   int // bytes left in the current escape sequence
	cut      bool
}

func (c *clipper) Write(p []byte) (int, error) {
	for _, b := range p {
		if c.keeps(b) {
			c.kept = append(c.kept, b)
		}
	}
	if len(c.kept) > maxPayload {
		return 0, errTooLarge
	}
	return len(p), nil
}

func (c *clipper) keeps(b byte) bool {
	if c.inString {
		return c.keepsInString(b) && c.dropping == 0
	}
	switch b {
	case '"':
		c.inString, c.length, c.cut = true, 0, false
	case '{', '[':
		c.depth++
	case '}', ']':
		if c.depth == c.dropping {
			c.dropping = 0
		}
		c.depth--
	case ',':
		if c.depth == 1 {
			c.member = len(c.kept)
		} else if c.dropping == 0 && len(c.kept)-c.member > maxMember {
			c.dropping = c.depth
			c.noteLoss()
		}
	}
	return c.dropping == 0
}

func (c *clipper) keepsInString(b byte) bool {
	const afterBackslash = -1
	switch {
	case c.escape == afterBackslash && b == 'u':
		c.escape = 4
	case c.escape == afterBackslash:
		c.escape = 0
	case c.escape > 0:
		c.escape--
	case b == '"':
		c.inString = false
		return true
	default:
		if b == '\\' {
			c.escape = afterBackslash
		}
		if !c.cut && c.length >= maxString {
			c.cut = true
			c.noteLoss()
		}
	}
	c.length++
	return !c.cut
}

func (c *clipper) noteLoss() {
	if bytes.HasPrefix(bytes.TrimLeft(c.kept[c.member:], "{, \t\r\n"), []byte(`"tool_input"`)) {
		c.clippedInput = true
	}
}
