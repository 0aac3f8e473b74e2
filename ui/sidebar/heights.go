package sidebar

import (
	"maps"
	"math"

	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/ui/present"
)

// measure gives each tile its height, and returns that of the column.
func (l *list) measure() float32 {
	if len(l.rows) == 0 {
		l.heights = nil
		return 0
	}
	wanted := make(map[sessions.ID]float32, len(l.rows))
	for _, row := range l.rows {
		var d *drawer
		if t := l.tiles[row.ID]; t != nil {
			d = t.drawer
		}
		wanted[row.ID] = l.density.wants(row, d)
	}
	held := len(l.heights) > 0 && l.isPointedAt()
	if held && !maps.Equal(wanted, l.heights) {
		l.keepHeights(wanted)
	}
	l.heights = wanted

	height := l.top(len(l.rows)) + l.density.margin - l.density.gap
	if held && l.scroll.Offset.Y > 0 { // a shorter column would scroll back
		height = max(height, l.scroll.Offset.Y+l.scroll.Size().Height)
	}
	return height
}

// keepHeights undoes the changes that would move what is under the pointer. Tiles above it
// keep their height, the one under it may grow, and those below are free.
func (l *list) keepHeights(wanted map[sessions.ID]float32) {
	pointer := l.pointerY()
	if pointer >= l.top(len(l.rows)) && pointer >= l.span(wanted, l.rows) && !math.IsInf(float64(pointer), 1) {
		return // it is on empty space, and will still be
	}
	var bottom float32
	for _, row := range l.rows {
		old, known := l.heights[row.ID]
		if !known || bottom > pointer {
			return
		}
		bottom += old + l.density.gap
		t := l.tiles[row.ID]
		if bottom > pointer || row.ID == l.roomFor || t != nil && t.drawer.isTypedIn() {
			wanted[row.ID] = max(wanted[row.ID], old)
		} else {
			wanted[row.ID] = old
		}
	}
}

func (l *list) isPointedAt() bool {
	return l.sidebar.hasPointer || l.sidebar.hinted.entered || l.dragged != nil
}

// fixedRows counts the rows down to the one that is under the pointer, or being renamed.
func (l *list) fixedRows() int {
	fixed := present.Index(l.rows, l.sidebar.editor.id) + 1
	if !l.isPointedAt() {
		return fixed
	}
	pointer := l.pointerY()
	if math.IsInf(float64(pointer), 1) {
		return len(l.rows)
	}
	var bottom float32
	for i, row := range l.rows {
		bottom += l.heights[row.ID] + l.density.gap
		if pointer >= 0 && pointer < bottom {
			return max(fixed, i+1)
		}
	}
	return fixed
}

// pointerY is the pointer's place in the column. It is negative where no change
// of height can disturb the pointer, and infinite where any would.
func (l *list) pointerY() float32 {
	s := l.sidebar
	y := float32(s.overlay.Pointer().Y-s.overlay.Frame().Min.Y)/s.overlay.Window().Canvas().Scale() - l.scroll.Position().Y
	floating := s.layout.Dock == settings.Floating
	switch {
	case l.dragged != nil, floating && y >= min(l.scroll.Size().Height, l.top(len(l.rows))):
		return float32(math.Inf(1))
	case y < 0, y >= l.scroll.Size().Height:
		return -1
	}
	return y + l.scroll.Offset.Y
}

// top is where the tile at an index starts.
func (l *list) top(index int) float32 { return l.span(l.heights, l.rows[:index]) }

func (l *list) span(heights map[sessions.ID]float32, rows []present.Row) (sum float32) {
	for _, row := range rows {
		sum += heights[row.ID] + l.density.gap
	}
	return sum
}

// makeRoom lets a tile grow wherever the pointer is, because the user has selected it.
func (s *Sidebar) makeRoom(id sessions.ID) {
	s.list.roomFor = id
	s.draw()
	s.list.roomFor = ""
}
