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
	radius        float32
}

// NewBox returns a box whose corners have the given radius.
func NewBox(fill Token, radius float32) *Box {
	b := &Box{fill: fill, outline: Clear, radius: radius}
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
	rect := &canvas.Rectangle{CornerRadius: b.radius}
	return newLeaf(rect, func() {
		rect.FillColor, rect.StrokeColor, rect.StrokeWidth = Color(b.fill), Color(b.outline), 1
		if b.outline == Clear {
			rect.StrokeWidth = 0
		}
	})
}
