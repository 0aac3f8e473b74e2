package diffview

import (
	"cmp"
	"math"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

const insetLeft, insetMargin = 44, 6

// Content is what an Inset shows.
type Content interface {
	fyne.CanvasObject
	// Fit lays it out in a width, and returns the height that it then needs.
	Fit(width float32) float32
}

// An Inset stands between the lines. It goes under its line, or under the nearest one above
// if the diff lacks that, or at the very end if the diff lacks its file.
type Inset struct {
	File string
	Line int
	// Old says that Line is a number from before the change.
	Old bool
	Content
}

// placedInset is an Inset on the page: under an entry, and some rows into the gap there.
type placedInset struct {
	Inset
	entry, row, rows int
	height           float32
}

// SetInsets replaces what stands between the lines. Call it again when one's height has changed.
func (v *View) SetInsets(insets []Inset) {
	s := v.sheet
	s.insets, s.insetLayer.Objects = make([]placedInset, len(insets)), nil
	for i, inset := range insets {
		s.insets[i].Inset, s.insetLayer.Objects = inset, append(s.insetLayer.Objects, inset.Content)
	}
	s.locateInsets(s.page.Document)
	s.show(s.page.Document, true)
	v.config.Canvas.Refresh(s.picture)
}

// Reveal scrolls by as little as it takes to show an inset, with the line above it.
func (v *View) Reveal(content Content) {
	v.coverWithFiles(false)
	s := v.sheet
	for _, inset := range s.insets {
		if inset.Content == content && !s.empty() {
			top := s.page.gapTop(inset.entry) + inset.row
			s.reveal(top-1, top+inset.rows)
		}
	}
}

func (s *sheet) locateInsets(d *Document) {
	if d == nil || len(d.entries) == 0 {
		return
	}
	for i, inset := range s.insets {
		s.insets[i].entry = d.entryFor(inset.Inset)
	}
}

func (d *Document) entryFor(inset Inset) int {
	file := d.fileNamed(inset.File)
	if file < 0 {
		return len(d.entries) - 1
	}
	found := d.starts[file]
	for i := found; i < len(d.entries) && int(d.entries[i].file) == file; i++ {
		if cmp.Or(d.entries[i].number(inset.Old), math.MaxInt) <= inset.Line {
			found = i
		}
	}
	return found
}

// Has reports whether the document shows a line, given by its new number or its old one.
func (d *Document) Has(file string, line int, old bool) bool {
	return d.fileNamed(file) >= 0 && d.entries[d.entryFor(Inset{File: file, Line: line, Old: old})].number(old) == line
}

func (e entry) number(old bool) int {
	if old {
		return e.Old
	}
	return e.New
}

// fitInsets returns how many rows the insets need under each entry.
func (s *sheet) fitInsets() map[int]int {
	gaps := map[int]int{}
	for i := range s.insets {
		inset := &s.insets[i]
		inset.height = inset.Fit(s.insetWidth())
		inset.row, inset.rows = gaps[inset.entry], int(math.Ceil(float64(inset.height+2*insetMargin)/s.rowHeight()))
		gaps[inset.entry] += inset.rows
	}
	return gaps
}

func (s *sheet) insetWidth() float32 { return max(s.Size().Width-insetLeft-barRoom, 200) }

func (s *sheet) placeInsets() {
	if s.empty() {
		return
	}
	for _, inset := range s.insets {
		middle := (float64(s.page.gapTop(inset.entry)+inset.row) + float64(inset.rows)/2 - s.row()) * s.rowHeight()
		kit.Put(inset.Content, insetLeft, float32(math.Round(middle-float64(inset.height)/2)), s.insetWidth(), inset.height)
	}
}
