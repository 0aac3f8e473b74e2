package hub

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/prompts"
)

// emptyState says why a deck has no tiles, and offers the next step.
type emptyState struct {
	*fyne.Container
	emblem          *kit.Icon
	heading, advice *kit.Text
	start, add      *kit.Button
	offer           *prompts.Offer
}

func newEmptyState(w *window) *emptyState {
	e := &emptyState{
		emblem:  kit.NewIcon(glyph.Bird, kit.Border),
		heading: kit.NewText("", kit.Font{Size: 16, Bold: true}, kit.Ink),
		advice:  kit.NewText("", kit.Font{Size: kit.NameSize}, kit.Muted),
		start:   kit.NewButton("New session…", w.newSession),
		add:     kit.NewButton("Add workspace…", w.hub.Commands.AddWorkspace),
		offer:   w.hub.Prompts.NewOffer(),
	}
	e.start.SetPrimary(true)
	e.Container = kit.Panel(e.place, e.emblem, e.heading, e.advice, e.start, e.add, e.offer.Container)
	return e
}

func (e *emptyState) show(v view) {
	heading := "No sessions yet"
	if v.outside {
		heading = "No sessions outside your workspaces"
	} else if v.workspace != "" {
		heading = "No sessions in " + v.name
	}
	e.heading.Set(heading, kit.Ink)
	e.advice.Set("Each one shows here as a live terminal. "+kit.ChordLabel(palette.OpenKey)+" lists every command.", kit.Muted)
	kit.Reveal(e.Container, e.add, v.workspace == "")
	e.offer.ShowWorkspace(v.workspace)
	e.place(e.Size())
}

func (e *emptyState) place(size fyne.Size) {
	const emblem = 64
	y := float32(int(size.Height)/2 - 110)
	centre := func(o fyne.CanvasObject, width, height, below float32) {
		width = min(width, size.Width-2*gap)
		kit.Put(o, float32(int(size.Width-width)/2), y, width, height)
		y += height + below
	}
	centre(e.emblem, emblem, emblem, 14)
	centre(e.heading, e.heading.Width(), 24, 4)
	centre(e.advice, e.advice.Width(), 20, 18)
	start, add := e.start.MinSize(), e.add.MinSize()
	width := start.Width
	if e.add.Visible() {
		width += gap + add.Width
	}
	x := float32(int(size.Width-width) / 2)
	kit.Put(e.start, x, y, start.Width, start.Height)
	kit.Put(e.add, x+start.Width+gap, y, add.Width, add.Height)
	kit.Put(e.offer.Container, gap, y+start.Height+2*gap, size.Width-2*gap, size.Height-y-start.Height-2*gap)
}
