package sidebar

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// moveByOne moves a tile up or down by one.
func (s *Sidebar) moveByOne(id sessions.ID, by int) {
	s.hideHint()
	s.shift(id, present.Index(s.rows, id)+by)
	s.list.reveal(id)
	s.saveOrder(id)
}

// shift moves a tile on the screen only, and no further than its group reaches.
func (s *Sidebar) shift(id sessions.ID, to int) {
	from := present.Index(s.rows, id)
	if from < 0 || s.rows[from].Heading != nil || s.rows[from].Outside != nil {
		return
	}
	first, last := s.list.group(from)
	to = min(max(to, first), last)
	if to != from {
		row := s.rows[from]
		s.rows = slices.Insert(slices.Delete(s.rows, from, from+1), to, row)
		s.list.set(s.rows, s.density())
	}
}

// saveOrder saves the place that a row has been shifted to.
func (s *Sidebar) saveOrder(id sessions.ID) {
	if rank := present.Rank(s.rows, s.sessions, id); rank >= 0 {
		s.commands.Move(id, rank)
	}
}

// group returns the first and the last of the tiles that share a heading with the one at an index.
func (l *list) group(index int) (first, last int) {
	for first = index; first > 0 && l.rows[first-1].Heading == nil; {
		first--
	}
	for last = index; last+1 < len(l.rows) && l.rows[last+1].Heading == nil; {
		last++
	}
	return first, last
}

func (l *list) drag(t *tile, e *fyne.DragEvent) {
	pointer := e.AbsolutePosition.Y - l.scroll.Position().Y + l.scroll.Offset.Y
	if l.dragged == nil {
		if l.dragFrom == 0 {
			l.dragFrom = pointer - e.Dragged.DY - t.Position().Y
		}
		if slip := pointer - l.dragFrom - t.Position().Y; max(slip, -slip) < kit.DragSlack {
			return
		}
		l.dragged = t
		l.sidebar.hideHint()
		l.sidebar.menu.Close()
		l.restack()
	}
	at := present.Index(l.rows, t.ID)
	if at < 0 {
		return
	}
	first, last := l.group(at)
	l.dragTop = min(max(pointer-l.dragFrom, l.top(first)), l.top(last+1)-l.heights[t.ID]-l.density.gap)
	l.sidebar.shift(t.ID, l.dropIndex(t.ID))
	l.reveal(t.ID)
}

// dropIndex is the index nearest to where a tile is being dragged.
func (l *list) dropIndex(id sessions.ID) (index int) {
	var top float32
	for _, row := range l.rows {
		if row.ID == id {
			continue
		}
		step := l.heights[row.ID] + l.density.gap
		if top+step/2 > l.dragTop {
			break
		}
		top, index = top+step, index+1
	}
	return index
}

// drop ends a drag. One that went nowhere was a click that moved slightly.
func (l *list) drop(t *tile) {
	moved := l.dragged != nil
	l.dragged, l.dragFrom = nil, 0
	if !moved {
		t.Tapped(nil)
		return
	}
	l.place()
	l.sidebar.saveOrder(t.ID)
}
