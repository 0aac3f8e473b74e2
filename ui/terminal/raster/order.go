package raster

import (
	"slices"

	"github.com/go-text/typesetting/unicodedata"
	"golang.org/x/text/unicode/bidi"
)

// Reorder turns round each phrase of a right-to-left script within the cells that it has, so the rest
// of the row stays put. It returns the column that each cell came from, or nil if there is no such phrase.
func Reorder(cells []Cell) (from []int) {
	for start := 0; start < len(cells); start++ {
		if !rightToLeft(cells[start].Rune) {
			continue
		}
		for x := len(from); x < len(cells); x++ {
			from = append(from, x)
		}
		end := start + phraseLength(cells[start:])
		reversePhrase(cells[start:end], from[start:end])
		start = end - 1
	}
	return from
}

func direction(r rune) bidi.Class {
	p, _ := bidi.LookupRune(r)
	return p.Class()
}

func rightToLeft(r rune) bool {
	const hebrew = 0x0590 // the first such block
	return r >= hebrew && (direction(r) == bidi.R || direction(r) == bidi.AL)
}

func isDigit(r rune) bool { return direction(r) == bidi.EN || direction(r) == bidi.AN }

// phraseLength measures the phrase at the start of cells. It runs to the last right-to-left letter, digit or
// matched bracket before a left-to-right letter. Two blanks or a drawn line end it too, as they part columns.
func phraseLength(cells []Cell) (n int) {
	blanks, open := 0, 0
	for i := 0; i < len(cells) && blanks < 2; i++ {
		r := cells[i].Rune
		switch p, _ := bidi.LookupRune(r); {
		case r <= ' ':
			blanks++
			continue
		case p.Class() == bidi.L, r == '|', r >= '─' && r <= '▟':
			return n
		case rightToLeft(r), isDigit(r):
			n = i + 1
		case p.IsOpeningBracket():
			open++
		case p.IsBracket() && open > 0:
			n, open = i+1, open-1
		case direction(r) == bidi.ET && isDigit(cells[i-1].Rune): // as in 5%
			n = i + 1
		}
		blanks = 0
		if cells[i].Wide && i+1 < len(cells) {
			i++
			if n == i {
				n++
			}
		}
	}
	return n
}

// reversePhrase leaves numbers and the halves of wide characters in their order, and mirrors brackets.
func reversePhrase(cells []Cell, from []int) {
	for i := 0; i < len(cells); {
		end := i + max(numberLength(cells[i:]), 1)
		if cells[i].Wide {
			end = min(i+2, len(cells))
		}
		if cells[i].Cluster == "" {
			cells[i].Rune, _ = unicodedata.LookupMirrorChar(cells[i].Rune)
		}
		slices.Reverse(cells[i:end])
		slices.Reverse(from[i:end])
		i = end
	}
	slices.Reverse(cells)
	slices.Reverse(from)
}

// numberLength measures the number at the start of cells, such as $1,200.50 or 12:30, if there is one.
func numberLength(cells []Cell) (n int) {
	digitAt := func(i int) bool { return i >= 0 && i < len(cells) && !cells[i].Wide && isDigit(cells[i].Rune) }
	for ; n < len(cells) && !cells[n].Wide; n++ {
		d := direction(cells[n].Rune)
		sign := d == bidi.ET && (digitAt(n-1) || digitAt(n+1))
		separator := (d == bidi.CS || d == bidi.ES) && digitAt(n-1) && digitAt(n+1)
		if !digitAt(n) && !sign && !separator {
			break
		}
	}
	return n
}
