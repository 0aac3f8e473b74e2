package hub

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/terminal"
)

// deck is the screen of live terminals, as tiles.
type deck struct {
	*window
	view  view
	slots []*slot
	// current is the session whose tile last had the keyboard.
	current          sessions.ID
	inSight, inFront bool
	ageing           kit.Timer

	panel        *fyne.Container
	tiles        *kit.Scroller
	empty        *emptyState
	broadcast    *broadcast
	above, below *waitingTag
}

// A slot is one session's place in the deck.
type slot struct {
	id      sessions.ID
	tile    *terminal.Tile
	name    string
	waiting bool
	ticked  bool
	sent    outcome
}

func newDeck(w *window) *deck {
	d := &deck{window: w, tiles: kit.NewScroller(), empty: newEmptyState(w)}
	d.broadcast, d.above, d.below = newBroadcast(d), newWaitingTag(d, glyph.Above), newWaitingTag(d, glyph.Down)
	d.tiles.OnScrolled = func(fyne.Position) { d.showThoseOnView() }
	d.panel = kit.Panel(func(fyne.Size) { d.place() }, d.tiles.Scroll, d.above.Tag, d.below.Tag, d.empty.Container, d.broadcast.Container)
	return d
}

func (*deck) Title() string                { return "Deck" }
func (d *deck) Content() fyne.CanvasObject { return d.panel }

func (d *deck) Tools() []fyne.CanvasObject {
	if len(d.slots) == 0 {
		return nil
	}
	return []fyne.CanvasObject{d.broadcast.opener}
}

func (d *deck) ShowWorkspace(workspace.ID) { d.show(d.hub.view()) }

func (d *deck) show(v view) {
	d.view = v
	d.syncSlots(v.ids())
	rows, changes := present.Rows(v.sessions, nil, d.hub.Home, time.Now())
	for i, s := range d.slots {
		state := rows[i].Time
		if tone := rows[i].Tone; tone == present.Working || tone == present.Idle {
			state = rows[i].State
		}
		s.tile.Update(v.sessions[i], state)
		s.name, s.waiting = rows[i].Name, rows[i].Tone == present.Waiting
	}
	d.ageing.Stop()
	if !changes.IsZero() && d.inSight {
		d.ageing.Start(time.Until(changes), d.Update)
	}
	d.empty.show(v)
	d.broadcast.show()
	d.place()
}

// syncSlots gives each of these sessions a slot, and drops the rest.
func (d *deck) syncSlots(ids []sessions.ID) {
	if slices.EqualFunc(d.slots, ids, func(s *slot, id sessions.ID) bool { return s.id == id }) {
		return
	}
	if d.current != "" && !slices.Contains(ids, d.current) {
		// The keys that were meant for it must not go to a neighbour.
		d.current = ""
		if d.inSight && d.Canvas().Focused() != d.broadcast.field {
			d.Canvas().Focus(d.window)
		}
	}
	for _, s := range d.slots {
		if !slices.Contains(ids, s.id) {
			s.tile.Close()
		}
	}
	slots := make([]*slot, len(ids))
	d.tiles.Area.Objects = nil
	for i, id := range ids {
		slots[i] = d.slot(id)
		if slots[i] == nil {
			slots[i] = &slot{id: id, tile: d.hub.Terminals.NewTile(d, id)}
			slots[i].tile.SetInFront(d.inFront)
		}
		d.tiles.Area.Objects = append(d.tiles.Area.Objects, slots[i].tile)
	}
	d.slots = slots
	d.Canvas().Refresh(d.panel)
}

func (d *deck) index(id sessions.ID) int {
	return slices.IndexFunc(d.slots, func(s *slot) bool { return s.id == id })
}

func (d *deck) slot(id sessions.ID) *slot {
	if i := d.index(id); i >= 0 {
		return d.slots[i]
	}
	return nil
}

// choose brings a session's tile into view and gives it the keyboard.
func (d *deck) choose(id sessions.ID) {
	s := d.slot(id)
	if s == nil {
		return
	}
	d.Selected(id)
	d.place()
	kit.ScrollTo(d.tiles.Scroll, s.tile.Position().Y-gap, s.tile.Size().Height+2*gap)
	d.showThoseOnView()
	s.tile.TakeKeyboard()
}

func (d *deck) step(by int) {
	d.choose(neighbour(d.view.ids(), d.current, by))
}

// Selected implements terminal.Deck.
func (d *deck) Selected(id sessions.ID) {
	if left := d.slot(d.current); left != nil && left.id != id {
		left.tile.Release()
	}
	d.current = id
}

// Expand implements terminal.Deck.
func (d *deck) Expand(id sessions.ID) { d.goTo(id) }

// ToggleTick implements terminal.Deck.
func (d *deck) ToggleTick(id sessions.ID) {
	s := d.slot(id)
	s.ticked = !s.ticked
	d.broadcast.setOpen(true)
}

// Scrolled implements terminal.Deck.
func (d *deck) Scrolled(e *fyne.ScrollEvent) { d.tiles.Scrolled(e) }

// Menu implements terminal.Deck.
func (d *deck) Menu(id sessions.ID) kit.Commands {
	d.choose(id)
	return d.Table().WithKeys(expandKey)
}

func (d *deck) Commands() kit.Commands {
	id, none := d.current, len(d.slots) == 0
	table := append(stepping(d.step, none), kit.Command{
		Label: "Show in full", Chords: kit.On(expandKey), Disabled: none,
		Run: func() { d.Expand(cmp.Or(id, neighbour(d.view.ids(), "", 1))) },
	})
	table = append(table, d.broadcast.commands()...)
	if s := d.slot(id); s != nil {
		table = append(table, s.tile.Commands()...)
	}
	return table
}

// TypedKey leads to the first tile, as none has the keyboard until the user asks.
func (d *deck) TypedKey(key fyne.KeyName) {
	switch {
	case len(d.slots) == 0:
		d.empty.view.TypedKey(key)
	case key == fyne.KeyTab:
		d.step(1)
	}
}

// Drop goes to the tile under the pointer.
func (d *deck) Drop(at fyne.Position, files []fyne.URI) {
	for _, s := range d.slots {
		within, size := at.Subtract(d.hub.App.Driver().AbsolutePositionForObject(s.tile)), s.tile.Size()
		if s.tile.Visible() && within.X >= 0 && within.Y >= 0 && within.X < size.Width && within.Y < size.Height {
			d.choose(s.id)
			s.tile.Drop(files)
			return
		}
	}
}

func (d *deck) setInFront(inFront bool) {
	d.inFront = inFront
	for _, s := range d.slots {
		s.tile.SetInFront(inFront)
	}
}

func (d *deck) SetInSight(inSight bool) {
	d.inSight = inSight
	d.show(d.view)
}

func (d *deck) Close() {
	d.ageing.Stop()
	for _, s := range d.slots {
		s.tile.Close()
	}
	d.slots = nil
}
