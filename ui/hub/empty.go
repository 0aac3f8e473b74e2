package hub

import (
	"fyne.io/fyne/v2"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/prompts"
)

// emptyState says why a deck has no tiles, over the saved prompts that would give it one.
type emptyState struct {
	*fyne.Container
	window *window
	view   *kit.EmptyState
	offer  *prompts.Offer
}

func newEmptyState(w *window) *emptyState {
	e := &emptyState{window: w, view: kit.NewEmptyState(), offer: w.hub.Prompts.NewOffer()}
	e.Container = kit.Panel(func(size fyne.Size) {
		const offerHeight = 2*kit.ButtonHeight + 2*gap
		kit.Put(e.view.Container, 0, 0, size.Width, size.Height-offerHeight)
		kit.Put(e.offer.Container, gap, size.Height-offerHeight, size.Width-2*gap, offerHeight)
	}, e.view.Container, e.offer.Container)
	return e
}

func (e *emptyState) show(v view) {
	heading := "No sessions yet"
	if v.outside {
		heading = "No sessions outside your workspaces"
	} else if v.workspace != "" {
		heading = "No sessions in " + v.name
	}
	steps := kit.Commands{
		{Label: "New session…", Run: e.window.newSession},
		{Label: "Add workspace…", Run: e.window.hub.Commands.AddWorkspace, Disabled: v.workspace != ""},
	}
	advice := "Each one shows here as a live terminal. " + kit.ChordLabel(palette.OpenKey) + " lists every command."
	e.view.Set(glyph.Bird, heading, advice, steps.Enabled()...)
	e.offer.ShowWorkspace(v.workspace)
}
