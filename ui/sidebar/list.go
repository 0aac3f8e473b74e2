package sidebar

import (
	"image"
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

// list is the scrolling column of tiles. Only those in view are drawn or updated.
type list struct {
	sidebar *Sidebar
	scroll  *container.Scroll
	column  *fyne.Container
	// above and below lie over its two ends.
	above, below *waitingTag

	rows     []present.Row
	density  density
	height   float32
	tiles    map[sessions.ID]*tile
	headings map[sessions.ID]*heading
	heights  map[sessions.ID]float32
	// roomFor is a tile that may grow although that moves what is under the pointer.
	roomFor sessions.ID

	dragged *tile
	// dragFrom is the pointer's place in the dragged tile, and dragTop where that puts the tile.
	dragFrom, dragTop float32
}

func newList(s *Sidebar) *list {
	l := &list{sidebar: s, tiles: map[sessions.ID]*tile{}, headings: map[sessions.ID]*heading{}}
	l.column = &fyne.Container{Layout: l, Objects: []fyne.CanvasObject{s.editor.Field}}
	l.above, l.below = newWaitingTag(l, glyph.Above), newWaitingTag(l, glyph.Down)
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
	if d != l.density {
		l.heights = nil
	}
	l.rows, l.density = rows, d
	count := len(l.tiles) + len(l.headings)
	maps.DeleteFunc(l.headings, func(id sessions.ID, _ *heading) bool { return present.Index(rows, id) < 0 })
	maps.DeleteFunc(l.tiles, func(id sessions.ID, t *tile) bool {
		gone := present.Index(rows, id) < 0
		if gone {
			t.drawer.set(present.Row{Gone: true})
		}
		return gone
	})
	if len(l.tiles)+len(l.headings) != count {
		l.restack()
	}
	for _, row := range rows {
		// A drawer counts towards the height even out of view.
		if l.tiles[row.ID] != nil || row.Request.ID != "" || row.CutOff || len(row.Queue) > 0 || row.HeldPrompt.Exists() {
			l.tile(row.ID).drawer.set(row)
		}
	}
	if height := l.measure(); height != l.height {
		l.height = height
		l.scroll.Refresh()
	}
	l.place()
}

// tile returns a session's tile, which is made when it is first needed.
func (l *list) tile(id sessions.ID) *tile {
	if l.tiles[id] == nil {
		l.tiles[id] = newTile(l, id)
		l.restack()
	}
	return l.tiles[id]
}

func (l *list) heading(id sessions.ID) *heading {
	if l.headings[id] == nil {
		l.headings[id] = newHeading(l.sidebar)
		l.restack()
	}
	return l.headings[id]
}

// hasDropped reports whether an object is a tile or a heading that has left the list.
func (l *list) hasDropped(o fyne.CanvasObject) bool {
	switch o := o.(type) {
	case *tile:
		return l.tiles[o.ID] != o
	case *heading:
		return l.headings[o.ID] != o
	}
	return false
}

func (l *list) place() {
	s, d, view := l.sidebar, l.density, l.scroll.Size()
	var next float32
	for _, row := range l.rows {
		t, top, height := l.tiles[row.ID], next, l.heights[row.ID]
		next += height + d.gap
		if t != nil && t == l.dragged {
			top = l.dragTop
		}
		inView := top+height > l.scroll.Offset.Y && top < l.scroll.Offset.Y+view.Height
		cursor := s.hasKeyboard && row.ID == s.cursor && s.editor.id == ""
		if row.Heading != nil {
			h := l.heading(row.ID)
			h.set(tileState{row, d, height, false, cursor})
			kit.Put(h, d.margin, top, view.Width-2*d.margin, height)
		} else if inView {
			t = l.tile(row.ID)
			t.set(tileState{row, d, height, row.ID == s.selected || t == l.dragged, cursor})
			kit.Put(t, d.margin, top, view.Width-2*d.margin, height)
		}
		if t != nil {
			kit.SetVisible(l.column, t, inView)
			y := l.scroll.Position().Y - l.scroll.Offset.Y + top + t.drawer.panel.Position().Y
			t.drawer.guard.SetPosition(s.overlay.Frame().Min.Add(image.Pt(0, native.Pixels(s.overlay, y))))
		}
		if row.ID == s.editor.id {
			left, height := d.margin+nameLeft-6, s.editor.MinSize().Height
			kit.Put(s.editor.Field, left, max(top+(d.firstLine-height)/2, 0), view.Width-left-d.margin-2, height)
		}
	}
	l.placeWaitingTags()
}

// restack rebuilds the column, with what may overlap the other tiles on top.
func (l *list) restack() {
	objects := make([]fyne.CanvasObject, 0, len(l.tiles)+1)
	for _, row := range l.rows {
		if t := l.tiles[row.ID]; t != nil && t != l.dragged {
			objects = append(objects, t)
		} else if h := l.headings[row.ID]; h != nil {
			objects = append(objects, h)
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
		l.scrollTo(l.top(i), l.heights[id]+l.density.margin)
	}
	return l.tiles[id]
}

// revealDrawer is reveal, and reports whether the tile's drawer is open.
func (l *list) revealDrawer(id sessions.ID) bool {
	i, t := present.Index(l.rows, id), l.tiles[id]
	if i < 0 || t == nil {
		return false
	}
	l.scrollTo(l.top(i), l.heights[id])
	return t.drawer.panel.Visible()
}

// scrollTo brings a band into view, and then out from under the waiting tags that this leaves.
func (l *list) scrollTo(top, height float32) {
	kit.ScrollTo(l.scroll, top, height)
	l.place()
	kit.ScrollTo(l.scroll, top-l.above.room(), l.above.room()+height+l.below.room())
	l.place()
}

// resetClickGuards restarts each tile's click delay, as it has just been uncovered.
func (l *list) resetClickGuards() {
	for _, t := range l.tiles {
		t.drawer.guard.Reset()
	}
}
