package terminal

import (
	"slices"
	"strings"
	"unicode"

	"perch/internal/vt"
	"perch/sessions/keeper"
	"perch/ui/terminal/raster"
)

const (
	// A cropped grid that is typed in asks for at least this much, so that Claude's dialogs keep their options.
	minCols, minRows = 52, 24
	// croppedText is the size of a cropped grid's text, as a share of the usual.
	croppedText = 0.85
)

// wantedSize is what the grid asks for when it owns the session's size.
func (g *grid) wantedSize() keeper.Size {
	if !g.cropped {
		return g.cells
	}
	return keeper.Size{Cols: max(g.cells.Cols, minCols), Rows: max(g.cells.Rows, minRows)}
}

// A cropper picks what matters of a screen that is taller than its view:
// the last lines with text, and the cursor's, with each gap closed to one line.
type cropper struct{ scratch []vt.Cell }

// lines fills numbers, and returns the last line that matters.
func (d *cropper) lines(numbers []int, s screen) (last int) {
	extent, cursor := s.Extent(), s.Cursor()
	blank := func(n int) bool {
		d.scratch = s.Line(n, d.scratch).Cells
		hasText := slices.ContainsFunc(d.scratch, func(c vt.Cell) bool { return c.Text != "" && c.Text != " " })
		return !hasText && (!cursor.Visible || n != cursor.Line)
	}
	last = extent.End - 1
	if cursor.Visible {
		last = min(last, cursor.Line+len(numbers)-1)
	}
	for last > extent.Top && blank(last) {
		last--
	}

	picked := numbers[:0]
	tooTall, afterGap := last-extent.Top >= len(numbers), false
	for n := last; n >= extent.Top && len(picked) < len(numbers); n-- {
		gap := tooTall && blank(n)
		if !gap || !afterGap {
			picked = append(picked, n)
		}
		afterGap = gap
	}
	slices.Reverse(picked)
	countFrom(numbers[len(picked):], extent.End)
	return last
}

func countFrom(numbers []int, first int) {
	for i := range numbers {
		numbers[i] = first + i
	}
}

// elide ends each row whose line has more words than fit at a whole word, with an ellipsis. The cursor's is left as it is.
func (f *frame) elide() {
	const longestWord = 24
	for y, row := range f.rows {
		cells := f.lines[y].Cells
		if len(row) == 0 || len(cells) <= len(row) || !slices.ContainsFunc(cells[len(row):], isWordy) || f.cursor.Visible && f.cursor.Line == f.numbers[y] {
			continue
		}
		end := len(row) - 1
		for x := end; x >= max(len(row)-longestWord, 0); x-- {
			if cells[x].Text == " " || cells[x].Text == "" && (x == 0 || cells[x-1].Width < 2) {
				end = x
				break
			}
		}
		if end > 0 && row[end-1].Wide {
			end--
		}
		for x := end; x < len(row); x++ {
			row[x].Text = raster.Text{}
		}
		row[end].Text = raster.Text{Rune: '…'}
	}
}

// isWordy is false of a rule or a box's edge, which loses nothing by being cut.
func isWordy(c vt.Cell) bool {
	return strings.ContainsFunc(c.Text, func(r rune) bool { return !unicode.IsSpace(r) && (r < '─' || r > '▟') })
}
