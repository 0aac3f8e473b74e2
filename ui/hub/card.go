package hub

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// A card stands for a session while one is zoomed.
type card struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	row     present.Row
	current bool

	back, bar         *kit.Box
	outline           *kit.Outline
	mark              *kit.Icon
	tick              *kit.IconButton
	name, state, tail *kit.Text
}

func newCard(choose, tick func()) *card {
	c := &card{
		back: kit.NewBox(kit.Tile, 0), bar: kit.NewBox(kit.Idle, 0), outline: kit.NewOutline(kit.Line), mark: kit.NewMark(present.Idle),
		tick:  kit.NewIconButton(glyph.None, tick),
		name:  kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		state: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		tail:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	c.OnClick = choose
	c.OnHover = func(bool) { c.setCurrent(c.current) }
	c.ExtendBaseWidget(c)
	return c
}

func (c *card) show(row present.Row, state string) {
	c.row = row
	c.bar.SetFill(kit.ToneColor(row.Tone))
	c.mark.SetTone(row.Tone)
	c.name.Set(row.Name, kit.Ink)
	c.state.Set(state, kit.ToneInk(row.Tone))
}

// showBroadcast shows a box to tick unless that is glyph.None, and any outcome in place of the tail.
func (c *card) showBroadcast(box glyph.Shape, sent outcome) {
	c.tick.SetShape(box)
	kit.SetVisible(c, c.tick, box != glyph.None)
	c.tail.Set(cmp.Or(sent.text, c.row.Tail), cmp.Or(sent.ink, kit.Muted))
	c.place(c.Size())
}

func (c *card) setCurrent(current bool) {
	fill, outline := kit.Tile, kit.Line
	c.current = current
	if current {
		fill, outline = kit.Selected, kit.Border
	} else if c.Hovered() {
		fill = kit.Hovered
	}
	c.back.SetFill(fill)
	c.outline.SetInk(outline)
}

func (c *card) place(size fyne.Size) {
	const top, line, side = 8, 19, kit.ButtonHeight
	left := float32(12)
	if c.tick.Visible() {
		kit.Put(c.tick, 7, (size.Height-side)/2, side, side)
		left += side - 4
	}
	textX, stateX := left+kit.IconSize+6, size.Width-gap-c.state.Width()
	c.back.Resize(size)
	c.outline.Resize(size)
	kit.Put(c.bar, 0, 0, 4, size.Height)
	kit.Put(c.mark, left, top+1, kit.IconSize, kit.IconSize)
	kit.Put(c.name, textX, top, stateX-textX-6, line)
	kit.Put(c.state, stateX, top, c.state.Width(), line)
	kit.Put(c.tail, textX, top+line, size.Width-gap-textX, line)
}

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{c.back, c.bar, c.mark, c.name, c.state, c.tail, c.tick, c.outline}, Place: c.place}
}
