package hub

import (
	"slices"

	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// A waitingTag counts the waiting tiles beyond one end of the deck, and leads to the nearest.
type waitingTag struct {
	*kit.Tag
	beyond []sessions.ID
}

func newWaitingTag(d *deck, arrow glyph.Shape) *waitingTag {
	t := &waitingTag{}
	t.Tag = kit.NewTag(arrow, func() {
		if len(t.beyond) > 0 { // the last may have been answered during the click
			d.choose(t.beyond[0])
		}
	})
	return t
}

// placeWaitingTags takes a tile to be out of sight while less than half of it shows.
func (d *deck) placeWaitingTags() {
	room := d.tiles.Size()
	d.above.beyond, d.below.beyond = nil, nil
	for _, s := range d.slots {
		switch middle := s.tile.Position().Y + s.tile.Size().Height/2 - d.tiles.Offset.Y; {
		case !s.waiting:
		case middle < 0:
			d.above.beyond = slices.Insert(d.above.beyond, 0, s.id)
		case middle > room.Height-gap:
			d.below.beyond = append(d.below.beyond, s.id)
		}
	}
	for t, y := range map[*waitingTag]float32{d.above: gap, d.below: room.Height - gap - kit.TagHeight} {
		kit.SetVisible(d.panel, t.Tag, len(t.beyond) > 0)
		t.Place(present.NeedYou(len(t.beyond)), room.Width, y)
	}
}
