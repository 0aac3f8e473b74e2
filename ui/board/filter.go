package board

import (
	"slices"
	"strings"

	"perch/internal/feature/board"
)

// A searchIndex is a board prepared for filtering. It is built off the UI thread.
type searchIndex struct {
	board.Snapshot
	// words has each card's searchable text, in lower case.
	words []string
}

func newSearchIndex(s board.Snapshot) *searchIndex {
	p := &searchIndex{s, make([]string, len(s.Cards))}
	for i, c := range s.Cards {
		p.words[i] = strings.ToLower(c.Title + "\n" + c.Kind + "\n" + string(c.ID) + "\n" + c.Body)
	}
	return p
}

// columns has the cards of each column.
type columns [][]*board.Card

// filter sorts the cards that have every word of the filter into columns. moves has the
// new steps of cards whose move is not saved yet.
func (p *searchIndex) filter(filter string, moves map[board.ID]string) columns {
	dealt, wanted := make(columns, len(p.Layout.Steps)), strings.Fields(strings.ToLower(filter))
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

// A position is a card's place among the columns.
type position struct{ column, row int }

func (p columns) at(s position) *board.Card {
	if s.column >= len(p) || s.row >= len(p[s.column]) {
		return nil
	}
	return p[s.column][s.row]
}

func (p columns) find(id board.ID) (position, bool) {
	for column, pile := range p {
		if row := slices.IndexFunc(pile, func(c *board.Card) bool { return c.ID == id }); row >= 0 {
			return position{column, row}, true
		}
	}
	return position{}, false
}

// nearest returns the card nearest to a position, in its column or the next one in a direction that has any.
func (p columns) nearest(from position, direction int) (position, bool) {
	for column := from.column; column >= 0 && column < len(p); column += direction {
		if n := len(p[column]); n > 0 {
			return position{column, min(from.row, n-1)}, true
		}
	}
	return position{}, false
}

func (p columns) count() (n int) {
	for _, pile := range p {
		n += len(pile)
	}
	return n
}
