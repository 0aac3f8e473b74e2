package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// Box is a rectangle in the theme's colours.
type Box struct {
	widget.BaseWidget
	fill, outline Token
	left, right   float32 // the radii of the corners
}

// NewBox returns a box whose corners have the given radius.
func NewBox(fill Token, radius float32) *Box { return NewEndBox(fill, radius, radius) }

// NewEndBox returns a box whose two ends are rounded differently, to butt against another.
func NewEndBox(fill Token, left, right float32) *Box {
	b := &Box{fill: fill, outline: Clear, left: left, right: right}
	b.ExtendBaseWidget(b)
	return b
}

// SetFill changes the colour within.
func (b *Box) SetFill(fill Token) {
	if b.fill != fill {
		b.fill = fill
		b.Refresh()
	}
}

// SetOutline changes the colour of the edge, which is Clear at first.
func (b *Box) SetOutline(outline Token) {
	if b.outline != outline {
		b.outline = outline
		b.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	rect := &canvas.Rectangle{
		TopLeftCornerRadius: b.left, BottomLeftCornerRadius: b.left,
		TopRightCornerRadius: b.right, BottomRightCornerRadius: b.right,
	}
	return newLeaf(rect, func() {
		rect.FillColor, rect.StrokeColor, rect.StrokeWidth = Color(b.fill), Color(b.outline), 1
		if b.outline == Clear {
			rect.StrokeWidth = 0
		}
	})
}
