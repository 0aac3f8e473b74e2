package terminal

import (
	"bytes"
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"perch/internal/vt"
	"perch/ui/kit"
)

const (
	// notch is how far Fyne scrolls for one click of a wheel.
	notch         = 25
	linesPerNotch = 3
)

// pointer is the state of the mouse over a grid.
type pointer struct {
	at        fyne.Position
	cell      image.Point // last reported or looked at
	reported  vt.Button   // held down, and the program's
	selecting bool
	edge      kit.Timer // scrolls while a selection is dragged past the top or bottom
	wheel     float32   // turned too little to count so far
	link      vt.Range
	url       string
}

// cellAt returns the cell on view that is nearest to a position.
func (g *grid) cellAt(p fyne.Position) image.Point {
	col, row := g.geometry.at(p)
	return image.Pt(min(max(int(col), 0), g.cells.Cols-1), min(max(int(row), 0), g.cells.Rows-1))
}

func (g *grid) posAt(p fyne.Position) vt.Pos {
	cell := g.cellAt(p)
	return vt.Pos{Line: g.view.top + cell.Y, Col: g.frame.source(cell)}
}

// tracked reports whether the program is to have the mouse. Shift takes it back.
func (g *grid) tracked(held fyne.KeyModifier) bool {
	return g.program != nil && !g.view.reading && held&fyne.KeyModifierShift == 0 && g.mirror.modes().Tracking != vt.TrackNothing
}

// encode returns what the program is sent for something done at the pointer.
func (g *grid) encode(action vt.MouseAction, button vt.Button, held fyne.KeyModifier) []byte {
	at := g.posAt(g.pointer.at)
	return read(g.mirror, func(s screen) []byte {
		cols, rows := s.Size()
		return s.Modes().Mouse(vt.MouseEvent{
			Action: action, Button: button, Mods: modsOf(held),
			Col: min(at.Col, cols-1), Row: min(max(at.Line-s.Extent().Top, 0), rows-1),
		})
	})
}

func (g *grid) MouseDown(e *desktop.MouseEvent) {
	g.canvas.Focus(g)
	g.release(e.Modifier)
	g.pointer.at, g.pointer.cell = e.Position, g.cellAt(e.Position)
	g.findLink()
	switch button := buttonOf(e.Button); {
	case button == vt.NoButton:
	case button == vt.LeftButton && e.Modifier == fyne.KeyModifierControl && g.pointer.url != "":
		g.owner.openLink(g.pointer.url)
	case g.tracked(e.Modifier):
		g.pointer.reported, g.selection = button, selection{}
		g.send(g.encode(vt.Press, button, e.Modifier))
	case button == vt.LeftButton:
		g.pointer.selecting = true
		g.startSelection(e.Modifier&fyne.KeyModifierShift != 0 && !g.tracked(0))
	case button == vt.MiddleButton:
		g.owner.pastePrimary()
	default:
		g.owner.showMenu()
	}
	g.draw()
}

func (g *grid) MouseUp(e *desktop.MouseEvent) { g.release(e.Modifier) }

// DragEnd is all that Fyne sends when the button is released outside the grid.
func (g *grid) DragEnd() { g.release(g.host.modifiers()) }

func (g *grid) release(held fyne.KeyModifier) {
	if g.pointer.reported != vt.NoButton {
		g.send(g.encode(vt.Release, g.pointer.reported, held))
	}
	if g.pointer.selecting {
		g.endSelection()
	}
	g.pointer.reported, g.pointer.selecting = vt.NoButton, false
}

func (g *grid) Dragged(e *fyne.DragEvent)        { g.moveTo(e.Position) }
func (g *grid) MouseIn(e *desktop.MouseEvent)    { g.moveTo(e.Position) }
func (g *grid) MouseMoved(e *desktop.MouseEvent) { g.moveTo(e.Position) }

func (g *grid) MouseOut() {
	g.pointer.cell = image.Pt(-1, -1)
	g.setLink("", vt.Range{})
}

func (g *grid) moveTo(p fyne.Position) {
	g.pointer.at = p
	if g.pointer.selecting {
		g.dragSelection()
		return
	}
	cell := g.cellAt(p)
	if cell == g.pointer.cell {
		return
	}
	g.pointer.cell = cell
	if held := g.host.modifiers(); g.pointer.reported != vt.NoButton || g.tracked(held) {
		g.send(g.encode(vt.Move, g.pointer.reported, held))
	}
	g.findLink()
}

func (g *grid) findLink() {
	var cells vt.Range
	url := read(g.mirror, func(s screen) (url string) {
		url, cells = s.LinkAt(g.posAt(g.pointer.at))
		return url
	})
	g.setLink(url, cells)
}

// recheckLink is for when the text under the pointer may have changed.
func (g *grid) recheckLink() {
	if g.pointer.url != "" {
		g.findLink()
	}
}

func (g *grid) setLink(url string, cells vt.Range) {
	if url != g.pointer.url || cells != g.pointer.link {
		g.pointer.url, g.pointer.link = url, cells
		g.owner.hoverLink(url)
		g.draw()
	}
}

func (g *grid) Scrolled(e *fyne.ScrollEvent) {
	held, turn := g.host.modifiers(), e.Scrolled.DY
	if turn == 0 && held&fyne.KeyModifierShift != 0 {
		turn = e.Scrolled.DX // Fyne turns the wheel sideways under Shift
	}
	g.pointer.at = e.Position
	wheel := vt.WheelUp
	if turn < 0 {
		wheel = vt.WheelDown
	}
	steps := func(perNotch float32) int {
		whole, part := math.Modf(float64(g.pointer.wheel + turn*perNotch/notch))
		g.pointer.wheel = float32(part)
		return int(whole)
	}
	repeat := func(data []byte, n int) { g.send(bytes.Repeat(data, max(n, -n))) }

	switch modes := g.mirror.modes(); {
	case g.tracked(held):
		repeat(g.encode(vt.Press, wheel, held), steps(1))
	case modes.AltScreen && modes.Tracking == vt.TrackNothing:
		repeat(g.encode(vt.Press, wheel, 0), steps(linesPerNotch))
	default:
		g.scrollBy(-steps(linesPerNotch))
	}
}

func (g *grid) Cursor() desktop.Cursor {
	if g.pointer.url != "" {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

func buttonOf(b desktop.MouseButton) vt.Button {
	switch b {
	case desktop.MouseButtonPrimary:
		return vt.LeftButton
	case desktop.MouseButtonTertiary:
		return vt.MiddleButton
	case desktop.MouseButtonSecondary:
		return vt.RightButton
	}
	return vt.NoButton
}
