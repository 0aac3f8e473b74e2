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
	// Play is the card's button, which is hidden unless the card has one.
	Play *kit.IconButton

	list  *List
	index int
	face  *Face

	slip     fyne.Position
	dragging bool
}

func newRow(l *List) *Row {
	r := &Row{list: l, face: NewFace()}
	r.Play = kit.NewIconButton(glyph.PlayOutline, func() {
		if l.OnPlay != nil {
			l.OnPlay(r.index)
		}
	})
	r.Play.OnHint = func(bool) { r.light() }
	r.OnHover = func(inside bool) {
		r.light()
		if l.tip.dismiss(); inside {
			l.tip.await(r)
		}
	}
	r.ExtendBaseWidget(r)
	return r
}

// Card returns what the row shows.
func (r *Row) Card() Card { return r.face.card }

func (r *Row) show(index int, card Card) {
	if r.Hovered() && card.Title != r.Card().Title {
		r.list.tip.dismiss()
	}
	r.index = index
	r.face.Set(card)
	kit.Reveal(r, r.Play, card.Play || card.MarkPlays)
	r.light()
}

func (r *Row) light() {
	shape := glyph.None
	if r.Card().Play || r.Play.Hovered() {
		shape = glyph.PlayOutline
	}
	r.Play.SetShape(shape)
	r.face.Light(r.index == r.list.selected, r.Hovered() || r.Play.Hovered())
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
	if r.list.tip.dismiss(); r.list.OnMenu != nil {
		r.list.OnMenu(r.index, e.AbsolutePosition)
	}
}

// Dragged implements fyne.Draggable.
func (r *Row) Dragged(e *fyne.DragEvent) {
	r.slip = r.slip.Add(e.Dragged)
	if !r.dragging && r.slipped() && r.list.OnDragStart != nil {
		r.dragging = true
		r.list.tip.dismiss()
		r.list.OnDragStart(r.index, e.Position.Subtract(r.slip))
	}
	if r.dragging {
		r.list.OnDrag(e.AbsolutePosition)
	}
}

// DragEnd implements fyne.Draggable.
func (r *Row) DragEnd() {
	dragged, slipped := r.dragging, r.slipped()
	r.dragging, r.slip = false, fyne.Position{}
	if dragged {
		r.list.OnDrop()
	} else if !slipped {
		r.Tapped(nil)
	}
}

func (r *Row) slipped() bool { return max(r.slip.X, -r.slip.X, r.slip.Y, -r.slip.Y) >= kit.DragSlack }

// CreateRenderer implements fyne.Widget.
func (r *Row) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{r.face, r.Play}, Place: func(size fyne.Size) {
		const side = 26
		r.face.Resize(size)
		kit.Put(r.Play, size.Width-side-5, size.Height-side-4, side, side)
	}}
}
