package terminal

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"perch/internal/vt"
	"perch/ui/kit"
	"perch/ui/terminal/raster"
)

// background fills what the rows leave bare. One rectangle behind them all would be simpler,
// but without a GPU, shading those pixels twice adds a third to a full frame.
type background struct{ fyne.Container }

// surround makes every piece a unit too large, so that rounding leaves no seam.
func (g *background) surround(rows [][]raster.Cell, at geometry, size fyne.Size) {
	used := 0
	fill := func(x0, y0, x1, y1 float32) {
		if used == len(g.Objects) {
			g.Objects = append(g.Objects, canvas.NewRectangle(vt.Background()))
		}
		kit.Put(g.Objects[used], x0, y0, x1-x0, y1-y0)
		used++
	}
	fill(0, 0, size.Width, at.origin.Y+1)
	fill(0, 0, at.origin.X+1, size.Height)
	fill(0, at.position(len(rows)).Y-1, size.Width, size.Height)
	for y, row := range rows {
		fill(at.origin.X+at.size(len(row), 0).Width-1, at.position(y).Y-1, size.Width, at.position(y+1).Y+1)
	}
	g.Objects = g.Objects[:used]
}
