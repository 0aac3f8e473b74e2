package cardlist

import (
	"time"

	"fyne.io/fyne/v2"

	"perch/ui/kit"
)

const tipDelay = 600 * time.Millisecond

// A tip shows the whole of a card whose text is cut, while the pointer rests on it.
type tip struct {
	*fyne.Container
	list  *List
	timer kit.Timer
}

func (t *tip) await(r *Row) {
	if r.face.title.Cut() || r.face.detail.Cut() {
		t.timer.Start(tipDelay, func() { t.show(r) })
	}
}

func (t *tip) show(r *Row) {
	const padding = 8
	back, width := kit.NewBox(kit.Selected, 6), r.Size().Width
	back.SetOutline(kit.Border)
	text := kit.Column{X: indent, Y: padding, Width: width - 2*indent, Objects: []fyne.CanvasObject{back}}
	text.Add(r.Card().Title, titleFont, kit.Ink, 2)
	text.Add(r.Card().Detail, detailFont, kit.Muted, 0)
	height, view := text.Y+padding, t.list.scroller
	back.Resize(fyne.NewSize(width, height))

	top := view.Position().Y + r.Position().Y - view.Offset.Y
	y := top + CardHeight + 2
	if y+height > t.list.Size().Height {
		y = max(top-height-2, 0)
	}
	t.Objects = text.Objects
	kit.Put(t.Container, 0, y, width, height)
	kit.Reveal(t.list, t.Container, true)
}

func (t *tip) dismiss() {
	t.timer.Stop()
	kit.Reveal(t.list, t.Container, false)
}
