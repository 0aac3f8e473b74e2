package terminal

import (
	"math"

	"fyne.io/fyne/v2"

	"perch/internal/feature/settings"
	"perch/sessions/keeper"
	"perch/ui/terminal/raster"
)

// The room around the cells. The scrollbar lives in the right margin.
const (
	marginX float32 = 12
	marginY float32 = 8
)

// geometry converts between cells and Fyne's units. Cells are whole device pixels and
// start on one, so textures are never stretched and rows neither gap nor overlap.
type geometry struct {
	glyphs *raster.Set
	scale  float32       // device pixels to a unit
	origin fyne.Position // of the first cell, within the grid
}

// geometry has no origin yet.
func (h *host) geometry(font settings.Terminal, cropped bool, c fyne.Canvas) geometry {
	size, scale := font.FontSize, pixelScale(c)
	if cropped {
		size = max(math.Round(size*croppedText), settings.MinFontSize)
	}
	return geometry{glyphs: h.fonts.Set(font.Font, size*float64(scale)), scale: scale}
}

// pixelScale includes the Retina factor, which Canvas.Scale leaves out.
func pixelScale(c fyne.Canvas) float32 {
	const far = 1000
	x, _ := c.PixelCoordinateForPosition(fyne.NewPos(far, 0))
	return float32(x) / far
}

// snappedOrigin returns the origin for a grid whose corner is at a place in its pane, which
// should itself start on a pixel.
func snappedOrigin(corner fyne.Position, scale float32) fyne.Position {
	snap := func(v float32) float32 { return float32(math.Floor(float64(v*scale))) / scale }
	return fyne.NewPos(snap(corner.X+marginX), snap(corner.Y+marginY)).Subtract(corner)
}

func (g geometry) size(cols, rows int) fyne.Size {
	return fyne.NewSize(float32(cols*g.glyphs.Width)/g.scale, float32(rows*g.glyphs.Height)/g.scale)
}

func (g geometry) position(row int) fyne.Position { return g.origin.AddXY(0, g.size(0, row).Height) }

// room returns the size of a grid that holds so many cells.
func (g geometry) room(cells keeper.Size) fyne.Size {
	return g.size(cells.Cols, cells.Rows).AddWidthHeight(2*marginX, 2*marginY)
}

// fit is the reverse of room. It forgives the pixel that Fyne's rounding may take from a window.
func (g geometry) fit(room fyne.Size) keeper.Size {
	cols, rows := g.cells(room.Width-2*marginX+1, room.Height-2*marginY+1)
	return keeper.Size{Cols: max(int(cols), 1), Rows: max(int(rows), 1)}
}

// at returns the column and row of a position, with fractions. They may lie outside the grid.
func (g geometry) at(p fyne.Position) (col, row float64) {
	return g.cells(p.X-g.origin.X, p.Y-g.origin.Y)
}

func (g geometry) cells(width, height float32) (cols, rows float64) {
	cell := g.size(1, 1)
	return float64(width / cell.Width), float64(height / cell.Height)
}
