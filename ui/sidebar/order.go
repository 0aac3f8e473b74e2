package sidebar

import (
	"slices"

	"perch/sessions"
	"perch/ui/present"
)

// nudge moves a tile up or down by one.
func (s *Sidebar) nudge(id sessions.ID, by int) {
	s.hideHint()
	s.shift(id, present.Index(s.rows, id)+by)
	s.list.reveal(id)
	s.settle(id)
}

// shift moves a row on the screen only.
func (s *Sidebar) shift(id sessions.ID, to int) {
	if from := present.Index(s.rows, id); from >= 0 && to >= 0 && to < len(s.rows) && to != from {
		row := s.rows[from]
		s.rows = slices.Insert(slices.Delete(s.rows, from, from+1), to, row)
		s.list.set(s.rows, s.density())
	}
}

// settle saves the place that a row has been shifted to.
func (s *Sidebar) settle(id sessions.ID) {
	live := slices.DeleteFunc(slices.Clone(s.rows), func(r present.Row) bool { return r.Gone })
	if i := present.Index(live, id); i >= 0 {
		s.commands.Move(id, i)
	}
}
