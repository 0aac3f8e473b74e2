package vt

// glyph is what a cell shows: nothing (zero), a rune, or the id of a cluster.
type glyph uint32

const (
	wideGlyph    glyph = 1 << 29 // the next cell is this one's tail
	tailGlyph    glyph = 1 << 30
	clusterGlyph glyph = 1 << 31
	glyphValue         = wideGlyph - 1
)

func (g glyph) width() int { return 1 + int(g&wideGlyph/wideGlyph) }

// cell holds no pointers, so the garbage collector never scans a screen.
type cell struct {
	glyph glyph
	extra uint32
	look  packedStyle
}

func (c cell) pen() pen { return pen{look: c.look, extra: c.extra} }

func (c cell) protected() bool { return c.look&protected != 0 }

// row is one row of a screen. Cells past the end of the slice are blank, which makes
// clearing a row free. A wide glyph and its tail are never separated.
type row struct {
	cells    []cell
	wrapped  bool   // the text carries on in the next row
	revision uint64 // zero after any change, until someone asks
}

func (r *row) at(x int) cell {
	if x >= len(r.cells) {
		return cell{}
	}
	return r.cells[x]
}

// edit readies the row for a change that starts at column x. It returns all
// cols cells, of which those past both x and the row's end hold rubbish.
func (r *row) edit(x, cols int) []cell {
	r.revision = 0
	if x != len(r.cells) || cap(r.cells) < cols {
		r.reach(x, cols)
	}
	return r.cells[:cols]
}

func (r *row) reach(x, cols int) {
	n := len(r.cells)
	if cap(r.cells) < cols {
		r.cells = append(make([]cell, 0, cols), r.cells...)
	}
	if x > n {
		r.cells = r.cells[:x]
		clear(r.cells[n:])
	}
	r.split(x)
}

// done ends an edit that wrote every cell up to column end.
func (r *row) done(end int) {
	if end >= len(r.cells) {
		r.cells = r.cells[:end]
	} else if c := &r.cells[end]; c.glyph == tailGlyph {
		*c = c.pen().blank()
	}
}

// split erases the wide glyph, if any, that lies across the left edge of column x.
func (r *row) split(x int) {
	if x < len(r.cells) && r.cells[x].glyph == tailGlyph {
		blank := r.cells[x].pen().blank()
		r.cells[x-1], r.cells[x] = blank, blank
	}
}

// crop drops the cells from column x on.
func (r *row) crop(x int) {
	if x < len(r.cells) {
		r.split(x)
		r.cells, r.revision = r.cells[:x], 0
	}
}

// fill sets the columns from x up to end to a narrow cell.
func (r *row) fill(x, end, cols int, c cell) {
	if c == (cell{}) && end >= len(r.cells) {
		r.crop(x)
		return
	}
	cells := r.edit(x, cols)[x:end]
	for i := range cells {
		cells[i] = c
	}
	r.done(end)
}

// erase blanks the row from column x on, which ends its line.
func (r *row) erase(x, cols int, blank cell) {
	r.fill(x, cols, cols, blank)
	r.wrapped = false
}

// insert shifts the cells from column x on to the right, to make n blanks.
func (r *row) insert(x, n, cols int, blank cell) {
	n = min(n, cols-x)
	r.crop(cols - n)
	if end := len(r.cells); x < end {
		r.cells = r.edit(x, cols)[:end+n]
		copy(r.cells[x+n:], r.cells[x:end])
	}
	r.fill(x, x+n, cols, blank)
}

// remove deletes n cells at column x and shifts blanks in from the right.
func (r *row) remove(x, n, cols int, blank cell) {
	n = min(n, cols-x)
	if x+n < len(r.cells) {
		r.split(x)
		r.split(x + n)
		r.cells, r.revision = append(r.cells[:x], r.cells[x+n:]...), 0
	} else {
		r.crop(x)
	}
	r.fill(cols-n, cols, cols, blank)
}

// trimmed returns the cells up to the last one that differs from a new row's.
func (r *row) trimmed() []cell {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == (cell{}) {
		n--
	}
	return r.cells[:n]
}
