package vt

import (
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// maxCluster bounds a cell's text, in bytes. The longest emoji takes 35.
const maxCluster = 64

// class is what printing needs to know about a rune.
type class uint8

const (
	unclassified class = iota
	// Plain runes never join one another. Their values are their widths.
	plainNarrow
	plainWide
	// Whether a joining rune is part of a cluster depends on its neighbours.
	joiningNarrow
	joiningWide
	zeroWidth
	unprintable
)

func (c class) plain() bool { return c == plainNarrow || c == plainWide }

func (c class) glyph(r rune) glyph {
	if c == plainWide || c == joiningWide {
		return glyph(r) | wideGlyph
	}
	return glyph(r)
}

func classify(r rune) class {
	width := class(displaywidth.Rune(r))
	var buf [2 * utf8.UTFMax]byte
	switch twice := utf8.AppendRune(utf8.AppendRune(buf[:0], r), r); {
	case r < ' ' || r >= del && r < 0xa0:
		return unprintable
	case width == 0:
		return zeroWidth
	case oneCluster(twice): // true of every kind of rune that can join a plain one
		return joiningNarrow + width - 1
	}
	return width
}

func oneCluster(text []byte) bool { return len(firstCluster(text)) == len(text) }

func firstCluster(text []byte) []byte {
	n, _, _ := graphemes.SplitFunc(text, true) // it never fails
	return text[:n]
}

// classCache remembers the classes of the runes met so far, in pages of 256,
// for the planes that hold nearly all text.
type classCache [512]*[256]class

// cached is small enough to inline. It may return unclassified.
func (cc *classCache) cached(r rune) class {
	if i := uint(r) >> 8; i < uint(len(cc)) && cc[i] != nil {
		return cc[i][byte(r)]
	}
	return unclassified
}

func (cc *classCache) of(r rune) class {
	c := cc.cached(r)
	if c != unclassified {
		return c
	}
	c = classify(r)
	if i := int(r >> 8); i < len(cc) {
		if cc[i] == nil {
			cc[i] = new([256]class)
		}
		cc[i][byte(r)] = c
	}
	return c
}

// appendText appends the text of g, which is neither empty nor a tail.
func (tb *tables) appendText(dst []byte, g glyph) []byte {
	if g&clusterGlyph != 0 {
		return append(dst, tb.clusters.value(uint32(g&glyphValue))...)
	}
	return utf8.AppendRune(dst, rune(g&glyphValue))
}

// cluster returns the glyph for text of more than one rune.
func (tb *tables) cluster(text []byte, wide bool) glyph {
	id, ok := tb.clusters.ids[string(text)] // a look-up does not allocate
	if !ok {
		id = tb.clusters.id(string(text))
	}
	if wide {
		return glyph(id) | clusterGlyph | wideGlyph
	}
	return glyph(id) | clusterGlyph
}
