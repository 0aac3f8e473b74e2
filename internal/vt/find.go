package vt

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// MaxMatches is the most matches that Find returns.
const MaxMatches = 10_000

// Find returns the places where query appears in the scrollback and on the
// screen, in reading order. Case is ignored, and a match may span soft wraps.
// If there are more than MaxMatches, the newest are returned.
func (t *Terminal) Find(query string) []Range {
	needle := appendFolded(nil, query)
	if len(needle) == 0 {
		return nil
	}
	var matches []Range
	var h haystack
	e := t.Extent()
	for n := e.End - 1; n >= e.First && len(matches) < MaxMatches; {
		line := t.LineAt(Pos{Line: n})
		// Few lines match, so only those are read again to learn where.
		h.read(t, line, false)
		if bytes.Contains(h.text, needle) {
			h.read(t, line, true)
			newer := len(matches)
			matches = h.appendMatches(matches, needle)
			slices.Reverse(matches[newer:])
		}
		n = line.Start.Line - 1
	}
	matches = matches[:min(len(matches), MaxMatches)]
	slices.Reverse(matches)
	return matches
}

// haystack is one line, with all its rows, as folded text.
type haystack struct {
	text  []byte
	spots []cellSpan // the cell behind each byte of text
	first int        // the line of the first row
	cells []Cell
}

type cellSpan struct {
	row      int32
	col, end uint16
}

func (h *haystack) read(t *Terminal, line Range, withSpots bool) {
	h.text, h.spots, h.first = h.text[:0], h.spots[:0], line.Start.Line
	for n := h.first; n <= line.End.Line; n++ {
		h.cells = t.textLine(n, h.cells).Cells
		for col := range h.cells {
			c := &h.cells[col]
			h.text = appendFolded(h.text, c.shown())
			for withSpots && len(h.spots) < len(h.text) {
				h.spots = append(h.spots, cellSpan{int32(n - h.first), uint16(col), uint16(col + c.Width)})
			}
		}
	}
}

func (h *haystack) appendMatches(matches []Range, needle []byte) []Range {
	for at := 0; ; {
		i := bytes.Index(h.text[at:], needle)
		if i < 0 {
			return matches
		}
		first := h.spots[at+i]
		at += i + len(needle)
		last := h.spots[at-1]
		matches = append(matches, Range{
			Start: Pos{h.first + int(first.row), int(first.col)},
			End:   Pos{h.first + int(last.row), int(last.end)},
		})
	}
}

// appendFolded appends s without its case, and with no-break spaces as spaces.
func appendFolded(dst []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r >= 'A' && r <= 'Z':
			r += 'a' - 'A'
		case r == '\u00a0':
			r = ' '
		case r >= utf8.RuneSelf:
			r = unicode.ToLower(unicode.ToUpper(r))
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
