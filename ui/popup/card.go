// Package popup has the small windows that reach beyond another's edge, where
// Fyne's own would be cut off: hover cards and menus. Each keeps one window.
package popup

import (
	"image"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/native"
)

const (
	cardWidth   = 360
	cardPadding = 10
	cardGap     = 6
)

// Note is the content of a card. Only the title is required.
type Note struct {
	Title string
	// Status goes under the title, in its own ink.
	Status    string
	StatusInk kit.Token
	Body      string
	Footnote  string
}

// Card shows text whole, beside the thing that it explains.
type Card struct {
	overlay native.Overlay
}

// NewCard returns a card that appears in a tooltip overlay.
func NewCard(overlay native.Overlay) *Card { return &Card{overlay} }

// Show puts the note beside a rectangle of the screen, on the side that has room.
func (c *Card) Show(note Note, beside image.Rectangle) {
	paragraphs := []struct {
		text string
		font kit.Font
		ink  kit.Token
	}{
		{note.Title, kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink},
		{note.Status, kit.Font{Size: kit.TailSize}, note.StatusInk},
		{note.Body, kit.Font{Size: kit.TailSize}, kit.Ink},
		{note.Footnote, kit.Font{Size: kit.ChipSize}, kit.Muted},
	}
	const gap = 3
	column := kit.Column{X: cardPadding, Y: cardPadding - gap}
	for _, p := range paragraphs {
		column.Width = min(max(column.Width, p.font.Width(p.text)), cardWidth)
	}
	for _, p := range paragraphs {
		column.Add(p.text, p.font, p.ink, gap)
	}
	size := fyne.NewSize(column.Width+2*cardPadding, column.Y+cardPadding-2*gap)

	fill(c.overlay, column.Objects)
	c.overlay.Show(func() image.Rectangle {
		gap := native.Pixels(c.overlay, cardGap)
		return frame(c.overlay, size, image.Rect(beside.Min.X-gap, beside.Min.Y, beside.Max.X+gap, beside.Max.Y))
	})
}

// Hide takes the card away.
func (c *Card) Hide() { c.overlay.Hide() }

// fill gives a popup its ground and border, with objects that are already in place.
func fill(o native.Overlay, objects []fyne.CanvasObject) {
	back := kit.NewBox(kit.Tile, 0)
	back.SetOutline(kit.Border)
	o.Window().SetContent(kit.Panel(back.Resize, append([]fyne.CanvasObject{back}, objects...)...))
}

// frame places a popup to the right of anchor, or to its left if only that fits, and on the screen.
func frame(o native.Overlay, size fyne.Size, anchor image.Rectangle) image.Rectangle {
	area := o.WorkArea(anchor.Min.Add(anchor.Max).Div(2))
	r := image.Rect(0, 0, native.Pixels(o, size.Width), native.Pixels(o, size.Height)).Add(image.Pt(anchor.Max.X, anchor.Min.Y))
	// The anchor may lie in a strip that the work area leaves out.
	area.Min.X, area.Max.X = min(area.Min.X, anchor.Min.X), max(area.Max.X, anchor.Max.X)
	if r.Max.X > area.Max.X {
		r = r.Sub(image.Pt(r.Max.X-anchor.Min.X, 0))
	}
	return native.Within(r, area)
}
