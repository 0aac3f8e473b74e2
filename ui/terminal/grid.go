package terminal

import (
	"sync/atomic"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/settings"
	"perch/internal/vt"
	"perch/sessions/keeper"
	"perch/ui/kit"
)

// gridOwner takes what a grid does not decide for itself.
type gridOwner interface {
	// shortcut reports whether a chord is the owner's, and not the program's.
	shortcut(chord *desktop.CustomShortcut) bool
	// holdInput reports whether the owner keeps what was typed, for later.
	holdInput(data []byte) bool
	showMenu()
	pastePrimary()
	openLink(url string)
	// hoverLink is given "" when the pointer leaves a link.
	hoverLink(url string)
	outputDrawn()
	focusChanged()
}

// A grid is the widget that shows a terminal's cells and takes its keys and mouse.
type grid struct {
	widget.BaseWidget
	host    *host
	owner   gridOwner
	canvas  fyne.Canvas
	mirror  *mirror
	program program       // nil while none listens
	sent    chan struct{} // holds a token after input, to hurry its echo

	font     settings.Terminal
	geometry geometry
	cells    keeper.Size // that fit in the widget
	view     viewport
	frame    frame
	focused  bool
	paused   bool // out of sight, where drawing would repaint the window for nothing

	// cropped says that it shows part of the screen in small text, and watching that it
	// leaves the session's size alone.
	cropped, watching bool
	cropper           cropper
	batched           atomic.Bool // it is drawn together with the other tiles

	keyboard  keyboard
	input     kit.InputQueue
	pointer   pointer
	selection selection
	search    search

	background background
	strips     strips
	scrollbar  *kit.Scrollbar
	parts      kit.Parts
}

func newGrid(h *host, owner gridOwner, c fyne.Canvas) *grid {
	g := &grid{
		host: h, owner: owner, canvas: c, mirror: newMirror(), sent: make(chan struct{}, 1),
		font: h.Settings.Current().Get().Terminal, strips: strips{canvas: c},
	}
	g.scrollbar = kit.NewScrollbar(g.scrollBy)
	g.parts = kit.Parts{Of: []fyne.CanvasObject{&g.background.Container, g.scrollbar}, Place: g.layout}
	g.measure()
	g.ExtendBaseWidget(g)
	return g
}

// connect gives the grid a program to type to, or none.
func (g *grid) connect(p program) {
	g.program = p
	g.claimSize()
	g.draw()
}

// claimSize asks for the session's screen to be the size of this grid.
func (g *grid) claimSize() {
	switch {
	case g.watching:
	case g.program != nil:
		g.program.Resize(g.wantedSize())
	default:
		g.mirror.rewrap(g.wantedSize())
	}
}

func (g *grid) setPaused(paused bool) {
	if g.paused == paused {
		return
	}
	g.paused = paused
	if !paused {
		g.claimSize()
		g.draw()
	}
}

func (g *grid) takeSize() {
	if g.watching {
		g.watching = false
		g.claimSize()
	}
}

func (g *grid) send(data []byte) {
	if g.program != nil && len(data) > 0 {
		g.program.Input(data)
		signal(g.sent)
	}
}

// enter sends what the user typed or pasted, after any paste that is still being read.
func (g *grid) enter(data []byte) { g.input.Add(func() { g.enterNow(data) }) }

// enterNow also returns to where the input will show.
func (g *grid) enterNow(data []byte) {
	if len(data) == 0 || g.owner.holdInput(data) {
		return
	}
	g.takeSize()
	g.send(data)
	if g.view.reading || g.selection.any() {
		g.view.reading, g.selection = false, selection{}
		g.draw()
	}
}

func (g *grid) paste(text string) {
	if text != "" {
		g.enterNow(vt.Paste(text, g.mirror.modes()))
	}
}

func (g *grid) clearScrollback() {
	if g.program != nil {
		g.program.ClearScrollback()
	}
}

func (g *grid) scrollBy(lines int) {
	g.view.scrollBy(lines)
	g.draw()
	g.recheckLink()
}

func (g *grid) setFont(font settings.Terminal) {
	if g.font != font {
		g.font = font
		g.Refresh()
	}
}

// measure brings the geometry up to date with the font and the window's scale.
func (g *grid) measure() {
	g.geometry = g.host.geometry(g.font, g.cropped, g.canvas)
	g.geometry.origin = snappedOrigin(g.Position(), g.geometry.scale)
}

func (g *grid) layout(size fyne.Size) {
	g.measure()
	g.background.Resize(size)
	g.background.surround(g.frame.rows, g.geometry, size) // even if the frame is held
	kit.Put(g.scrollbar, size.Width-marginX, marginY/2, marginX, size.Height-marginY)
	if cells := g.geometry.fit(size); cells != g.cells {
		g.cells, g.view.rows = cells, cells.Rows
		g.claimSize()
	}
	g.draw()
}

// draw shows the mirror as it is now. It costs no frame if nothing looks different.
func (g *grid) draw() {
	if g.paused || !read(g.mirror, g.takeFrame) {
		return
	}
	f := &g.frame
	f.colour(g.cells.Cols)
	if g.cropped {
		f.elide()
	}
	f.markMatches(g.search.matches)
	f.mark(g.search.current, asCurrentMatch)
	f.mark(g.selection.Range, asSelected)
	f.mark(g.pointer.link, asLink)
	if g.program != nil {
		f.markCursor(g.focused)
	}
	if g.host.goos != "windows" { // where Claude Code reverses it itself
		f.reorder()
	}
	f.trim()

	g.background.surround(f.rows, g.geometry, g.Size())
	known := len(g.strips.all)
	g.strips.show(f.rows, g.geometry)
	for _, st := range g.strips.all[known:] {
		g.parts.Of = append(g.parts.Of, st.Raster)
	}
	g.scrollbar.Set(g.view.extent())
	kit.SetVisible(g, g.scrollbar, !g.cropped || g.view.reading)
}

func (g *grid) takeFrame(s screen) bool {
	if s.midFrame() {
		return false
	}
	renumbered := s.numbering() != g.frame.numbering
	if renumbered {
		g.selection, g.pointer.link = selection{}, vt.Range{}
		g.search.forget()
	}
	g.frame.prepare(s, g.view.rows)
	bottom := s.Cursor().Line
	if g.cropped {
		bottom = g.cropper.lines(g.frame.numbers, s)
	}
	g.view.update(s.Extent(), bottom, renumbered)
	if !g.cropped || g.view.reading {
		countFrom(g.frame.numbers, g.view.top)
	}
	g.frame.take(s)
	return true
}

// Refresh is called when a font has arrived, and by Fyne when the window's scale changes.
func (g *grid) Refresh() {
	g.layout(g.Size())
	g.strips.repaint()
}

func (g *grid) CreateRenderer() fyne.WidgetRenderer { return &g.parts }

func (g *grid) FocusGained() { g.setFocused(true) }
func (g *grid) FocusLost()   { g.setFocused(false) }

func (g *grid) setFocused(focused bool) {
	if g.focused != focused {
		g.focused = focused
		g.send(g.mirror.modes().Focus(focused))
		g.draw()
		g.owner.focusChanged()
	}
}
