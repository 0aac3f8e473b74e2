package cardlist

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// A Row is a card on view. The list lends it to another card once this one has scrolled away.
type Row struct {
	widget.BaseWidget
	kit.Hover
	// Start is the card's button, which is hidden unless the card has one.
	Start *kit.IconButton

	list  *List
	index int
	view  *CardView

	dragged  fyne.Position
	dragging bool
}

func newRow(l *List) *Row {
	r := &Row{list: l, view: NewCardView()}
	r.Start = kit.NewIconButton(glyph.PlayOutline, func() {
		if l.OnStart != nil {
			l.OnStart(r.index)
		}
	})
	r.Start.OnHint = func(bool) { r.highlight() }
	r.OnHover = func(inside bool) {
		r.highlight()
		l.tip.dismiss()
		if inside {
			l.tip.await(r)
		}
	}
	r.ExtendBaseWidget(r)
	return r
}

// Card returns what the row shows.
func (r *Row) Card() Card { return r.view.card }

func (r *Row) show(index int, card Card) {
	if r.Hovered() && card.Title != r.Card().Title {
		r.list.tip.dismiss()
	}
	r.index = index
	r.view.Set(card)
	kit.SetVisible(r, r.Start, card.CanStart || card.MarkStarts)
	r.highlight()
}

func (r *Row) highlight() {
	shape := glyph.None
	if r.Card().CanStart || r.Start.Hovered() {
		shape = glyph.PlayOutline
	}
	r.Start.SetShape(shape)
	r.view.Highlight(r.index == r.list.selected, r.Hovered() || r.Start.Hovered())
}

// Tapped implements fyne.Tappable. It tells double clicks itself, as Fyne would hold back every single one to see.
func (r *Row) Tapped(*fyne.PointEvent) {
	l, index := r.list, r.index
	again := index == l.clicked && time.Since(l.clickedAt) < doubleClick
	l.clicked, l.clickedAt = index, time.Now()
	l.tip.dismiss()
	switch {
	case again && l.OnOpen != nil:
		l.clickedAt = time.Time{}
		l.OnOpen(index)
	case l.OnClick != nil:
		l.OnClick(index)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (r *Row) TappedSecondary(e *fyne.PointEvent) {
	r.list.tip.dismiss()
	if r.list.OnMenu != nil {
		r.list.OnMenu(r.index, e.AbsolutePosition)
	}
}

// Dragged implements fyne.Draggable.
func (r *Row) Dragged(e *fyne.DragEvent) {
	r.dragged = r.dragged.Add(e.Dragged)
	if !r.dragging && r.isDrag() && r.list.OnDragStart != nil {
		r.dragging = true
		r.list.tip.dismiss()
		r.list.OnDragStart(r.index, e.Position.Subtract(r.dragged))
	}
	if r.dragging {
		r.list.OnDrag(e.AbsolutePosition)
	}
}

// DragEnd implements fyne.Draggable.
func (r *Row) DragEnd() {
	dragged, slipped := r.dragging, r.isDrag()
	r.dragging, r.dragged = false, fyne.Position{}
	if dragged {
		r.list.OnDrop()
	} else if !slipped {
		r.Tapped(nil)
	}
}

func (r *Row) isDrag() bool {
	return max(r.dragged.X, -r.dragged.X, r.dragged.Y, -r.dragged.Y) >= kit.DragSlack
}

// CreateRenderer implements fyne.Widget.
func (r *Row) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{r.view, r.Start}, Place: func(size fyne.Size) {
		const side = 26
		r.view.Resize(size)
		kit.Put(r.Start, size.Width-side-5, size.Height-side-4, side, side)
	}}
}
