package terminal

import (
	"image"
	"image/color"
	"slices"
	"unicode/utf8"

	"perch/internal/vt"
	"perch/ui/terminal/raster"
)

// A frame is the part of a screen that is on view, copied so that it can be drawn outside the lock.
type frame struct {
	numbering numbering
	numbers   []int // of the line on each row, rising
	lines     []vt.Line
	revisions []uint64
	cursor    vt.Cursor
	reverse   bool
	cols      int
	rows      [][]raster.Cell
	sources   [][]int // for each row that was reordered, the column of the screen that each cell shows
}

// prepare makes room for so many rows of a screen.
func (f *frame) prepare(s screen, rows int) {
	if f.numbering != s.numbering() || len(f.lines) != rows {
		*f = frame{
			numbering: s.numbering(), numbers: make([]int, rows),
			lines: make([]vt.Line, rows), revisions: make([]uint64, rows), rows: make([][]raster.Cell, rows),
		}
	}
}

// take copies the numbered lines that differ from those the frame has in their places.
func (f *frame) take(s screen) {
	f.cursor, f.reverse = s.Cursor(), s.Modes().ReverseVideo
	f.cols, _ = s.Size()
	for y, n := range f.numbers {
		if revision := s.Revision(n); revision != f.revisions[y] {
			f.lines[y], f.revisions[y] = s.Line(n, f.lines[y].Cells), revision
		}
	}
}

// colour fills the rows from the lines, cropped to a width.
func (f *frame) colour(width int) {
	width = min(width, f.cols)
	blank := f.look(vt.Style{})
	for y, line := range f.lines {
		row := slices.Grow(f.rows[y][:0], width)[:width]
		style, look := vt.Style{}, blank
		for x := range row {
			if x >= len(line.Cells) {
				row[x] = blank
				continue
			}
			c := &line.Cells[x]
			if c.Style != style {
				style, look = c.Style, f.look(c.Style)
			}
			row[x] = look
			if c.Text != "" && c.Text != " " && style.Attr&vt.Hidden == 0 {
				row[x].Text = textOf(c)
			}
		}
		f.rows[y] = row
	}
}

func textOf(c *vt.Cell) raster.Text {
	r, size := utf8.DecodeRuneInString(c.Text)
	text := raster.Text{Rune: r, Wide: c.Width == 2}
	if size < len(c.Text) {
		text.Cluster = c.Text
	}
	return text
}

// look returns an empty cell in a style.
func (f *frame) look(s vt.Style) (c raster.Cell) {
	if f.reverse {
		ink, paper := s.FG.Or(vt.Background()), s.BG.Or(vt.Foreground())
		s.FG, s.BG = vt.RGB(ink.R, ink.G, ink.B), vt.RGB(paper.R, paper.G, paper.B)
	}
	c.Ink, c.Paper = s.Colors()
	c.LineInk = s.UnderlineColor.Or(c.Ink)
	if s.Attr&vt.Bold != 0 {
		c.Style |= raster.Bold
	}
	if s.Attr&vt.Italic != 0 {
		c.Style |= raster.Italic
	}
	c.Lines = [...]raster.Lines{
		vt.SingleUnderline: raster.Underline, vt.DoubleUnderline: raster.DoubleUnderline, vt.CurlyUnderline: raster.CurlyUnderline,
		vt.DottedUnderline: raster.DottedUnderline, vt.DashedUnderline: raster.DashedUnderline,
	}[s.Underline]
	if s.Attr&vt.Strike != 0 {
		c.Lines |= raster.Strike
	}
	if s.Attr&vt.Overline != 0 {
		c.Lines |= raster.Overline
	}
	return c
}

