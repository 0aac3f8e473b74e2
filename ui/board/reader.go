package board

import (
	"slices"

	"perch/internal/base/plain"
	"perch/ui/present"
	"perch/ui/worklist"
)

// read shows the current card whole.
func (s *screen) read() {
	c, commands := s.standingOf(s.piles.at(s.spot)), s.cardCommands()
	head := worklist.Head{Title: c.Title}
	if c.Fault != "" {
		head.Facts, head.Fault = present.Folder(c.Path, s.desk.Home), "This file cannot be read as a card, so Perch leaves it alone: "+c.Fault
	} else {
		head.Facts = plain.Join(string(c.ID), when(!c.astray, c.Step), c.face(s.desk.Now()).Detail)
		commands = slices.DeleteFunc(commands, func(k worklist.Keyed) bool { return k.Hint == "" }) // the rest are rare, and in the menu
	}
	s.reader.SetHead(head, commands)
	if c.Fault == "" && plain.FirstLine(c.Body) == "" {
		s.reader.Say("", "This card is only a title. E adds text.")
	} else {
		s.reader.SetText(c.Body)
	}
}
