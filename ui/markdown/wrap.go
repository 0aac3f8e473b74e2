package markdown

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// maxLetters ends a line of accents, which take no room but are slow to shape.
const maxLetters = 1000

// line is as much of a paragraph as fits across the page or a cell.
type line struct {
	x, y, width, height float32
	spans               []span
	// start is where it is in the plain text of its Item, or negative if it is not there.
	start int
}

func (s style) face() fyne.TextStyle {
	return fyne.TextStyle{Bold: s.bold && !s.mono, Italic: s.italic && !s.mono, Monospace: s.mono}
}

func (s style) lineHeight() float32 { return float32(math.Ceil(float64(s.size()) * 1.5)) }

// ruler remembers the widths of letters. Their sum is never less than the width of the shaped text.
type ruler map[letter]float32

type letter struct {
	r                  rune
	larger             uint8
	bold, italic, mono bool
}

func (widths ruler) advance(r rune, s style) float32 {
	if r >= '\u2E80' && unicode.In(r, unicode.Han, unicode.Hangul) {
		r = '中' // tens of thousands of letters, all as wide
	}
	key := letter{r, s.larger, s.bold, s.italic, s.mono}
	width, known := widths[key]
	if !known {
		width = fyne.MeasureText(string(r), s.size(), s.face()).Width
		widths[key] = width
	}
	return width
}

// place is a position in a paragraph.
type place struct{ span, offset int }

// next returns the line that starts at a place, and where the one after it starts.
// It breaks after a space if there is one, and else anywhere.
func (widths ruler) next(spans []span, from place, room float32) (line, place) {
	var width, widthAtSpace float32
	afterSpace, letters := from, 0
	for at := from; at.span < len(spans); at = (place{at.span + 1, 0}) {
		s := spans[at.span]
		for at.offset < len(s.text) {
			r, size := utf8.DecodeRuneInString(s.text[at.offset:])
			after := place{at.span, at.offset + size}
			if r == '\n' {
				return cut(spans, from, at, width), after
			}
			advance := widths.advance(r, s.style)
			letters++
			switch fits := (width+advance <= room || width == 0) && letters <= maxLetters; {
			case !fits && r == ' ':
				return cut(spans, from, at, width), after
			case !fits && widthAtSpace > room/3:
				return cut(spans, from, afterSpace, widthAtSpace), afterSpace
			case !fits:
				return cut(spans, from, at, width), at
			case r == ' ':
				afterSpace, widthAtSpace = after, width
			}
			width, at = width+advance, after
		}
	}
	end := place{len(spans), 0}
	return cut(spans, from, end, width), end
}

func cut(spans []span, from, to place, width float32) line {
	l := line{width: width, height: style{mono: true}.lineHeight()}
	for i := from.span; i <= to.span && i < len(spans); i++ {
		s := spans[i]
		if i == to.span {
			s.text = s.text[:to.offset]
		}
		if i == from.span {
			s.text = s.text[from.offset:]
		}
		if s.text == "" {
			continue
		}
		l.height = max(l.height, s.lineHeight())
		if last := len(l.spans) - 1; last >= 0 && l.spans[last].style == s.style {
			l.spans[last].text += s.text
		} else {
			l.spans = append(l.spans, s)
		}
	}
	return l
}

// natural is the width of a table's cell on one line, and that of its longest word.
func (widths ruler) natural(spans []span) (whole, word float32) {
	for _, s := range spans {
		for part := range strings.SplitAfterSeq(s.text, " ") {
			var width float32
			for _, r := range part {
				width += widths.advance(r, s.style)
			}
			whole, word = whole+width, max(word, width)
		}
	}
	return whole + 1, word + 1
}
