package diffview

import (
	"maps"
	"slices"
	"strconv"
)

// minColumns keeps a very narrow view from making a row of each character.
const minColumns = 20

// page is a document wrapped to a width.
type page struct {
	*Document
	// digits is the width of a line number, and columns that of the text.
	digits, columns int
	// tops holds each entry's first row, and then the number of rows.
	tops []int
	// gaps holds the rows that are left free under some entries, which count among theirs.
	gaps map[int]int
}

// setGaps takes effect at the next wrap.
func (p *page) setGaps(gaps map[int]int) {
	if !maps.Equal(gaps, p.gaps) {
		p.gaps, p.columns = gaps, 0
	}
}

// gapTop is the first row after an entry's own.
func (p *page) gapTop(entry int) int { return p.tops[entry+1] - p.gaps[entry] }

// gutter is the cells before the text: " 12 12 + ".
func (p *page) gutter() int { return 2*p.digits + 5 }

// wrap fits the page in so many cells. The last is kept for a wide character that starts at the end of a row.
func (p *page) wrap(d *Document, cells int) {
	p.digits = max(len(strconv.Itoa(d.lastNumber)), 2)
	columns := max(cells-p.gutter()-1, minColumns)
	if d == p.Document && columns == p.columns {
		return
	}
	p.Document, p.columns, p.tops = d, columns, make([]int, len(d.entries)+1)
	for i, e := range d.entries {
		rows := max((int(e.width)+p.room(e)-1)/p.room(e), 1)
		if e.role == hunkHeader { // its end is only a hint from git
			rows = 1
		}
		p.tops[i+1] = p.tops[i] + rows + p.gaps[i]
	}
}

// room is the cells of an entry that fit in a row. Only code has a gutter.
func (p *page) room(e entry) int {
	if e.role == code {
		return p.columns
	}
	return p.columns + p.gutter() - 1
}

func (p *page) rows() int { return p.tops[len(p.entries)] }

// entryAt returns the entry that a row is of, or the nearest. The page must not be empty.
func (p *page) entryAt(row int) int {
	next, _ := slices.BinarySearch(p.tops, row+1)
	return min(max(next-1, 0), len(p.entries)-1)
}

// counterpart finds the place of an entry of an earlier document: its line if that is still near, and else its place in its file.
func (d *Document) counterpart(earlier *Document, index int) int {
	was := earlier.entries[index]
	file := d.fileNamed(earlier.Files[was.file].Path)
	if file < 0 {
		return d.starts[min(int(was.file), len(d.starts)-1)]
	}
	guess, end := max(d.starts[file]+index-earlier.starts[was.file], 0), len(d.entries)
	if file+1 < len(d.starts) {
		end = d.starts[file+1] - 1
	}
	best, distance := min(guess, end-1), len(d.entries)
	if index <= earlier.starts[was.file] {
		return best
	}
	for i := d.starts[file]; i < end; i++ {
		// The old side does not move as a file is edited.
		if e := d.entries[i]; e.Text == was.Text && e.Old == was.Old && max(i-guess, guess-i) < distance {
			best, distance = i, max(i-guess, guess-i)
		}
	}
	return best
}

func (d *Document) fileNamed(path string) int {
	for i := range d.Files {
		if d.Files[i].Path == path {
			return i
		}
	}
	return -1
}
