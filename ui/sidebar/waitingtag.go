package sidebar

import (
	"slices"

	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	tagHeight = kit.TagHeight
	tagInset  = 4
	// tagRoom is how much of the list's end a waiting tag covers.
	tagRoom = tagHeight + 2*tagInset
)

// A waiting tag lies over one end of the list, and counts the waiting tiles that are
// out of sight beyond it.
type waitingTag struct {
	*kit.Tag
	// beyond are those tiles, the nearest first.
	beyond []sessions.ID
}

func newWaitingTag(l *list, arrow glyph.Shape) *waitingTag {
	b := &waitingTag{}
	b.Tag = kit.NewTag(arrow, l.sidebar.click(func() {
		if len(b.beyond) > 0 { // the last may have been answered during the click
			id := b.beyond[0]
			l.sidebar.makeRoom(id)
			l.reveal(id)
		}
	}))
	return b
}

func (b *waitingTag) room() float32 {
	if b.Visible() {
		return tagRoom
	}
	return 0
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
	kit.SetVisible(l.sidebar.back, b.Tag, len(beyond) > 0)
	if !b.Visible() {
		return
	}
	words := ""
	if l.density.words {
		words = present.NeedYou(len(beyond))
	}
	b.Place(words, l.scroll.Size().Width, l.scroll.Position().Y+y)
}

func isWaiting(row present.Row) bool { return row.IsSession() && row.Tone == present.Waiting }
