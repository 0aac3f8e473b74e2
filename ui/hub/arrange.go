package hub

import (
	"math"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

// tileAspect is the shape that a tile comes closest to: terminals read best wide.
const tileAspect = 1.8

// arrangement is a grid of equal tiles, which may be taller than its room.
type arrangement struct {
	cols, rows int
	// pitch is a tile with one gap.
	pitch fyne.Size
}

// arrange fits n tiles of at least a size into a room, and scrolls only when they cannot all fit.
func arrange(n int, room, least fyne.Size) arrangement {
	room, least = room.SubtractWidthHeight(gap, gap), least.AddWidthHeight(gap, gap)
	var best arrangement
	bestScore := float32(math.Inf(-1))
	for cols := 1; cols == 1 || cols <= min(n, int(room.Width/least.Width)); cols++ {
		rows := max((n+cols-1)/cols, 1)
		pitch := fyne.NewSize(room.Width/float32(cols), room.Height/float32(rows))
		score := min(pitch.Width, pitch.Height*tileAspect)
		if pitch.Height < least.Height {
			// Half a row shows that there is more below.
			score, pitch.Height = pitch.Height-least.Height, room.Height/(max(float32(int(room.Height/least.Height-0.5)), 1)+0.5)
		}
		if score > bestScore {
			best, bestScore = arrangement{cols, rows, pitch}, score
		}
	}
	return best
}

// put places the nth tile on whole units, which keeps its text sharp.
func (a arrangement) put(tile fyne.CanvasObject, n int) {
	corner := func(col, row int) (x, y float32) {
		return float32(int(float32(col) * a.pitch.Width)), float32(int(float32(row) * a.pitch.Height))
	}
	left, top := corner(n%a.cols, n/a.cols)
	right, bottom := corner(n%a.cols+1, n/a.cols+1)
	kit.Put(tile, left+gap, top+gap, right-left-gap, bottom-top-gap)
}

func (a arrangement) height() float32 { return float32(int(float32(a.rows)*a.pitch.Height)) + gap }

func (d *deck) place() {
	room := d.panel.Size()
	kit.SetVisible(d.panel, d.empty.Container, len(d.slots) == 0)
	d.empty.Resize(room)
	if d.broadcast.Visible() {
		room.Height -= broadcastHeight
		kit.Put(d.broadcast.Container, 0, room.Height, room.Width, broadcastHeight)
	}
	grid := arrange(len(d.slots), room, d.hub.Terminals.SmallestTile(d.Canvas()))
	for i, s := range d.slots {
		grid.put(s.tile, i)
	}
	d.tiles.Resize(room)
	d.tiles.SetHeight(grid.height())
	d.showThoseOnView()
}

// showThoseOnView stops parsing and drawing for tiles that are out of view, except the
// one that may get keys.
func (d *deck) showThoseOnView() {
	top := d.tiles.Offset.Y
	for _, s := range d.slots {
		y := s.tile.Position().Y
		shown := s.id == d.current || y+s.tile.Size().Height > top && y < top+d.tiles.Size().Height
		kit.SetVisible(d.panel, s.tile, shown)
		s.tile.SetInSight(shown && d.inSight)
	}
	d.placeWaitingTags()
}