// mark restyles the cells of r that are on view, and never half of a wide character.
func (f *frame) mark(r vt.Range, restyle func(*raster.Cell)) {
	if !r.Start.Before(r.End) {
		return
	}
	for y, _ := slices.BinarySearch(f.numbers, r.Start.Line); y < len(f.rows) && f.numbers[y] <= r.End.Line; y++ {
		n, row := f.numbers[y], f.rows[y]
		from, to := 0, len(row)
		if n == r.Start.Line {
			from = min(r.Start.Col, to)
		}
		if n == r.End.Line {
			to = min(r.End.Col, to)
		}
		if from > 0 && row[from-1].Wide {
			from--
		}
		if to > 0 && to < len(row) && row[to-1].Wide {
			to++
		}
		for x := from; x < to; x++ {
			restyle(&row[x])
		}
	}
}

// markMatches marks those of a sorted list that are on view.
func (f *frame) markMatches(matches []vt.Range) {
	if len(f.numbers) == 0 {
		return
	}
	first, _ := slices.BinarySearchFunc(matches, f.numbers[0], func(m vt.Range, line int) int { return m.End.Line - line })
	for _, m := range matches[first:] {
		if m.Start.Line > f.numbers[len(f.numbers)-1] {
			break
		}
		f.mark(m, asMatch)
	}
}

// markCursor never blinks, as that would repaint the window for ever.
func (f *frame) markCursor(focused bool) {
	if !f.cursor.Visible {
		return
	}
	at, first := f.cursor.Pos, true
	f.mark(vt.Range{Start: at, End: vt.Pos{Line: at.Line, Col: at.Col + 1}}, func(c *raster.Cell) {
		c.LineInk = f.look(vt.Style{}).Ink
		switch {
		case !focused && first:
			c.Lines |= raster.HollowCursor
		case !focused:
		case f.cursor.Shape == vt.BlockCursor:
			c.Ink, c.Paper = f.look(vt.Style{}).Paper, c.LineInk
		case f.cursor.Shape == vt.UnderlineCursor:
			c.Lines |= raster.UnderlineCursor
		case first:
			c.Lines |= raster.BarCursor
		}
		first = false
	})
}

// reorder makes right-to-left text readable. It comes after the marks, which so stay on their characters.
func (f *frame) reorder() {
	f.sources = f.sources[:0]
	for _, row := range f.rows {
		f.sources = append(f.sources, raster.Reorder(row))
	}
}

// source returns the column of the screen that is drawn in a cell of the view.
func (f *frame) source(cell image.Point) int {
	if cell.Y < len(f.sources) && cell.X < len(f.sources[cell.Y]) {
		return f.sources[cell.Y][cell.X]
	}
	return cell.X
}

// edge returns the edge between columns of the screen that is drawn on one side of a cell of the view.
func (f *frame) edge(cell image.Point, right bool) int {
	col, step := f.source(cell), image.Pt(1, 0)
	if turned := f.source(cell.Add(step)) == col-1 || cell.X > 0 && f.source(cell.Sub(step)) == col+1; turned != right {
		return col + 1
	}
	return col
}

// trim drops the blank end of each row, but for one cell that the last glyph may lean into.
func (f *frame) trim() {
	ground := vt.Background()
	for y, row := range f.rows {
		n := len(row)
		for n > 0 && row[n-1].Rune == 0 && row[n-1].Lines == 0 && row[n-1].Paper == ground {
			n--
		}
		if n > 0 {
			n = min(n+1, len(row))
		}
		f.rows[y] = row[:n]
	}
}

func asSelected(c *raster.Cell) {
	c.Ink = raster.Blend(c.Ink, vt.Foreground(), 0x70)
	c.Paper = raster.Blend(c.Paper, color.RGBA{R: 0x3A, G: 0x4C, B: 0x68}, 0xE0)
}

func asMatch(c *raster.Cell) {
	c.Ink, c.Paper = vt.Foreground(), color.RGBA{R: 0x5C, G: 0x52, B: 0x24, A: 0xFF}
}

func asCurrentMatch(c *raster.Cell) {
	c.Ink, c.Paper = vt.Background(), color.RGBA{R: 0xF2, G: 0xDC, B: 0x6B, A: 0xFF}
}

// asLink leaves out the indent between the lines of a link.
func asLink(c *raster.Cell) {
	if c.Rune != 0 && c.Rune != '│' {
		c.Lines |= raster.Underline
	}
}
