package board

import (
	"maps"
	"time"

	"perch/internal/feature/board"
	"perch/ui/kit"
)

// moveTimeout is long enough for the board to be read again after a move.
const moveTimeout = 2 * time.Second

// moves are the card moves that are shown before they are saved.
type moves struct {
	steps   map[board.ID]string
	unsaved int
	// expiry gives up waiting for the board to show the move, in case somebody else moved the card again.
	expiry kit.Timer
}

// confirm forgets the moves that a reading shows. It waits for all to be saved, as the reading may be of an earlier one.
func (m *moves) confirm(p *searchIndex) {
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
	s.refilter()
	s.columns.reveal(s.position)
	s.shared.Commands.MoveCard(s.workspace, card, step, func(moved bool) {
		m.unsaved--
		if !moved {
			maps.DeleteFunc(m.steps, func(id board.ID, to string) bool { return id == card && to == step })
		}
		s.refilter()
		if m.unsaved == 0 && len(m.steps) > 0 {
			m.expiry.Start(moveTimeout, func() {
				clear(m.steps)
				s.refilter()
			})
		}
	})
}
