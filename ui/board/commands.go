package board

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/service"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/worklist"
)

// cardCommands act on the card that is selected now, even if the selection changes before they run.
func (s *screen) cardCommands() (keys worklist.Keys) {
	if s.current == "" {
		return nil
	}
	c := s.cardStateOf(s.cards.at(s.position))
	if c.Error == "" {
		keys = append(keys, worklist.Start(c.live(), func() { s.start(c.ID, false) }))
		if !c.live() {
			keys = keys.With("W", "Start in a worktree", "in a worktree", func() { s.start(c.ID, true) })
		}
		keys = keys.With("E", "Edit…", "edits", func() { s.edit(c.ID) })
	}
	return keys.
		With("O", "Open the file", when(c.Error != "", "opens the file"), func() { s.shared.Commands.OpenBoardFile(s.workspace, c.Path) }).
		With("Delete", "Remove…", "", func() { s.remove(c.Card) }).
		About(c.Title)
}

func (s *screen) commands() worklist.Keys {
	return s.cardCommands().With("N", "New card…", "adds", s.compose)
}

// moveCommands has one for each step, of which the current card's own is disabled.
func (s *screen) moveCommands() (table kit.Commands) {
	c := s.cards.at(s.position)
	if c == nil || c.Error != "" {
		return nil
	}
	for column, step := range s.index.Layout.Steps {
		move := kit.Command{Label: "Move to " + step.Name, Detail: c.Title, Disabled: step.Name == c.Step, Run: func() { s.move(c.ID, step.Name) }}
		switch {
		case s.host.Canvas().Focused() == s.filter: // where these keys select words
		case column == s.position.column-1:
			move.Chords = kit.On(fyne.KeyLeft)
		case column == s.position.column+1:
			move.Chords = kit.On(fyne.KeyRight)
		}
		table = append(table, move)
	}
	return table
}

func (s *screen) changeFolder() kit.Command {
	return kit.Command{Label: "Change the cards’ folder…", Run: func() { s.shared.editFolder(s.workspace, s.index) }}
}

// errorCommands are for a board that cannot be read.
func (s *screen) errorCommands() kit.Commands {
	file := filepath.Join(s.index.Dir, board.LayoutFile)
	return kit.Commands{
		{Label: "Open " + board.LayoutFile, Disabled: !strings.Contains(s.index.Error+s.index.Warning, board.LayoutFile), Run: func() { s.shared.Commands.OpenBoardFile(s.workspace, file) }},
		s.changeFolder(),
	}.Enabled()
}

func (s *screen) boardCommands() kit.Commands {
	switch p := s.index; {
	case p == nil:
		return nil
	case p.Error != "":
		return s.errorCommands()
	default:
		return kit.Commands{
			{Label: "Edit steps and kinds…", Run: func() { s.shared.editLayout(s.workspace, p.Layout) }},
			s.changeFolder(),
			{Label: "Open the cards’ folder", Disabled: len(p.Cards) == 0, Run: func() { s.shared.Commands.OpenBoardFile(s.workspace, p.Dir) }},
		}
	}
}

func (s *screen) Commands() kit.Commands {
	return slices.Concat(s.commands().Table(), s.moveCommands(), kit.Commands{
		{Label: "Filter the cards", Chords: kit.On(fyne.KeyF), Run: s.focusFilter},
	}, s.boardCommands())
}

func items(table kit.Commands) (menu []popup.Item) {
	for _, c := range table.Enabled() {
		menu = append(menu, popup.Item{Label: c.Label, Run: c.Run})
	}
	return menu
}

func (s *screen) showBoardMenu() {
	if menu := items(s.boardCommands()); menu != nil {
		s.host.Menu(menu, worklist.Under(s.more))
	}
}

func (s *screen) showCardMenu(at fyne.Position) {
	var read func()
	if !s.reading {
		read = func() { s.setReading(s.current != "") }
	}
	menu := s.cardCommands().Menu(read)
	if moves := items(s.moveCommands()); moves != nil {
		moves[0].Separator = true
		menu = append(menu, moves...)
	}
	s.host.Menu(menu, at)
}

func (s *screen) start(card board.ID, inWorktree bool) {
	key := cardKey{s.workspace, card}
	if s.starting[key] {
		return
	}
	s.starting[key] = true
	s.draw()
	s.shared.Commands.StartCard(service.CardStart{Workspace: s.workspace, Card: card, Worktree: inWorktree}, func() {
		delete(s.starting, key)
		s.draw()
	})
}

func (s *screen) edit(card board.ID) {
	if at, found := s.cards.find(card); found {
		s.shared.edit(s.workspace, *s.cards.at(at), s.index.Layout, nil)
	}
}

func (s *screen) compose() {
	if id := s.workspace; s.index != nil {
		s.shared.edit(id, board.Card{}, s.index.Layout, func(filed board.ID) {
			if s.workspace == id {
				s.awaited = filed
				s.clearFilter()
				s.refilter()
			}
		})
	}
}

func (s *screen) remove(c board.Card) {
	id, do := s.workspace, s.shared.Commands
	do.Ask(dialog.Question{
		Title: "Remove card", Heading: "Remove the card “" + c.Title + "”?", Detail: "Its file is deleted. Any session on it stays.",
		Agree: "Remove", Risky: true, Agreed: func() { do.RemoveCard(id, c.ID) },
	})
}
