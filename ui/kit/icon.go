package kit

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/present"
)

// IconSize is the side of an icon that stands beside a line of text.
const IconSize float32 = 16

// Icon is a glyph in one of the theme's colours.
type Icon struct {
	widget.BaseWidget
	shape glyph.Shape
	ink   Token
}

// NewIcon returns an icon, which fills whatever size it is given.
func NewIcon(shape glyph.Shape, ink Token) *Icon {
	i := &Icon{shape: shape, ink: ink}
	i.ExtendBaseWidget(i)
	return i
}

// NewMark returns the icon that stands for a tone.
func NewMark(tone present.Tone) *Icon { return NewIcon(ToneShape(tone), ToneColor(tone)) }

// Set changes the shape and the colour.
func (i *Icon) Set(shape glyph.Shape, ink Token) {
	if i.shape != shape || i.ink != ink {
		i.shape, i.ink = shape, ink
		i.Refresh()
	}
}

// SetTone makes the icon stand for a tone.
func (i *Icon) SetTone(tone present.Tone) { i.Set(ToneShape(tone), ToneColor(tone)) }

// MinSize implements fyne.Widget.
func (*Icon) MinSize() fyne.Size { return fyne.NewSquareSize(IconSize) }

// CreateRenderer implements fyne.Widget.
func (i *Icon) CreateRenderer() fyne.WidgetRenderer {
	return newLeaf(canvas.NewRaster(func(width, height int) image.Image {
		return glyph.Draw(i.shape, Color(i.ink), width, height)
	}), func() {})
}
