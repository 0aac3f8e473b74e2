package vt

import "slices"

// screen is the main or the alternate grid, with its own saved cursor.
type screen struct {
	rows  []*row
	saved cursor
}

func newScreen(rows int) screen { return screen{rows: padRows(nil, rows)} }

// padRows adds blank rows until there are n.
func padRows(rows []*row, n int) []*row {
	blank := make([]row, n-len(rows))
	for i := range blank {
		rows = append(rows, &blank[i])
	}
	return rows
}

func (t *Terminal) row() *row { return t.screen.rows[t.cursor.y] }

// useAltScreen switches screens. The alternate one always starts blank, but keeps its saved cursor.
func (t *Terminal) useAltScreen(on bool) {
	if on == t.modes.AltScreen {
		return
	}
	t.alt.rows, t.screen = nil, &t.main
	if on {
		t.alt.rows, t.screen = padRows(nil, t.rows), &t.alt
	}
	t.modes.AltScreen, t.cursor.wrapNext = on, false
	t.layout++
}

// scrollUp moves the scroll region up. Rows that leave the top of the main
// screen go to the scrollback.
func (t *Terminal) scrollUp(n int) {
	n = min(n, t.bottom-t.top+1)
	if t.top == 0 && !t.modes.AltScreen {
		for _, r := range t.screen.rows[:n] {
			t.history.push(r, &t.tables)
		}
	} else {
		t.endLine(t.top - 1)
	}
	t.shiftUp(t.top, n)
}

// shiftUp drops n rows at row y and pulls up the rest of the scroll region.
func (t *Terminal) shiftUp(y, n int) {
	region := t.screen.rows[y : t.bottom+1]
	n = min(n, len(region))
	rotate(region, n)
	t.eraseRows(region[len(region)-n:])
}

// shiftDown opens n blank rows at row y and pushes down the rest of the scroll region.
func (t *Terminal) shiftDown(y, n int) {
	region := t.screen.rows[y : t.bottom+1]
	n = min(n, len(region))
	rotate(region, len(region)-n)
	t.eraseRows(region[:n])
	t.endLine(y - 1)
	t.endLine(t.bottom)
}

// rotate moves the first n rows to the end.
func rotate(rows []*row, n int) {
	if n == 1 {
		first := rows[0]
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

// endLine notes that row y is no longer continued by the row below it.
// Row -1 is the last line of the scrollback.
func (t *Terminal) endLine(y int) {
	if y >= 0 {
		t.screen.rows[y].wrapped = false
	} else if !t.modes.AltScreen {
		t.history.endLine()
	}
}

func (t *Terminal) eraseRows(rows []*row) {
	for _, r := range rows {
		r.erase(0, t.cols, t.cursor.pen.blank())
	}
	t.cursor.wrapNext = false
}

// eraseInLine is EL.
func (t *Terminal) eraseInLine(part int) {
	c := &t.cursor
	switch part {
	case 0:
		// A cursor that waits to wrap is past the text, or a full row followed
		// by EL would lose its last character.
		if !c.wrapNext {
			t.row().erase(c.x, t.cols, c.pen.blank())
		}
		return
	case 1:
		t.row().fill(0, c.x+1, t.cols, c.pen.blank())
	case 2:
		t.row().erase(0, t.cols, c.pen.blank())
		t.endLine(c.y - 1)
	}
	c.wrapNext = false
}

// eraseInDisplay is ED.
func (t *Terminal) eraseInDisplay(part int) {
	rows, c := t.screen.rows, t.cursor
	switch part {
	case 0:
		t.eraseInLine(0)
		t.eraseRows(rows[c.y+1:])
		t.endLine(c.y)
		if c.x == 0 {
			t.endLine(c.y - 1)
		}
		t.cursor.wrapNext = c.wrapNext
	case 1:
		t.eraseInLine(1)
		t.eraseRows(rows[:c.y])
		t.endLine(-1)
	case 2:
		t.eraseRows(rows)
		t.endLine(-1)
	case 3:
		t.history.clear()
	}
}

// eraseUnprotected erases as ED or EL does, and puts back the protected cells.
func (t *Terminal) eraseUnprotected(s *sequence) {
	rows := t.screen.rows
	if s.final == 'K' {
		rows = rows[t.cursor.y:][:1]
	}
	before := map[*row][]cell{}
	for _, r := range rows {
		if slices.ContainsFunc(r.cells, cell.protected) {
			before[r] = slices.Clone(r.cells)
		}
	}
	waits := s.final == 'K' && t.cursor.wrapNext && t.row().at(t.cursor.x).protected()
	t.editCSI(s)
	t.cursor.wrapNext = t.cursor.wrapNext || waits
	for r, cells := range before {
		for x, c := range cells {
			if end := x + c.glyph.width(); c.protected() && c.glyph != tailGlyph {
				copy(r.edit(x, t.cols)[x:], cells[x:end])
				r.done(end)
			}
		}
	}
}

// editLines is IL and DL, which do nothing outside the scroll region.
func (t *Terminal) editLines(shift func(y, n int), n int) {
	if y := t.cursor.y; y >= t.top && y <= t.bottom {
		t.endLine(y - 1)
		shift(y, n)
		t.cursor.x = 0
	}
	t.cursor.wrapNext = false
}

// alignmentPattern is DECALN.
func (t *Terminal) alignmentPattern() {
	t.setMargins(0, 0)
	for _, r := range t.screen.rows {
		r.erase(0, t.cols, cell{glyph: 'E'})
	}
}
