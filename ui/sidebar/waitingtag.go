package sidebar

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	tagHeight = 24
	tagInset  = 4
	// waiting tagRoom is how much of the list's end a waiting tag covers.
	tagRoom = tagHeight + 2*tagInset
)

// A waiting tag lies over one end of the list, and counts the waiting tiles that are
// out of sight beyond it.
type waitingTag struct {
	widget.BaseWidget
	kit.Click
	// beyond are those tiles, the nearest first.
	beyond []sessions.ID
	arrow  *kit.Icon
	label  *kit.Text
}

func newWaitingTag(l *list, arrow glyph.Shape) *waitingTag {
	b := &waitingTag{arrow: kit.NewIcon(arrow, kit.PillInk), label: kit.NewText("", kit.Font{Size: kit.TailSize, Bold: true}, kit.PillInk)}
	b.OnClick = l.sidebar.click(func() {
		if len(b.beyond) > 0 { // the last may have been answered during the click
			id := b.beyond[0]
			l.sidebar.makeRoom(id)
			l.reveal(id)
		}
	})
	b.ExtendBaseWidget(b)
	b.Hide()
	return b
}

func (b *waitingTag) room() float32 {
	if b.Visible() {
		return tagRoom
	}
	return 0
}

func (b *waitingTag) CreateRenderer() fyne.WidgetRenderer {
	back := kit.NewBox(kit.Pill, tagHeight/2)
	return &kit.Parts{Of: []fyne.CanvasObject{back, b.arrow, b.label}, Place: func(size fyne.Size) {
		back.Resize(size)
		kit.Put(b.arrow, (tagHeight-kit.IconSize)/2, (tagHeight-kit.IconSize)/2, kit.IconSize, kit.IconSize)
		kit.Put(b.label, tagHeight, 0, size.Width-tagHeight, size.Height)
	}}
}

// placeWaitingTags takes a tile to be out of sight while less than a line of it shows.
func (l *list) placeWaitingTags() {
	var above, below []sessions.ID
	height, top := l.scroll.Size().Height, -l.scroll.Offset.Y
	for _, row := range l.rows {
		switch bottom := top + l.heights[row.ID]; {
		case !isWaiting(row):
		case bottom < l.density.firstLine:
			above = append(above, row.ID)
		case top > height-l.density.firstLine:
			below = append(below, row.ID)
		}
		top += l.heights[row.ID] + l.density.gap
	}
	slices.Reverse(above)
	l.placeWaitingTag(l.above, above, tagInset)
	l.placeWaitingTag(l.below, below, height-tagInset-tagHeight)
}

func (l *list) placeWaitingTag(b *waitingTag, beyond []sessions.ID, y float32) {
	b.beyond = beyond
	if b.Visible() && len(beyond) == 0 {
		l.resetClickGuards() // a click that was meant for it would land on what it covered
	}
	kit.SetVisible(l.sidebar.back, b, len(beyond) > 0)
	if !b.Visible() {
		return
	}
	width := float32(tagHeight)
	b.label.Set(present.NeedYou(len(beyond)), kit.PillInk)
	kit.SetVisible(b, b.label, l.density.words)
	if l.density.words {
		width += b.label.Width() + tagHeight/2
	}
	kit.Put(b, float32(int(l.scroll.Size().Width-width)/2), l.scroll.Position().Y+y, width, tagHeight)
}

func isWaiting(row present.Row) bool { return row.IsSession() && row.Tone == present.Waiting }
