package vt

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (t *Terminal) wrapped(n int) bool {
	switch e := t.Extent(); {
	case n < e.First || n >= e.End:
		return false
	case n < e.Top:
		return t.history.line(n).wrapped()
	default:
		return t.screen.rows[n-e.Top].wrapped
	}
}

// textLine is Line, with as many cells as hold the line's text: a wrapped line
// is full, but for the gap left by a wide character that did not fit.
func (t *Terminal) textLine(n int, buf []Cell) Line {
	line := t.Line(n, buf)
	if !line.Wrapped {
		return line
	}
	for len(line.Cells) < t.cols {
		line.Cells = append(line.Cells, Cell{Width: 1})
	}
	if last := line.Cells[t.cols-1]; last.Text == "" && last.Width == 1 && t.Line(n+1, nil).At(0).Width == 2 {
		line.Cells = line.Cells[:t.cols-1]
	}
	return line
}

// LineAt returns the whole of the line at p, with all the rows it wraps over.
func (t *Terminal) LineAt(p Pos) Range { return t.lineWithin(p, MaxScrollback+MaxRows) }

// lineWithin is LineAt, going no further than reach rows either way.
func (t *Terminal) lineWithin(p Pos, reach int) Range {
	first, last := p.Line, p.Line
	for p.Line-first < reach && t.wrapped(first-1) {
		first--
	}
	for last-p.Line < reach && t.wrapped(last) {
		last++
	}
	return Range{Pos{first, 0}, Pos{last, t.cols}}
}

// TextIn returns the text of r, as it should be copied: soft wraps are joined,
// and lines lose their trailing spaces. Half a wide character counts as all of it.
func (t *Terminal) TextIn(r Range) string {
	e := t.Extent()
	var text []byte
	var line Line
	for n := max(r.Start.Line, e.First); n <= min(r.End.Line, e.End-1); n++ {
		line = t.textLine(n, line.Cells)
		from, to := 0, len(line.Cells)
		if n == r.End.Line {
			to = clamp(r.End.Col, 0, to)
		}
		if n == r.Start.Line {
			from = clamp(r.Start.Col, 0, to)
		}
		if from < to && line.Cells[from].Width == 0 {
			from--
		}
		text = appendCells(text, line.Cells[from:to])
		if !line.Wrapped && to == len(line.Cells) {
			text = bytes.TrimRight(text, " ")
		}
		if !line.Wrapped && n < r.End.Line {
			text = append(text, '\n')
		}
	}
	return string(text)
}

// placed is a character and the place where it starts.
type placed struct {
	Cell
	Pos
}

// textRun is consecutive characters of one line.
type textRun []placed

// textRunAt returns the characters around p, far enough for the longest link,
// and the index of the one at p, or -1.
func (t *Terminal) textRunAt(p Pos) (chars textRun, at int) {
	at = -1
	r := t.lineWithin(p, maxLink/t.cols+1)
	var line Line
	for n := r.Start.Line; n <= r.End.Line; n++ {
		line = t.textLine(n, line.Cells)
		for col, c := range line.Cells {
			if c.Width > 0 {
				chars = append(chars, placed{c, Pos{n, col}})
			}
			if p == (Pos{n, col}) {
				at = len(chars) - 1
			}
		}
	}
	return chars, at
}

// around returns the bounds of the run of characters about index at that all satisfy in.
func (ps textRun) around(at int, in func(Cell) bool) (from, to int) {
	from, to = at, at+1
	for from > 0 && in(ps[from-1].Cell) {
		from--
	}
	for to < len(ps) && in(ps[to].Cell) {
		to++
	}
	return from, to
}

func (ps textRun) extent() Range {
	last := ps[len(ps)-1]
	return Range{ps[0].Pos, Pos{last.Line, last.Col + last.Width}}
}

// WordAt returns what a double click at p selects: a word, a run of spaces or
// a single other character. A path or a URL is one word.
func (t *Terminal) WordAt(p Pos) Range {
	chars, at := t.textRunAt(p)
	if at < 0 {
		return Range{p, Pos{p.Line, p.Col + 1}}
	}
	from, to := at, at+1
	if c := chars[at].Cell; inWord(c) {
		from, to = chars.around(at, inWord)
		for to-1 > at && strings.ContainsAny(chars[to-1].Text, ".:?") {
			to-- // the sentence's, not the word's
		}
	} else if isSpace(c) {
		from, to = chars.around(at, isSpace)
	}
	return chars[from:to].extent()
}

func (c *Cell) firstRune() rune {
	r, _ := utf8.DecodeRuneInString(c.shown())
	return r
}

func isSpace(c Cell) bool { return unicode.IsSpace(c.firstRune()) }

func inWord(c Cell) bool {
	r := c.firstRune()
	return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(`_-./\~:@#%&?=+`, r)
}
