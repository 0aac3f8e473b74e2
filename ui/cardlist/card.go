package cardlist

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// CardHeight is the height of every card.
const CardHeight float32 = 54

// indent is where a card's text begins.
const indent float32 = 14

var (
	titleFont  = kit.Font{Size: kit.NameSize, Bold: true}
	detailFont = kit.Font{Size: kit.TailSize}
)

// A Card is what one row shows. All but the title may be left out.
type Card struct {
	Title, Detail string
	// Bar colours the left edge.
	Bar kit.Token
	// Mark, in MarkInk, ends the second line, before the Start button if there is one.
	Mark     glyph.Shape
	MarkInk  kit.Token
	CanStart bool
	// MarkStarts, for a card without Start, turns the mark into that button under the pointer.
	MarkStarts bool
	// HasError makes the detail read as an error, under a warning sign.
	HasError bool
	// Faded greys the title, as of a card that is being dragged away.
	Faded bool
}

// InTone returns the card with the bar and the mark of a tone.
func (c Card) InTone(tone present.Tone) Card {
	c.Bar, c.Mark, c.MarkInk = kit.ToneColor(tone), kit.ToneShape(tone), kit.ToneColor(tone)
	return c
}

// CardView draws a card and takes no input. Alone, it is what the pointer carries in a drag.
type CardView struct {
	widget.BaseWidget
	card          Card
	back, bar     *kit.Box
	title, detail *kit.Text
	mark          *kit.Icon
}

// NewCardView returns a blank face.
func NewCardView() *CardView {
	f := &CardView{
		back: kit.NewBox(kit.Tile, 6), bar: kit.NewEndBox(kit.Clear, 4, 0), mark: kit.NewIcon(glyph.None, kit.Muted),
		title: kit.NewText("", titleFont, kit.Ink), detail: kit.NewText("", detailFont, kit.Muted),
	}
	f.ExtendBaseWidget(f)
	return f
}

// Set changes the card. It costs nothing when it is the same.
func (f *CardView) Set(c Card) {
	if c == f.card {
		return
	}
	f.card = c
	titleInk, detailInk := kit.Ink, kit.Muted
	if c.HasError {
		c.Bar, c.Mark, c.MarkInk, detailInk = kit.Failed, glyph.Warning, kit.Failed, kit.Failed
	}
	if c.Faded {
		titleInk = kit.Muted
	}
	f.title.Set(c.Title, titleInk)
	f.detail.Set(c.Detail, detailInk)
	f.bar.SetFill(cmp.Or(c.Bar, kit.Clear))
	f.mark.Set(c.Mark, cmp.Or(c.MarkInk, kit.Muted))
	f.place(f.Size())
}

// Highlight shows whether the card is the selected one, and whether the pointer is over it.
func (f *CardView) Highlight(selected, hovered bool) {
	fill, outline := kit.Tile, kit.Clear
	if hovered {
		fill = kit.Hovered
	}
	if selected {
		outline = kit.Idle
	}
	f.back.SetFill(fill)
	f.back.SetOutline(outline)
}

func (f *CardView) place(size fyne.Size) {
	const top, line, slot = 7, 20, kit.IconSize + 6
	right := size.Width - 10
	f.back.Resize(size)
	kit.Put(f.bar, 0, 0, 4, size.Height)
	kit.Put(f.title, indent, top, right-indent, line)
	if f.card.CanStart {
		right -= slot
	}
	kit.Put(f.mark, right-kit.IconSize, top+line+2, kit.IconSize, kit.IconSize)
	if f.card.Mark != glyph.None || f.card.HasError {
		right -= slot
	}
	kit.Put(f.detail, indent, top+line, right-indent, line)
}

// CreateRenderer implements fyne.Widget.
func (f *CardView) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{f.back, f.bar, f.title, f.detail, f.mark}, Place: f.place}
}
