package board

import (
	"slices"

	"perch/internal/base/plain"
	"perch/ui/present"
	"perch/ui/worklist"
)

// read shows the current card whole.
func (s *screen) read() {
	c, commands := s.cardStateOf(s.cards.at(s.position)), s.cardCommands()
	head := worklist.Head{Title: c.Title}
	if c.Error != "" {
		head.Details, head.Error = present.Folder(c.Path, s.shared.Home), "This file cannot be read as a card, so Perch leaves it alone: "+c.Error
	} else {
		head.Details = plain.Join(string(c.ID), when(!c.unknownStep, c.Step), c.face(s.shared.Now()).Detail)
		commands = slices.DeleteFunc(commands, func(k worklist.Keyed) bool { return k.Hint == "" }) // the rest are rare, and in the menu
	}
	s.reader.SetHead(head, commands)
	if c.Error == "" && plain.FirstLine(c.Body) == "" {
		s.reader.ShowEmpty("", "This card is only a title. E adds text.")
	} else {
		s.reader.SetText(c.Body)
	}
}
