package vt

import "strings"

// Cell is one column of a line.
type Cell struct {
	// Text is a character with its marks of no width, or a whole emoji. It is empty where nothing was printed.
	Text string
	// Link is the URL that OSC 8 gave the cell.
	Link string
	// Width is 1 or 2, or 0 for the column that a wide cell spills into.
	Width int
	Style Style
}

// Line is one row of the screen or the scrollback.
type Line struct {
	// Cells has an entry per column, but stops short of trailing plain blanks.
	Cells []Cell
	// Wrapped is set if the text carries on in the next line.
	Wrapped bool
}

// At returns the cell in column col, which may be past the end of Cells.
func (l Line) At(col int) Cell {
	if col < 0 || col >= len(l.Cells) {
		return Cell{Width: 1}
	}
	return l.Cells[col]
}

// Pos is a column of a numbered line. Both count from 0.
type Pos struct{ Line, Col int }

// Before reports whether p comes earlier than q in reading order.
func (p Pos) Before(q Pos) bool { return p.Line < q.Line || p.Line == q.Line && p.Col < q.Col }

// Range is the cells in reading order from Start up to, but not including, End.
type Range struct{ Start, End Pos }

// Contains reports whether the cell at p is in r.
func (r Range) Contains(p Pos) bool { return !p.Before(r.Start) && p.Before(r.End) }

// Extent says which lines exist: scrollback from First up to Top, and the
// screen from Top up to End. The alternate screen has no scrollback.
type Extent struct {
	First, Top, End int
	// Layout changes when line numbers stop meaning what they did: on a resize,
	// a reset or a switch of screens.
	Layout uint64
}

// Extent returns the lines that exist now.
func (t *Terminal) Extent() Extent {
	top := t.history.end
	return Extent{First: pick(t.modes.AltScreen, top, t.history.first), Top: top, End: top + t.rows, Layout: t.layout}
}

// Line returns line n, reusing buf for its cells. The result is the caller's
// to keep. A line that does not exist is blank.
func (t *Terminal) Line(n int, buf []Cell) Line {
	if e := t.Extent(); n < e.First || n >= e.End {
		return Line{Cells: buf[:0]}
	}
	return t.unpack(t.packedLine(t.screen, n), buf)
}

// packedLine returns line n of s or of the scrollback. It is valid until the next call.
func (t *Terminal) packedLine(s *screen, n int) packed {
	if n < t.history.end {
		return t.history.line(n)
	}
	t.scratch = t.tables.appendPacked(t.scratch[:0], s.rows[n-t.history.end])
	return t.scratch
}

// Revision names the cells of line n: two lines with the same revision, now or
// at any other time, look the same. It is 0 if the line does not exist.
func (t *Terminal) Revision(n int) uint64 {
	switch e := t.Extent(); {
	case n < e.First || n >= e.End:
		return 0
	case n < e.Top: // scrollback does not change within a layout
		return 1<<63 | t.layout<<40 | uint64(n)&(1<<40-1)
	}
	r := t.screen.rows[n-t.history.end]
	if r.revision == 0 {
		t.revisions++
		r.revision = t.revisions
	}
	return r.revision
}

// CursorShape is how the cursor is drawn.
type CursorShape uint8

// The shapes of the cursor.
const (
	BlockCursor CursorShape = iota
	UnderlineCursor
	BarCursor
)

// Cursor is the cursor as a view needs it.
type Cursor struct {
	Pos
	Shape   CursorShape
	Visible bool
	Blink   bool
}

// Cursor returns where the cursor is and how it looks.
func (t *Terminal) Cursor() Cursor {
	style := t.modes.cursorStyle
	return Cursor{
		Pos:     Pos{Line: t.history.end + t.cursor.y, Col: t.cursor.x},
		Shape:   CursorShape((max(style, 1) - 1) / 2),
		Visible: !t.modes.cursorHidden,
		Blink:   style%2 == 1 || t.modes.cursorBlink,
	}
}

// Text returns the screen, after the scrollback if asked. Each row is one line,
// without trailing spaces. Newlines separate the rows.
func (t *Terminal) Text(scrollback bool) string {
	e := t.Extent()
	var rows []string
	var line Line
	var text []byte
	for n := pick(scrollback, e.First, e.Top); n < e.End; n++ {
		line = t.Line(n, line.Cells)
		text = appendCells(text[:0], line.Cells)
		rows = append(rows, strings.TrimRight(string(text), " "))
	}
	return strings.Join(rows, "\n")
}

func appendCells(dst []byte, cells []Cell) []byte {
	for i := range cells {
		dst = append(dst, cells[i].shown()...)
	}
	return dst
}

// shown returns the text of c, with a space for an empty cell.
func (c *Cell) shown() string {
	if c.Text == "" && c.Width > 0 {
		return " "
	}
	return c.Text
}
