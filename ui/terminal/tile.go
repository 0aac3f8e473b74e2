package terminal

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// minTileRows is the fewest in which a permission dialog still shows its question.
const minTileRows = 9

// A Deck holds tiles, and hears what the user does to them.
type Deck interface {
	Owner
	// Menu returns the commands to add to a tile's own.
	Menu(sessions.ID) kit.Commands
	// Selected is notified that a tile has taken the keyboard.
	Selected(sessions.ID)
	// Expand shows the session in full.
	Expand(sessions.ID)
	ToggleTick(sessions.ID)
	Scrolled(*fyne.ScrollEvent)
}

// A Tile is a session's terminal among others in one window. It shows a crop of the
// screen, and leaves the session's size alone until it is typed in.
type Tile struct {
	widget.BaseWidget
	windows *Windows
	deck    Deck
	id      sessions.ID
	pane    *pane
	outline *kit.Outline
	// inFront says that the deck's window has the keyboard.
	inFront bool
}

// NewTile returns a tile that is out of sight. It must be closed.
func (w *Windows) NewTile(deck Deck, id sessions.ID) *Tile {
	t := &Tile{windows: w, deck: deck, id: id, outline: kit.NewOutline(kit.Line)}
	t.pane = newPane(w.ctx, w.host, tileHolder{t})
	t.pane.hidden, t.pane.cover = true, newCover(t)
	t.pane.grid.cropped, t.pane.grid.watching = true, true
	t.pane.grid.batched.Store(true)
	t.pane.header.addTileControls(newCover(t), func() { deck.Expand(id) }, func() { deck.ToggleTick(id) })
	t.ExtendBaseWidget(t)
	w.tiles = append(w.tiles, t)
	go t.pane.grid.drawLoop(t.pane.ctx)
	return t
}

// SmallestTile is the least size at which what is typed in a tile stays in sight.
func (w *Windows) SmallestTile(c fyne.Canvas) fyne.Size {
	at := w.host.geometry(w.host.Settings.Current().Get().Terminal, true, c)
	return at.room(keeper.Size{Cols: minCols, Rows: minTileRows}).AddWidthHeight(0, headerHeight)
}

// Close lets go of the session.
func (t *Tile) Close() {
	t.SetInFront(false)
	t.pane.stop()
	t.windows.tiles = slices.DeleteFunc(t.windows.tiles, func(other *Tile) bool { return other == t })
}

// Update shows the session as it is now, with its state in these words.
func (t *Tile) Update(s sessions.Session, state string) { t.pane.update(s, state) }

// SetNote puts a few words in the header, or with "" takes them away.
func (t *Tile) SetNote(text string, ink kit.Token) {
	t.pane.note, t.pane.noteInk = text, ink
	t.pane.showDetail()
}

// SetTick shows a box to tick in the header, or with glyph.None, none.
func (t *Tile) SetTick(box glyph.Shape) { t.pane.header.setTick(box) }

// SetInSight connects to the session, or lets go of it and keeps the last frame.
func (t *Tile) SetInSight(inSight bool) {
	if t.pane.hidden == inSight {
		t.pane.hidden = !inSight
		t.pane.attach()
	}
}

// Release gives the session's size back to any other viewer. Only a new connection has none of its own.
func (t *Tile) Release() {
	if g := t.pane.grid; !g.watching {
		g.watching = true
		t.pane.attach()
	}
}

// SetInFront says whether the deck's window has the keyboard.
func (t *Tile) SetInFront(inFront bool) {
	t.inFront = inFront
	t.showFocus()
}

func (t *Tile) showFocus() {
	g, ink := t.pane.grid, kit.Line
	if g.focused {
		ink = kit.Muted
	}
	t.outline.SetInk(ink)
	g.batched.Store(!g.focused)
	t.windows.setFocus(t.pane, g.focused && t.inFront)
}

// TakeKeyboard sends the keys to the session.
func (t *Tile) TakeKeyboard() { t.pane.FocusGained() }

// Drop pastes the paths of files.
func (t *Tile) Drop(files []fyne.URI) { t.pane.drop(files) }

// Commands are those of the terminal itself.
func (t *Tile) Commands() kit.Commands { return slices.Concat(t.pane.commands()...) }

// CreateRenderer implements fyne.Widget.
func (t *Tile) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{t.pane, t.pane.cover, t.outline}, Place: func(size fyne.Size) {
		t.pane.Resize(size)
		t.outline.Resize(size)
	}}
}

type tileHolder struct{ *Tile }

func (h tileHolder) Canvas() fyne.Canvas { return h.deck.Canvas() }
func (h tileHolder) raise()              { h.deck.Raise() }
func (h tileHolder) table() kit.Commands { return h.deck.Table() }
func (h tileHolder) menu() kit.Commands  { return h.deck.Menu(h.id) }

func (h tileHolder) focusChanged() {
	h.showFocus()
	if h.pane.grid.focused {
		h.deck.Selected(h.id)
	}
}
