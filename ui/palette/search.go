package palette

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"perch/internal/base/plain"
	"perch/sessions"
	"perch/ui/kit"
)

const (
	paletteLabel = "Command palette"
	longestTitle = 200
)

// search returns the owners of the pull requests that a query names, and then the commands that it matches.
func (p *Palette) search(from Origin, query string) (found kit.Commands) {
	for _, pull := range p.State.PullsNamed(query) {
		if s, listed := sessions.ByID(p.State.Sessions.Get(), sessions.ID(pull.Session)); listed {
			c := p.destination(from, s)
			c.Detail = strings.TrimSpace("made " + pull.Ref.String() + " " + plain.Line(pull.Summary.Title, longestTitle))
			found = append(found, c)
		}
	}
	table := slices.DeleteFunc(p.Table(from).Enabled(), func(c kit.Command) bool { return c.Label == paletteLabel })
	return append(found, rank(table, query)...)
}

// rank keeps the commands that have the letters of each word in order, best first.
// A word that is in the label whole outranks any scattered letters.
func rank(table kit.Commands, query string) kit.Commands {
	const whole = 1000
	type match struct {
		kit.Command
		score int
	}
	words := strings.Fields(strings.ToLower(plain.Line(query, longestTitle)))
	var matches []match
next:
	for _, c := range table {
		score := 0
		for _, word := range words {
			switch inLabel := fuzzy.Find(word, []string{c.Label}); {
			case len(inLabel) > 0 && strings.Contains(strings.ToLower(c.Label), word):
				score += 2*whole + inLabel[0].Score
			case strings.Contains(strings.ToLower(c.Detail), word):
				score += whole
			case len(inLabel) > 0:
				score += inLabel[0].Score
			default:
				continue next
			}
		}
		matches = append(matches, match{c, score})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	ranked := make(kit.Commands, len(matches))
	for i, m := range matches {
		ranked[i] = m.Command
	}
	return ranked
}
