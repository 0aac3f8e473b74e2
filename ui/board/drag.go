package board

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/ui/cardlist"
	"perch/ui/kit"
	"perch/ui/worklist"
)

// A card held within edge of either side scrolls the columns by scrollStep every scrollInterval.
const (
	edge, scrollStep float32 = 40, 40
	scrollInterval           = 80 * time.Millisecond
)

// drag is the card being dragged, if it has an id.
type drag struct {
	card       board.ID
	grip, at   fyne.Position
	ghost      *cardlist.CardView
	autoScroll kit.Timer
}

func (s *screen) startDrag(grip fyne.Position) {
	if c := s.cards.at(s.position); c.Error == "" {
		s.drag.card, s.drag.grip = c.ID, grip
		s.drag.ghost.Set(s.cardStateOf(c).face(s.shared.Now()))
		s.drag.ghost.Highlight(true, true)
		s.draw()
		s.drag.autoScroll.Start(scrollInterval, s.autoScroll)
	}
}

func (s *screen) moveDrag(to fyne.Position) {
	d := &s.drag
	if d.card == "" {
		return
	}
	d.at = to.Subtract(worklist.OnCanvas(s.columns.Scroll))
	corner := d.at.Add(s.columns.Position()).Subtract(d.grip)
	kit.Put(d.ghost, corner.X, corner.Y, s.columns.pitch()-cardlist.Gutter, cardlist.CardHeight)
	kit.SetVisible(s.panel, d.ghost, true)
	s.columns.setDropTarget(s.destination())
}

// destination is the column that the card would go to, which is None over its own, or once it has gone.
func (s *screen) destination() int {
	column := s.columns.at(s.drag.at)
	from, present := s.cards.find(s.drag.card)
	if !present || column == cardlist.None || s.index.Layout.Steps[column].Name == s.cards.at(from).Step {
		return cardlist.None
	}
	return column
}

func (s *screen) autoScroll() {
	switch c := s.columns; {
	case s.drag.at.X < edge:
		c.scrollTo(c.Offset.X - scrollStep)
	case s.drag.at.X > c.Size().Width-edge:
		c.scrollTo(c.Offset.X + scrollStep)
	}
	s.columns.setDropTarget(s.destination())
	s.drag.autoScroll.Start(scrollInterval, s.autoScroll)
}

func (s *screen) drop() {
	card, column := s.drag.card, s.destination()
	s.cancelDrag()
	if column != cardlist.None {
		s.move(card, s.index.Layout.Steps[column].Name)
	}
}

// cancelDrag ends a drag, and moves nothing.
func (s *screen) cancelDrag() {
	s.drag.card = ""
	s.drag.autoScroll.Stop()
	kit.SetVisible(s.panel, s.drag.ghost, false)
	s.columns.setDropTarget(cardlist.None)
	s.draw()
}
