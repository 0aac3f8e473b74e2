package terminal

import (
	"slices"

	"perch/internal/vt"
)

// search is the places where a query was found.
type search struct {
	matches []vt.Range // in reading order
	current vt.Range
}

func (s *search) forget() { *s = search{} }

// index is that of the current match, or -1.
func (s *search) index() int { return slices.Index(s.matches, s.current) }

// find marks every match of query. The current one becomes the last that starts no later
// than it did, or than the end of the view, so it stays put while the query grows.
func (g *grid) find(query string) {
	g.draw() // notices new line numbers first, which would void the matches
	from := g.search.current.Start
	if len(g.search.matches) == 0 {
		from = vt.Pos{Line: g.view.top + g.view.rows}
	}
	g.search = search{matches: read(g.mirror, func(s screen) []vt.Range { return s.Find(query) })}
	for i, m := range g.search.matches {
		if i == 0 || !from.Before(m.Start) {
			g.search.current = m
		}
	}
	g.draw()
}

// stepMatch moves through the matches, round the ends, and shows the one that it reaches.
func (g *grid) stepMatch(by int) {
	if n := len(g.search.matches); n > 0 {
		g.search.current = g.search.matches[(g.search.index()+by+n)%n]
		g.view.reveal(g.search.current.Start.Line)
		g.draw()
	}
}
