package terminal

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/ui/terminal/raster"
)

// A strip is the texture of one row, without its blank end.
type strip struct {
	*canvas.Raster
	cells []raster.Cell
	taken bool // by a row of the frame being shown
}

// strips keeps a texture for each row on view. A row is matched to a texture by what
// it shows, not by where it is, so any kind of scrolling moves textures and paints
// only the new rows, even when the program does it by redrawing the screen.
type strips struct {
	canvas  fyne.Canvas
	glyphs  *raster.Set
	all     []*strip
	scratch image.RGBA // shared, as Fyne uploads each image before it asks for the next
}

// show puts rows on view, where the geometry says.
func (s *strips) show(rows [][]raster.Cell, at geometry) {
	if s.glyphs != at.glyphs {
		s.glyphs = at.glyphs
		s.repaint()
	}
	for len(s.all) < len(rows) {
		s.all = append(s.all, s.newStrip())
	}
	for _, st := range s.all {
		st.taken = false
	}

	// Rows that stayed put choose first, so that a screen of equal rows moves nothing.
	stayed := func(st *strip, y int) bool { return st.Position() == at.position(y) && slices.Equal(st.cells, rows[y]) }
	moved := func(st *strip, y int) bool { return slices.Equal(st.cells, rows[y]) }
	spare := func(*strip, int) bool { return true }
	placed := make([]bool, len(rows))
	for _, suits := range []func(*strip, int) bool{stayed, moved, spare} {
		for y := range rows {
			if placed[y] {
				continue
			}
			if i := slices.IndexFunc(s.all, func(st *strip) bool { return !st.taken && suits(st, y) }); i >= 0 {
				s.all[i].taken, placed[y] = true, true
				s.all[i].Move(at.position(y))
				s.fill(s.all[i], rows[y], at)
			}
		}
	}
	for _, st := range s.all {
		if !st.taken {
			s.fill(st, nil, at)
		}
	}
}

func (s *strips) fill(st *strip, cells []raster.Cell, at geometry) {
	st.Resize(at.size(len(cells), min(len(cells), 1)))
	if !slices.Equal(st.cells, cells) {
		st.cells = append(st.cells[:0], cells...)
		s.canvas.Refresh(st.Raster)
	}
}

// repaint is for when the same cells have come to look different.
func (s *strips) repaint() {
	for _, st := range s.all {
		s.canvas.Refresh(st.Raster)
	}
}

// release frees the textures and what they were made from.
func (s *strips) release() {
	for _, st := range s.all {
		st.cells = nil
	}
	s.scratch = image.RGBA{}
	s.repaint()
}

func (s *strips) newStrip() *strip {
	st := &strip{}
	st.Raster = canvas.NewRaster(func(int, int) image.Image {
		s.glyphs.Paint(&s.scratch, st.cells)
		return &s.scratch
	})
	st.ScaleMode = canvas.ImageScalePixels
	return st
}
