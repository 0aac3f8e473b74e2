package vt

import "slices"

// Resize changes the size of the screen, within the limits. The main screen
// and the scrollback are wrapped anew. The alternate screen is cropped, as its
// program will repaint it. The scroll region becomes the whole screen.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	if t.modes.AltScreen {
		t.resizeScreen(&t.main, &t.main.saved, &t.history, cols, rows)
		t.resizeScreen(&t.alt, &t.cursor, &history{}, cols, rows)
	} else {
		t.resizeScreen(&t.main, &t.cursor, &t.history, cols, rows)
		t.alt.saved.fit(t.alt.saved.y, cols != t.cols, cols, rows)
	}
	t.tabs.resetFrom(min(t.cols, cols))
	t.cols, t.rows = cols, rows
	t.top, t.bottom = 0, rows-1
	t.last = lastNone
	t.layout++
	t.sweep()
}

// resizeScreen resizes s, keeping the cursor c on its character.
func (t *Terminal) resizeScreen(s *screen, c *cursor, h *history, cols, rows int) {
	used := len(s.rows)
	for used > c.y+1 && len(s.rows[used-1].trimmed()) == 0 {
		used--
	}
	f := reflow{t: t, history: h, cols: cols, height: rows, from: *c, cursor: c, next: &row{}}
	if cols != t.cols && s == &t.main {
		f.rewrap(s.rows[:used])
	} else {
		f.crop(s.rows[:used])
	}
	if used == len(s.rows) { // a full screen stays full
		f.pullBack()
	}
	f.rows[len(f.rows)-1].wrapped = false
	s.rows = padRows(f.rows, rows)
	if c != &s.saved {
		s.saved.fit(s.saved.y+c.y-f.from.y, cols != t.cols, cols, rows)
	}
}

// fit moves a saved cursor to row y, within a screen of a new size.
func (c *cursor) fit(y int, newWidth bool, cols, rows int) {
	c.x, c.y, c.wrapNext = min(c.x, cols-1), clamp(y, 0, rows-1), c.wrapNext && !newWidth
}

// reflow moves old rows into a screen of a new size and the scrollback above it.
type reflow struct {
	t            *Terminal
	history      *history
	cols, height int
	from         cursor  // as it was
	cursor       *cursor // as it will be
	placed       bool    // cursor is up to date
	onScreen     bool    // the scrollback has all been moved
	rows         []*row  // the new screen so far
	next         *row    // the row being filled
	gap          bool    // the last old row wrapped early, perhaps for a wide glyph
}

func (f *reflow) crop(rows []*row) {
	for y, r := range rows {
		if f.cols != f.t.cols {
			r.crop(f.cols)
			r.wrapped = false
		}
		if y == f.from.y {
			f.place(f.from.x, f.from.wrapNext && f.cols == f.t.cols)
		}
		f.add(r)
	}
}

func (f *reflow) rewrap(rows []*row) {
	old := *f.history
	f.history.clear()
	var thawed row
	buf := make([]Cell, 0, f.t.cols)
	for n := old.first; n < old.end; n++ {
		if p := old.line(n); len(f.next.cells) == 0 && !f.gap && !p.wrapped() && p.width() <= f.cols {
			f.history.pushPacked(p) // most lines need no work
		} else {
			f.t.unpackRow(p, &thawed, buf)
			f.appendRow(&thawed, -1)
		}
	}
	f.onScreen = true
	for y, r := range rows {
		cursorX := -1
		if y == f.from.y {
			cursorX = f.from.x + pick(f.from.wrapNext, 1, 0)
		}
		r.wrapped = r.wrapped && y < len(rows)-1
		f.appendRow(r, cursorX)
	}
}

// appendRow adds the cells of an old row. The cursor is before column cursorX, if
// that is not negative.
func (f *reflow) appendRow(r *row, cursorX int) {
	if f.gap && r.at(0).glyph&wideGlyph == 0 {
		f.put(cell{})
	}
	end := f.t.cols
	f.gap = r.wrapped && r.at(end-1).glyph == 0
	if f.gap {
		end--
	}
	for !r.wrapped && end > 0 && r.at(end-1).glyph == 0 {
		end--
	}
	for x := range end {
		f.put(r.at(x))
		if x == cursorX {
			f.place(len(f.next.cells)-1, false)
		}
	}
	if cursorX >= end {
		x := len(f.next.cells) + cursorX - end
		f.place(x, x == f.cols && cursorX == end && f.next.at(x-1).glyph != 0)
	}
	if !r.wrapped {
		// Blanks keep their colour as far as they fit, but start no new row.
		blanks := r.cells[min(end, len(r.cells)):]
		f.next.cells = append(f.next.cells, blanks[:min(len(blanks), f.cols-len(f.next.cells))]...)
		f.flush(false)
	}
}

func (f *reflow) put(c cell) {
	if len(f.next.cells)+c.glyph.width() > f.cols {
		f.flush(true)
	}
	f.next.cells = append(f.next.cells, c)
}

// place puts the cursor in the row that will be added next.
func (f *reflow) place(x int, wrapNext bool) {
	f.cursor.x, f.cursor.y, f.cursor.wrapNext = min(x, f.cols-1), len(f.rows), wrapNext
	f.placed = true
}

func (f *reflow) flush(wrapped bool) {
	f.next.wrapped = wrapped
	if f.onScreen {
		f.add(f.next)
		f.next = &row{}
		return
	}
	f.history.push(f.next, &f.t.tables)
	f.next.cells = f.next.cells[:0]
}

// add puts r at the bottom of the screen, scrolling if it is full. The cursor
// never scrolls away: rows too far below it are dropped.
func (f *reflow) add(r *row) {
	if len(f.rows) == f.height {
		if f.placed && f.cursor.y == 0 {
			return
		}
		f.history.push(f.rows[0], &f.t.tables)
		f.rows = f.rows[1:]
		f.cursor.y--
	}
	f.rows = append(f.rows, r)
}

// pullBack fills the screen from the scrollback.
func (f *reflow) pullBack() {
	for len(f.rows) < f.height && f.history.end > f.history.first {
		r := &row{}
		f.t.unpackRow(f.history.pop(), r, nil)
		f.rows = slices.Insert(f.rows, 0, r)
		f.cursor.y++
	}
}
