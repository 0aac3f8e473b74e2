package board

import (
	"maps"
	"time"

	"perch/internal/feature/board"
	"perch/ui/kit"
)

// movesSettle is long enough for the board to be read again after a move.
const movesSettle = 2 * time.Second

// moves are those that show ahead of the disk.
type moves struct {
	steps   map[board.ID]string
	unsaved int
	// expiry ends the wait for a reading that never agrees, as somebody else moved the card straight on.
	expiry kit.Timer
}

// confirm forgets the moves that a reading shows. It waits for all to be saved, as the reading may be of an earlier one.
func (m *moves) confirm(p *pack) {
	if m.unsaved > 0 || len(m.steps) == 0 || p == nil {
		return
	}
	for _, c := range p.Cards {
		if m.steps[c.ID] == c.Step {
			delete(m.steps, c.ID)
		}
	}
}

func (s *screen) move(card board.ID, step string) {
	m := s.moves // another workspace has others
	m.expiry.Stop()
	m.steps[card], s.current = step, card
	m.unsaved++
	s.deal()
	s.columns.reveal(s.spot)
	s.desk.Commands.MoveCard(s.workspace, card, step, func(moved bool) {
		if m.unsaved--; !moved {
			maps.DeleteFunc(m.steps, func(id board.ID, to string) bool { return id == card && to == step })
		}
		if s.deal(); m.unsaved == 0 && len(m.steps) > 0 {
			m.expiry.Start(movesSettle, func() {
				clear(m.steps)
				s.deal()
			})
		}
	})
}
