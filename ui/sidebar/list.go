package sidebar

import (
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// list is the scrolling column of tiles. Only those in view are drawn or updated.
type list struct {
	sidebar *Sidebar
	scroll  *container.Scroll
	column  *fyne.Container

	rows    []present.Row
	density density
	height  float32
	tiles   map[sessions.ID]*tile

	dragged *tile
	// dragFrom is the pointer's place in the dragged tile, and dragTop where that puts the tile.
	dragFrom, dragTop float32
}

func newList(s *Sidebar) *list {
	l := &list{sidebar: s, tiles: map[sessions.ID]*tile{}}
	l.column = &fyne.Container{Layout: l, Objects: []fyne.CanvasObject{s.editor.Field}}
	l.scroll = container.NewVScroll(l.column)
	l.scroll.OnScrolled = func(fyne.Position) {
		s.hideHint()
		l.place()
	}
	return l
}

// Layout and MinSize make the list its column's layout.
func (l *list) Layout([]fyne.CanvasObject, fyne.Size) { l.place() }
func (l *list) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, l.height) }

func (l *list) set(rows []present.Row, d density) {
	l.rows, l.density = rows, d
	count := len(l.tiles)
	maps.DeleteFunc(l.tiles, func(id sessions.ID, _ *tile) bool { return present.Index(rows, id) < 0 })
	if len(l.tiles) != count {
		l.restack()
	}
	if height := l.top(len(rows)) + d.margin - d.gap; height != l.height {
		l.height = height
		l.scroll.Refresh()
	}
	l.place()
}

// top is where the tile at an index starts.
func (l *list) top(index int) float32 { return float32(index) * (l.density.height + l.density.gap) }

func (l *list) place() {
	s, d, view := l.sidebar, l.density, l.scroll.Size()
	for i, row := range l.rows {
		t, top := l.tiles[row.ID], l.top(i)
		if t != nil && t == l.dragged {
			top = l.dragTop
		}
		inView := top+d.height > l.scroll.Offset.Y && top < l.scroll.Offset.Y+view.Height
		if t == nil && inView {
			t = newTile(l)
			l.tiles[row.ID] = t
			l.restack()
		}
		if inView {
			t.set(look{row, d, row.ID == s.selected || t == l.dragged, s.hasKeyboard && row.ID == s.cursor && s.editor.id == ""})
			kit.Put(t, d.margin, top, view.Width-2*d.margin, d.height)
		}
		if t != nil {
			kit.Reveal(l.column, t, inView)
		}
		if row.ID == s.editor.id {
			left, height := d.margin+nameLeft-6, s.editor.MinSize().Height
			kit.Put(s.editor.Field, left, max(top+(d.firstLine-height)/2, 0), view.Width-left-d.margin-2, height)
		}
	}
}

// restack rebuilds the column, with what may overlap the other tiles on top.
func (l *list) restack() {
	objects := make([]fyne.CanvasObject, 0, len(l.tiles)+1)
	for _, row := range l.rows {
		if t := l.tiles[row.ID]; t != nil && t != l.dragged {
			objects = append(objects, t)
		}
	}
	if l.dragged != nil {
		objects = append(objects, l.dragged)
	}
	objects = append(objects, l.sidebar.editor.Field)
	l.column.Objects = objects
	canvas.Refresh(l.sidebar.back)
}

// reveal scrolls until a session's tile is in view, and returns it.
func (l *list) reveal(id sessions.ID) *tile {
	if i := present.Index(l.rows, id); i >= 0 {
		kit.ScrollTo(l.scroll, l.top(i), l.density.height+l.density.margin)
		l.place()
	}
	return l.tiles[id]
}

func (l *list) drag(t *tile, e *fyne.DragEvent) {
	pointer := e.AbsolutePosition.Y - l.scroll.Position().Y + l.scroll.Offset.Y
	if l.dragged == nil {
		if l.dragFrom == 0 {
			l.dragFrom = pointer - e.Dragged.DY - t.Position().Y
		}
		if slip := pointer - l.dragFrom - t.Position().Y; max(slip, -slip) < dragSlack {
			return
		}
		l.dragged = t
		l.sidebar.hideHint()
		l.sidebar.menu.Close()
		l.restack()
	}
	l.dragTop = min(max(pointer-l.dragFrom, 0), l.top(len(l.rows)-1))
	l.sidebar.shift(t.ID, int(l.dragTop/l.top(1)+0.5))
	l.reveal(t.ID)
}

// drop ends a drag. One that went nowhere was an unsteady click.
func (l *list) drop(t *tile) {
	moved := l.dragged != nil
	l.dragged, l.dragFrom = nil, 0
	if !moved {
		t.Tapped(nil)
		return
	}
	l.place()
	l.sidebar.settle(t.ID)
}
