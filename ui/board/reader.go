package board

import (
	"fyne.io/fyne/v2"

	"perch/internal/board"
	"perch/internal/plain"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/markdown"
	"perch/ui/present"
)

const readerMargin float32 = 16

// head is what the reader shows above a card's text. It is laid out again only when this changes.
type head struct {
	card                board.ID
	path                string
	title, facts, fault string
	live                bool
	width               float32
}

// reader shows the current card whole.
type reader struct {
	*fyne.Container
	screen      *screen
	shown       head
	back        *kit.Box
	top         *fyne.Container
	more, close *kit.IconButton
	text        *markdown.View
	blank       *kit.Text
}

func newReader(s *screen) *reader {
	r := &reader{
		screen: s, back: kit.NewBox(kit.Tile, 8), top: &fyne.Container{},
		text: markdown.NewView(s.desk.Commands.OpenWebLink), blank: kit.NewText("", textFont, kit.Muted),
		close: kit.NewIconButton(glyph.Close, func() { s.setReading(false) }),
	}
	r.more = kit.NewIconButton(glyph.More, func() { s.showCardMenu(under(r.more)) })
	r.Container = &fyne.Container{Hidden: true, Objects: []fyne.CanvasObject{r.back, r.top, r.more, r.close, r.blank, r.text}}
	return r
}

func (r *reader) show(c standing) {
	size, desk := r.Size(), r.screen.desk
	h := head{card: c.ID, path: c.Path, title: c.Title, live: c.live(), width: size.Width}
	if c.Fault != "" {
		h.facts, h.fault = present.Folder(c.Path, desk.Home), "This file cannot be read as a card, so Perch leaves it alone: "+c.Fault
	} else {
		h.facts = plain.Join(string(c.ID), when(!c.astray, c.Step), c.face(desk.Now()).Detail)
	}
	if h != r.shown {
		r.layOut(h)
	}
	y, width := r.top.Size().Height, size.Width-2*readerMargin
	r.back.Resize(size)
	kit.Put(r.close, size.Width-kit.ButtonHeight-gap, gap, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.more, size.Width-2*kit.ButtonHeight-gap, gap, kit.ButtonHeight, kit.ButtonHeight)
	kit.Put(r.blank, readerMargin, y, width, textFont.LineHeight())
	kit.Put(r.text, readerMargin, y, width, size.Height-y-gap)
	r.blank.Set(when(c.Fault == "" && plain.FirstLine(c.Body) == "", "This card is only a title. E adds text."), kit.Muted)
	r.text.SetText(c.Body)
}

func (r *reader) layOut(h head) {
	column := kit.Column{X: readerMargin, Y: readerMargin - 3, Width: h.width - readerMargin - 2*kit.ButtonHeight - 2*gap}
	column.Add(h.title, kit.Font{Size: 15, Bold: true}, kit.Ink, 4)
	column.Width = h.width - 2*readerMargin
	column.Add(h.facts, smallFont, kit.Muted, gap)
	column.Add(h.fault, smallFont, kit.Failed, gap)
	var table kit.Commands
	for _, c := range r.screen.cardCommands() {
		if table = append(table, c.Command); c.key == "E" { // the rest are rare, and in the menu
			break
		}
	}
	row := buttons(table)
	row[0].SetPrimary(true)
	column.AddButtons(12, row...)
	column.Put(kit.NewBox(kit.Line, 0), 1, 12)
	r.shown, r.top.Objects = h, column.Objects
	r.top.Resize(fyne.NewSize(h.width, column.Y))
	r.top.Refresh()
}
