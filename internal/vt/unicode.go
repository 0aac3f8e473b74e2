package vt

import (
	"strings"
	"unicode"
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
	// A joining rune is half of a flag or a skin tone. It is wide unless it joins an emoji.
	joining
	zeroWidth
	unprintable
)

func (c class) plain() bool { return c == plainNarrow || c == plainWide }

func (c class) glyph(r rune) glyph {
	if c == plainWide || c == joining {
		return glyph(r) | wideGlyph
	}
	return glyph(r)
}

// classify follows wcwidth, as shells and Claude Code do: a vowel sign that takes room has a
// cell of its own, though it is part of its consonant's grapheme cluster.
func classify(r rune) class {
	switch width := displaywidth.Rune(r); {
	case r < ' ' || r >= del && r < 0xa0:
		return unprintable
	case isFlagHalf(r) || isSkinTone(r):
		return joining
	case width == 0 && unicode.Is(unicode.Mc, r):
		return plainNarrow
	case width == 0 || endsHangulSyllable(r):
		return zeroWidth
	default:
		return class(width)
	}
}

func isFlagHalf(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }
func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

func endsHangulSyllable(r rune) bool { return r >= 0x1160 && r <= 0x11ff || r >= 0xd7b0 && r <= 0xd7ff }

// isSymbol reports whether r is in a block that has emoji.
func isSymbol(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x203c && r <= 0x2bff || r == '©' || r == '®'
}

// oneEmoji reports whether text, whose last rune is r, is a single emoji.
func oneEmoji(text []byte, r rune) bool {
	if !isSymbol(r) {
		return false
	}
	first, _ := utf8.DecodeRune(text)
	n, _, _ := graphemes.SplitFunc(text, true) // it never fails
	return isSymbol(first) && n == len(text)
}

// widens reports whether r makes an emoji of the narrow character that text starts with.
func widens(text []byte, r rune) bool {
	const emojiPresentation, keycap = 0xfe0f, 0x20e3
	first, _ := utf8.DecodeRune(text)
	if r == keycap {
		return strings.ContainsRune("0123456789#*", first)
	}
	return isSymbol(first) && (r == emojiPresentation || isSymbol(r) && !unicode.IsMark(r))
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
