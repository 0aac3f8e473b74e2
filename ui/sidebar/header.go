package sidebar

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/settings"
	"perch/sessions/agent"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/present"
)

const (
	headerHeight       = 48
	foldedHeaderHeight = 40
	headerMargin       = 12
	buttonTop          = 6
)

// backdrop is the sidebar's empty space, which offers the sidebar's menu.
type backdrop struct {
	widget.BaseWidget
	sidebar *Sidebar
}

func newBackdrop(s *Sidebar) *backdrop {
	b := &backdrop{sidebar: s}
	b.ExtendBaseWidget(b)
	return b
}

func (b *backdrop) Tapped(*fyne.PointEvent) { b.sidebar.menu.Close() }

func (b *backdrop) TappedSecondary(*fyne.PointEvent) {
	b.sidebar.openMenu(b.sidebar.sidebarItems(), b.sidebar.overlay.Pointer())
}

func (b *backdrop) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }

// header counts the sessions by state, holds the buttons, and is the handle that moves the window.
type header struct {
	backdrop
	kit.Hover
	summary

	title, tokensText     *kit.Text
	counters              counters
	shares                [present.Tones]*kit.Box
	search, hub           *kit.IconButton
	fold, add, more, moon *kit.IconButton
}

// summary is what the header shows.
type summary struct {
	counts        present.Counts
	tokens        agent.Tokens
	quiet, folded bool
}

func newHeader(s *Sidebar) *header {
	h := &header{title: kit.NewText("Perch", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink)}
	h.sidebar, h.tokensText = s, kit.NewText("", chipFont(), kit.Muted)
	for tone := range present.Tones {
		h.shares[tone] = kit.NewBox(barColor(tone), 1.5)
	}
	h.counters = newCounters(kit.NameSize, kit.IconSize)
	button := func(shape glyph.Shape, do func(), note func() popup.Note) *kit.IconButton {
		b := kit.NewIconButton(shape, s.click(do))
		b.OnHint = s.hintFor(b, note)
		return b
	}
	h.fold = button(glyph.Left, s.toggleFolded, func() popup.Note {
		if h.folded {
			return popup.Note{Title: "Unfold", Footnote: h.counts.String()}
		}
		return popup.Note{Title: "Fold to a strip"}
	})
	h.add = button(glyph.Plus, s.commands.NewSession, func() popup.Note {
		return popup.Note{Title: "New session", Footnote: kit.ChordLabel("N")}
	})
	h.search = button(glyph.Search, s.commands.ShowPalette, func() popup.Note {
		return popup.Note{Title: "Search sessions and commands", Footnote: kit.ChordLabel(palette.OpenKey)}
	})
	h.hub = button(glyph.Grid, s.commands.ShowHub, func() popup.Note {
		return popup.Note{Title: "Open the hub", Footnote: kit.ChordLabel(palette.HubKey)}
	})
	h.more = button(glyph.More, s.openSidebarMenu, func() popup.Note { return popup.Note{Title: "Menu", Footnote: "F10"} })
	h.OnHover = s.hintFor(h, func() popup.Note {
		note := popup.Note{Title: h.counts.String(), Footnote: "Drag to move. Drop at an edge of the screen to dock."}
		if h.tokens.Total() > 0 {
			note.Body = "Tokens of all sessions:\n" + present.TokenKinds(h.tokens)
		}
		return note
	})
	h.moon = button(glyph.Moon, func() { s.commands.SetDoNotDisturb(false) }, func() popup.Note {
		return popup.Note{Title: "Do not disturb is on", Footnote: "Notifications are muted. Click to turn them back on."}
	})
	h.ExtendBaseWidget(h)
	return h
}

func (h *header) height() float32 {
	if h.folded && h.quiet {
		return foldedHeaderHeight + kit.ButtonHeight
	} else if h.folded {
		return foldedHeaderHeight
	}
	return headerHeight
}

func (h *header) set(to summary, dock settings.Dock) {
	if to.folded == (dock == settings.DockRight) {
		h.fold.SetShape(glyph.Left)
	} else {
		h.fold.SetShape(glyph.Right)
	}
	if to != h.summary {
		h.summary = to
		h.place(h.Size())
	}
}

func (h *header) place(size fyne.Size) {
	const side = kit.ButtonHeight
	kit.SetVisible(h, h.title, !h.folded && h.counts == present.Counts{})
	buttons := size.Width - 6 - 5*side
	if h.folded {
		buttons = (size.Width - side) / 2
	}
	for i, button := range []*kit.IconButton{h.fold, h.search, h.hub, h.add, h.more} {
		kit.SetVisible(h, button, button == h.fold || !h.folded)
		kit.Put(button, buttons+float32(i)*side, buttonTop, side, side)
	}
	kit.Put(h.title, headerMargin+2, buttonTop, h.title.Width(), side)
	kit.SetVisible(h, h.moon, h.quiet)
	switch {
	case h.folded:
		kit.Put(h.moon, buttons, buttonTop+side, side, side)
	case h.quiet:
		buttons -= side
		kit.Put(h.moon, buttons, buttonTop, side, side)
	}
	h.counters.place(h, h.counts, headerMargin-2, buttonTop, buttons, side)
	h.placeMeter(h.placeTokens(size.Width-headerMargin) - headerMargin)
}

// placeTokens ends the meter's line with the tokens of all sessions, and returns where the meter must stop.
func (h *header) placeTokens(right float32) float32 {
	total := h.tokens.Total()
	kit.SetVisible(h, h.tokensText, total > 0 && !h.folded)
	if total == 0 {
		return right
	}
	h.tokensText.Set(present.Quantity(total)+" tokens", kit.Muted)
	kit.Put(h.tokensText, right-h.tokensText.Width(), 31, h.tokensText.Width(), chipsHeight)
	return right - h.tokensText.Width() - 8
}

func (h *header) placeMeter(width float32) {
	const gap = 2
	total := 0
	for _, n := range h.counts {
		total += n
	}
	edge := func(sessions int) float32 { return float32(int((width + gap) * float32(sessions) / float32(total))) }
	before := 0
	for tone, share := range h.shares {
		n := h.counts[tone]
		kit.SetVisible(h, share, n > 0 && !h.folded)
		if n > 0 {
			kit.Put(share, headerMargin+edge(before), 38, edge(before+n)-edge(before)-gap, 3)
		}
		before += n
	}
}

func (h *header) MouseDown(e *desktop.MouseEvent) { h.sidebar.grab(e.AbsolutePosition) }
func (h *header) Dragged(e *fyne.DragEvent)       { h.sidebar.drag(e.AbsolutePosition.Subtract(e.Dragged)) }
func (h *header) MouseUp(*desktop.MouseEvent)     { h.sidebar.drop() }
func (h *header) DragEnd()                        { h.sidebar.drop() }

func (h *header) CreateRenderer() fyne.WidgetRenderer {
	parts := append([]fyne.CanvasObject{h.title, h.tokensText, h.moon, h.fold, h.search, h.hub, h.add, h.more}, h.counters.parts()...)
	for _, share := range h.shares {
		parts = append(parts, share)
	}
	return &kit.Parts{Of: parts, Place: h.place}
}
