package vt

import (
	"fmt"
	"strings"
)

func newTerminal(cols, rows int, input string) *Terminal {
	t := New(Options{Cols: cols, Rows: rows, Scrollback: 100})
	t.feed(input)
	return t
}

func (t *Terminal) feed(input string) { _, _ = t.Write([]byte(input)) }

// picture draws the scrollback and the screen, without blank rows at the end.
// A row ends in "|", or in "\" if it wraps.
func (t *Terminal) picture() string {
	var b strings.Builder
	e := t.Extent()
	for n := e.First; n < e.End; n++ {
		line := t.Line(n, nil)
		b.WriteString(strings.TrimRight(string(appendCells(nil, line.Cells)), " "))
		b.WriteString(pick(line.Wrapped, `\`, "|"))
	}
	return strings.TrimRight(b.String(), "|")
}

// state describes everything that later input or a reader could tell apart.
func (t *Terminal) state() string {
	var b strings.Builder
	lines := func(s *screen, first int) {
		for n := first; n < t.history.end+len(s.rows); n++ {
			line := t.unpack(t.packedLine(s, n), nil)
			fmt.Fprintf(&b, "%d wrapped=%v", n-t.history.end, line.Wrapped)
			for _, c := range line.Cells {
				fmt.Fprintf(&b, " %+q/%d", c.Text, c.Width)
				if c.Style != (Style{}) || c.Link != "" {
					fmt.Fprintf(&b, "%v%s", c.Style, c.Link)
				}
			}
			b.WriteByte('\n')
		}
	}
	lines(&t.main, t.history.first)
	lines(&t.alt, t.history.end)
	for _, c := range []cursor{t.cursor, t.main.saved, t.alt.saved} {
		e := t.tables.extras.value(c.pen.extra)
		c.pen.extra = 0
		fmt.Fprintf(&b, "%+v %+v\n", c, e)
	}
	fmt.Fprintf(&b, "%+v\nmargins %d %d\ntabs %v\ntitles %q %q\nopen %v\nunfinished %q %q",
		t.modes, t.top, t.bottom, t.tabs[:t.cols], t.title, t.titles, t.last, t.parser.appendUnfinished(nil), t.partial)
	return b.String()
}

// difference returns the first line that differs between two states, or "".
func difference(got, want string) string {
	if got == want {
		return ""
	}
	g, w := strings.Split(got+"\n", "\n"), strings.Split(want+"\n", "\n")
	i := 0
	for i < min(len(g), len(w))-1 && g[i] == w[i] {
		i++
	}
	return fmt.Sprintf("\n got %s\nwant %s", g[i], w[i])
}

// rebuilt returns a new terminal that was fed the attach stream.
func (t *Terminal) rebuilt() *Terminal {
	twin := New(Options{Cols: t.cols, Rows: t.rows, Scrollback: t.history.limit})
	twin.feed(string(t.AppendRestore(nil)))
	return twin
}

// flaw returns what is wrong with the terminal's structure, or "".
func (t *Terminal) flaw() string {
	c := t.cursor
	switch {
	case c.x < 0 || c.x >= t.cols || c.y < 0 || c.y >= t.rows:
		return "the cursor is off the screen"
	case c.wrapNext && (c.x != t.cols-1 || t.row().at(c.x).glyph == 0):
		return "the cursor waits to wrap without a last character"
	case len(t.screen.rows) != t.rows || t.screen.rows[t.rows-1].wrapped:
		return "the screen does not end at its last row"
	}
	for _, r := range t.screen.rows {
		if len(r.cells) > t.cols {
			return "a row is too long"
		}
		for x := range len(r.cells) + 1 {
			if afterWide := x > 0 && r.at(x-1).glyph&wideGlyph != 0; afterWide != (r.at(x).glyph == tailGlyph) {
				return "a wide character is torn"
			}
		}
	}
	return ""
}
