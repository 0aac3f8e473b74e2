package vt

import (
	"slices"
	"strings"
	"unicode"
)

// Claude Code wraps text itself, so the terminal sees separate lines. It moves a word down whole
// unless the word is longer than a line, and then cuts it at the margin and indents the rest.

// maxBlock is how far above a cut word the start of its block is looked for, in rows.
const maxBlock = 100

// textRow is where the text of a row lies, past its indent and any bar down its side.
type textRow struct {
	Line
	start, end int
	bar        int // the bar's column, or -1
}

func (t *Terminal) textRow(n int) textRow {
	r := textRow{Line: t.Line(n, nil), bar: -1}
	for r.end = len(r.Cells); r.end > 0 && isSpace(r.Cells[r.end-1]); {
		r.end--
	}
	for ; r.start < r.end && (isSpace(r.Cells[r.start]) || r.Cells[r.start].Text == "│"); r.start++ {
		if r.Cells[r.start].Text == "│" {
			r.bar = r.start
		}
	}
	return r
}

func (r textRow) words() []string {
	return strings.Fields(string(appendCells(nil, r.Cells[r.start:r.end])))
}

// cutsWord reports whether Claude Code has cut a word between line n and the next.
func (t *Terminal) cutsWord(n int) bool {
	above, below := t.textRow(n), t.textRow(n+1)
	before, after := above.words(), below.words()
	if above.Wrapped || below.Wrapped || below.start == 0 || len(before) == 0 || len(after) == 0 ||
		above.bar != below.bar || above.Cells[above.end-1].Style != below.Cells[below.start].Style {
		return false
	}
	head, tail := before[len(before)-1], after[0]
	if len(head)+len(tail) <= above.end-below.start || startsNewWord(tail) {
		return false
	}
	margin := t.cols - above.end
	if below.bar >= 0 { // a command in a dialog, whose margin is 1, or 4 in older versions
		return below.bar == 1 && margin == 1 || below.bar == 3 && margin == 4
	}
	mark, ok := t.blockMark(n, below.start)
	return ok && (margin == 0 || mark == "⎿" && margin == below.start)
}

// startsNewWord reports whether a word is more likely the next one than the rest of an address.
func startsNewWord(word string) bool {
	for _, start := range [...]string{"http://", "https://", "--", "&&", "2>", "./", "$"} {
		if strings.HasPrefix(word, start) {
			return true
		}
	}
	return false
}

// blockMark returns the sign with which Claude Code began the indented block that line n is in.
func (t *Terminal) blockMark(n, indent int) (mark string, ok bool) {
	for y := n; y > n-maxBlock; y-- {
		row := t.textRow(y)
		words := row.words()
		if len(words) == 0 {
			continue
		}
		// The dot before a running tool blinks.
		tool, _, called := strings.Cut(words[0], "(")
		called = called && tool != "" && unicode.IsUpper(rune(tool[0])) && row.start == 2
		if called || slices.Contains([]string{"●", "⏺", "⎿", "❯"}, words[0]) {
			return words[0], true
		}
		if row.start < indent {
			break
		}
	}
	return "", false
}

// joinedTextRunAt is textRunAt, but puts together the lines between which a word was cut.
func (t *Terminal) joinedTextRunAt(p Pos) (chars textRun, at int) {
	reach, first, last := maxLink/t.cols+1, p.Line, p.Line
	for p.Line-first < reach && t.cutsWord(first-1) {
		first--
	}
	for last-p.Line < reach && t.cutsWord(last) {
		last++
	}
	if first == last {
		return t.textRunAt(p)
	}
	at = -1
	for n := first; n <= last; n++ {
		row := t.textRow(n)
		for col := row.start; col < row.end; col++ {
			if row.Cells[col].Width > 0 {
				chars = append(chars, placed{row.Cells[col], Pos{n, col}})
			}
			if p == (Pos{n, col}) {
				at = len(chars) - 1
			}
		}
	}
	return chars, at
}
