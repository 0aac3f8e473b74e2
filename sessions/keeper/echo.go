package keeper

import (
	"strings"

	"perch/internal/plain"
)

// glance is the screen as far as it shows what became of a paste. Claude has menus
// and views that no report tells of, so Enter follows only a paste that the input box has shown.
type glance struct {
	text      string // without white space, which wrapping changes
	cursorRow string
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

func (s *screen) glance() glance {
	s.mu.Lock()
	defer s.mu.Unlock()
	text := s.terminal.Text(false)
	g, rows := glance{text: squeezed(text)}, strings.Split(text, "\n")
	if row := s.terminal.Cursor().Line - s.terminal.Extent().Top; row >= 0 && row < len(rows) {
		g.cursorRow = rows[row]
	}
	return g
}

// echoes reports whether a prompt that was pasted since before shows in g.
func (g glance) echoes(prompt string, before glance) bool {
	const endLength, longest = 12, 400
	moved := g.cursorRow != before.cursorRow
	if moved && strings.Count(g.text, "]") > strings.Count(before.text, "]") {
		return true // the placeholder for a long paste, or for an image
	}
	end := []rune(squeezed(plain.Line(prompt[max(0, len(prompt)-longest):], longest)))
	ending := string(end[max(0, len(end)-endLength):])
	return strings.Count(g.text, ending) > strings.Count(before.text, ending) || moved && strings.Contains(g.text, ending)
}
