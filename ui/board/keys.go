package board

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/ui/worklist"
)

// TypedKey has the keys that make no character.
func (s *screen) TypedKey(key fyne.KeyName) {
	switch field := s.shared.typeahead.Field(s.shared.Now()); {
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
		s.emptyState.TypedKey(key)
	}
}

func (s *screen) typedOnCard(key fyne.KeyName) {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		s.setReading(!s.reading)
	case fyne.KeyDelete:
		s.remove(*s.cards.at(s.position))
	case desktop.KeyMenu:
		s.TypedCharacter(worklist.MenuKey)
	case fyne.KeyLeft:
		s.changeColumn(-1)
	case fyne.KeyRight:
		s.changeColumn(1)
	default:
		// Beside the reader, the arrows go from card to card. The other keys scroll its text.
		browses := s.columns.Visible() && (key == fyne.KeyUp || key == fyne.KeyDown)
		if s.reading && !browses {
			s.reader.Text.Scroll(key)
		} else if row, moves := s.columns.lists[s.position.column].Step(s.position.row, key); moves {
			s.selectCard(position{s.position.column, row})
		}
	}
}

func (s *screen) changeColumn(direction int) {
	if to, found := s.cards.nearest(position{s.position.column + direction, s.position.row}, direction); found {
		s.selectCard(to)
	}
}

// TypedCharacter has the letters, which are free here as no terminal has the keyboard.
func (s *screen) TypedCharacter(r rune) {
	switch field := s.shared.typeahead.Field(s.shared.Now()); {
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
	s.columns.reveal(s.position)
	if row := s.columns.lists[s.position.column].Row(s.position.row); row != nil && s.columns.Visible() {
		return worklist.Under(row)
	}
	return worklist.Under(s.reader.More)
}

func (s *screen) escape() {
	switch {
	case s.drag.card != "":
		s.cancelDrag()
	case s.reading:
		s.setReading(false)
	default:
		s.clearFilter()
	}
}

func (s *screen) setReading(reading bool) {
	s.reading = reading
	s.selectCard(s.position)
}

func (s *screen) focusFilter() {
	s.host.Canvas().Focus(s.filter)
	s.filter.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (s *screen) clearFilter() { s.filter.SetText("") }

func (s *screen) applyFilter(string) {
	s.refilter()
	s.columns.reveal(s.position)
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
