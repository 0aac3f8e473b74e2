package terminal

import (
	"math"
	"time"

	"perch/internal/vt"
	"perch/ui/native"
)

const (
	multiClickTime = 400 * time.Millisecond
	edgeScrollTime = 40 * time.Millisecond
)

// unit is what a selection grows by. Each further click on a cell picks the next.
type unit int

const (
	byCharacter unit = iota
	byWord
	byLine
	units
)

// selection is the selected cells, and how they came to be.
type selection struct {
	vt.Range
	anchor  vt.Range // stays selected, whichever way the pointer goes
	unit    unit
	clicked vt.Pos
	when    time.Time
}

func (s selection) any() bool { return s.Start.Before(s.End) }

// startSelection begins one at the pointer, or stretches the present one to it.
func (g *grid) startSelection(stretch bool) {
	s, at := &g.selection, g.posAt(g.pointer.at)
	again := at == s.clicked && time.Since(s.when) < multiClickTime
	if again || !stretch || s.when.IsZero() {
		s.unit = (s.unit + 1) % units
		if !again {
			s.unit = byCharacter
		}
		s.anchor = g.unitAtPointer()
	}
	s.clicked, s.when = at, time.Now()
	g.stretchSelection()
}

func (g *grid) stretchSelection() {
	s, to := &g.selection, g.unitAtPointer()
	s.Range = s.anchor
	if to.Start.Before(s.Start) {
		s.Start = to.Start
	}
	if s.End.Before(to.End) {
		s.End = to.End
	}
}

// dragSelection also scrolls, for as long as the pointer is above or below the cells.
func (g *grid) dragSelection() {
	_, row := g.geometry.at(g.pointer.at)
	g.pointer.edge.Stop()
	if beyond := int(math.Floor(row)) - g.cellAt(g.pointer.at).Y; beyond != 0 {
		g.pointer.edge.Start(edgeScrollTime, func() {
			g.view.scrollBy(beyond)
			g.dragSelection()
		})
	}
	g.stretchSelection()
	g.draw()
}

func (g *grid) endSelection() {
	g.pointer.edge.Stop()
	if g.selection.any() {
		native.SetPrimary(g.selectedText())
	}
}

func (g *grid) unitAtPointer() vt.Range {
	at := g.posAt(g.pointer.at)
	switch g.selection.unit {
	case byWord:
		return read(g.mirror, func(s screen) vt.Range { return s.WordAt(at) })
	case byLine:
		return read(g.mirror, func(s screen) vt.Range { return s.LineAt(at) })
	}
	// The nearest edge between cells, so that a click selects nothing.
	col, _ := g.geometry.at(g.pointer.at)
	cell := g.cellAt(g.pointer.at)
	at.Col = g.frame.edge(cell, col-float64(cell.X) >= 0.5)
	return vt.Range{Start: at, End: at}
}

func (g *grid) selectAll() {
	lines := read(g.mirror, screen.Extent)
	g.selection = selection{Range: vt.Range{Start: vt.Pos{Line: lines.First}, End: vt.Pos{Line: lines.End - 1, Col: vt.MaxCols}}}
	g.draw()
}

func (g *grid) selectedText() string {
	return read(g.mirror, func(s screen) string { return s.TextIn(g.selection.Range) })
}

func (g *grid) copySelection() {
	if g.selection.any() {
		g.host.clipboard.SetContent(g.selectedText())
	}
}
