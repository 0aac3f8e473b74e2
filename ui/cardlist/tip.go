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
	if r.view.title.Truncated() || r.view.detail.Truncated() {
		t.timer.Start(tipDelay, func() { t.show(r) })
	}
}

func (t *tip) show(r *Row) {
	const padding = 8
	back, width := kit.NewBox(kit.Ink, 6), r.Size().Width-2*indent // inverted, or it would be mistaken for another card
	text := kit.Column{X: padding, Y: padding, Width: width - 2*padding, Objects: []fyne.CanvasObject{back}}
	for _, line := range []*kit.Text{r.view.title, r.view.detail} {
		if line.Truncated() {
			text.Add(line.String(), detailFont, kit.Background, 0)
		}
	}
	height, view := text.Y+padding, t.list.scroller
	back.Resize(fyne.NewSize(width, height))

	top := view.Position().Y + r.Position().Y - view.Offset.Y
	y := top + CardHeight - 4
	if y+height > t.list.Size().Height {
		y = max(top-height+4, 0)
	}
	t.Objects = text.Objects
	kit.Put(t.Container, indent, y, width, height)
	kit.SetVisible(t.list, t.Container, true)
}

func (t *tip) dismiss() {
	t.timer.Stop()
	kit.SetVisible(t.list, t.Container, false)
}
