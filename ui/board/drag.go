package board

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/ui/cardlist"
	"perch/ui/kit"
	"perch/ui/worklist"
)

// Held within edge of either side, a card scrolls the columns by a stride at each beat.
const (
	edge, stride float32 = 40, 40
	beat                 = 80 * time.Millisecond
)

// drag is the card that the pointer carries, if it has an id.
type drag struct {
	card     board.ID
	grip, at fyne.Position
	ghost    *cardlist.Face
	creep    kit.Timer
}

func (s *screen) lift(grip fyne.Position) {
	if c := s.piles.at(s.spot); c.Fault == "" {
		s.drag.card, s.drag.grip = c.ID, grip
		s.drag.ghost.Set(s.standingOf(c).face(s.desk.Now()))
		s.drag.ghost.Light(true, true)
		s.draw()
		s.drag.creep.Start(beat, s.creep)
	}
}

func (s *screen) carry(to fyne.Position) {
	d := &s.drag
	if d.card == "" {
		return
	}
	d.at = to.Subtract(worklist.OnCanvas(s.columns.Scroll))
	corner := d.at.Add(s.columns.Position()).Subtract(d.grip)
	kit.Put(d.ghost, corner.X, corner.Y, s.columns.pitch()-cardlist.Gutter, cardlist.CardHeight)
	kit.Reveal(s.panel, d.ghost, true)
	s.columns.aim(s.destination())
}

// destination is the column that the card would go to, which is None over its own, or once it has gone.
func (s *screen) destination() int {
	column := s.columns.at(s.drag.at)
	from, present := s.piles.find(s.drag.card)
	if !present || column == cardlist.None || s.pack.Layout.Steps[column].Name == s.piles.at(from).Step {
		return cardlist.None
	}
	return column
}

func (s *screen) creep() {
	switch c := s.columns; {
	case s.drag.at.X < edge:
		c.scrollTo(c.Offset.X - stride)
	case s.drag.at.X > c.Size().Width-edge:
		c.scrollTo(c.Offset.X + stride)
	}
	s.columns.aim(s.destination())
	s.drag.creep.Start(beat, s.creep)
}

func (s *screen) drop() {
	card, column := s.drag.card, s.destination()
	if s.letGo(); column != cardlist.None {
		s.move(card, s.pack.Layout.Steps[column].Name)
	}
}

// letGo ends a drag, and moves nothing.
func (s *screen) letGo() {
	s.drag.card = ""
	s.drag.creep.Stop()
	kit.Reveal(s.panel, s.drag.ghost, false)
	s.columns.aim(cardlist.None)
	s.draw()
}
