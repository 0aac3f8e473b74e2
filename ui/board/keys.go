package board

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/ui/worklist"
)

// TypedKey has the keys that make no character.
func (s *screen) TypedKey(key fyne.KeyName) {
	switch field := s.desk.handover.Field(s.desk.Now()); {
	case field != nil:
		field.TypedKey(&fyne.KeyEvent{Name: key})
	case key == fyne.KeyEscape:
		s.escape()
	case s.drag.card != "":
	case key == fyne.KeyF10:
		s.showBoardMenu()
	case s.current != "":
		s.typedOnCard(key)
	default:
		s.placard.TypedKey(key)
	}
}

func (s *screen) typedOnCard(key fyne.KeyName) {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		s.setReading(!s.reading)
	case fyne.KeyDelete:
		s.remove(*s.piles.at(s.spot))
	case desktop.KeyMenu:
		s.TypedCharacter(worklist.MenuKey)
	case fyne.KeyLeft:
		s.cross(-1)
	case fyne.KeyRight:
		s.cross(1)
	default:
		// Beside the reader, the arrows go from card to card. The other keys scroll its text.
		browses := s.columns.Visible() && (key == fyne.KeyUp || key == fyne.KeyDown)
		if s.reading && !browses {
			s.reader.Text.Scroll(key)
		} else if row, moves := s.columns.lists[s.spot.column].Step(s.spot.row, key); moves {
			s.point(spot{s.spot.column, row})
		}
	}
}

func (s *screen) cross(direction int) {
	if to, found := s.piles.seek(spot{s.spot.column + direction, s.spot.row}, direction); found {
		s.point(to)
	}
}

// TypedCharacter has the letters, which are free here as no terminal has the keyboard.
func (s *screen) TypedCharacter(r rune) {
	switch field := s.desk.handover.Field(s.desk.Now()); {
	case field != nil:
		field.TypedRune(r)
	case s.drag.card != "":
	case r == '/':
		s.focusFilter()
	case r == worklist.MenuKey && s.current != "":
		s.showCardMenu(s.menuPlace())
	default:
		s.commands().Press(r)
	}
}

// menuPlace is where the current card's menu opens when a key calls for it.
func (s *screen) menuPlace() fyne.Position {
	s.columns.reveal(s.spot)
	if row := s.columns.lists[s.spot.column].Row(s.spot.row); row != nil && s.columns.Visible() {
		return worklist.Under(row)
	}
	return worklist.Under(s.reader.More)
}

func (s *screen) escape() {
	switch {
	case s.drag.card != "":
		s.letGo()
	case s.reading:
		s.setReading(false)
	default:
		s.clearFilter()
	}
}

func (s *screen) setReading(reading bool) {
	s.reading = reading
	s.point(s.spot)
}

func (s *screen) focusFilter() {
	s.host.Canvas().Focus(s.filter)
	s.filter.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (s *screen) clearFilter() { s.filter.SetText("") }

func (s *screen) sift(string) {
	s.deal()
	s.columns.reveal(s.spot)
}

func (s *screen) typedInFilter(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyEscape:
		s.clearFilter()
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyTab, fyne.KeyDown, fyne.KeyUp:
	default:
		return false
	}
	s.host.TakeKeyboard()
	return true
}
