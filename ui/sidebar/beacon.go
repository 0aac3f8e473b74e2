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
	beaconHeight = 24
	beaconInset  = 4
	// beaconRoom is how much of the list's end a beacon covers.
	beaconRoom = beaconHeight + 2*beaconInset
)

// A beacon lies over one end of the list, and counts the waiting tiles that are out of sight beyond it.
type beacon struct {
	widget.BaseWidget
	kit.Click
	// beyond are those tiles, the nearest first.
	beyond []sessions.ID
	arrow  *kit.Icon
	label  *kit.Text
}

func newBeacon(l *list, arrow glyph.Shape) *beacon {
	b := &beacon{arrow: kit.NewIcon(arrow, kit.PillInk), label: kit.NewText("", kit.Font{Size: kit.TailSize, Bold: true}, kit.PillInk)}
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

func (b *beacon) room() float32 {
	if b.Visible() {
		return beaconRoom
	}
	return 0
}

func (b *beacon) CreateRenderer() fyne.WidgetRenderer {
	back := kit.NewBox(kit.Pill, beaconHeight/2)
	return &kit.Parts{Of: []fyne.CanvasObject{back, b.arrow, b.label}, Place: func(size fyne.Size) {
		back.Resize(size)
		kit.Put(b.arrow, (beaconHeight-kit.IconSize)/2, (beaconHeight-kit.IconSize)/2, kit.IconSize, kit.IconSize)
		kit.Put(b.label, beaconHeight, 0, size.Width-beaconHeight, size.Height)
	}}
}

// placeBeacons takes a tile to be out of sight while less than a line of it shows.
func (l *list) placeBeacons() {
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
	l.placeBeacon(l.above, above, beaconInset)
	l.placeBeacon(l.below, below, height-beaconInset-beaconHeight)
}

func (l *list) placeBeacon(b *beacon, beyond []sessions.ID, y float32) {
	if b.beyond = beyond; b.Visible() && len(beyond) == 0 {
		l.disturb() // a click that was meant for it would land on what it covered
	}
	if kit.Reveal(l.sidebar.back, b, len(beyond) > 0); !b.Visible() {
		return
	}
	width := float32(beaconHeight)
	b.label.Set(present.NeedYou(len(beyond)), kit.PillInk)
	if kit.Reveal(b, b.label, l.density.words); l.density.words {
		width += b.label.Width() + beaconHeight/2
	}
	kit.Put(b, float32(int(l.scroll.Size().Width-width)/2), l.scroll.Position().Y+y, width, beaconHeight)
}

func isWaiting(row present.Row) bool { return row.IsSession() && row.Tone == present.Waiting }
