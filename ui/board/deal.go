package board

import (
	"slices"
	"strings"

	"perch/internal/feature/board"
)

// A pack is a board made ready for filtering, which is done off the UI thread.
type pack struct {
	board.Snapshot
	// words has what the filter searches of each card, in lower case.
	words []string
}

func newPack(s board.Snapshot) *pack {
	p := &pack{s, make([]string, len(s.Cards))}
	for i, c := range s.Cards {
		p.words[i] = strings.ToLower(c.Title + "\n" + c.Kind + "\n" + string(c.ID) + "\n" + c.Body)
	}
	return p
}

// piles has the cards of each column.
type piles [][]*board.Card

// deal sorts the cards that have every word of the filter into columns. Moves has the steps of cards that are on their way.
func (p *pack) deal(filter string, moves map[board.ID]string) piles {
	dealt, wanted := make(piles, len(p.Layout.Steps)), strings.Fields(strings.ToLower(filter))
	for i := range p.Cards {
		if slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(p.words[i], word) }) {
			continue
		}
		c := &p.Cards[i]
		if step, moving := moves[c.ID]; moving {
			moved := *c
			moved.Step, c = step, &moved
		}
		column, _ := p.Layout.Column(c.Step)
		dealt[column] = append(dealt[column], c)
	}
	return dealt
}

// A spot is a card's place among the piles.
type spot struct{ column, row int }

func (p piles) at(s spot) *board.Card {
	if s.column >= len(p) || s.row >= len(p[s.column]) {
		return nil
	}
	return p[s.column][s.row]
}

func (p piles) find(id board.ID) (spot, bool) {
	for column, pile := range p {
		if row := slices.IndexFunc(pile, func(c *board.Card) bool { return c.ID == id }); row >= 0 {
			return spot{column, row}, true
		}
	}
	return spot{}, false
}

// seek returns the card nearest to a spot, in its column or the next one in a direction that has any.
func (p piles) seek(from spot, direction int) (spot, bool) {
	for column := from.column; column >= 0 && column < len(p); column += direction {
		if n := len(p[column]); n > 0 {
			return spot{column, min(from.row, n-1)}, true
		}
	}
	return spot{}, false
}

func (p piles) count() (n int) {
	for _, pile := range p {
		n += len(pile)
	}
	return n
}
