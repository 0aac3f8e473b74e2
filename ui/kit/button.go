package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

// ButtonHeight is the height of a Button and the side of an IconButton.
const ButtonHeight float32 = 28

// Hover makes the widget that embeds it follow the pointer.
type Hover struct {
	// OnHover is told when the pointer comes and goes.
	OnHover func(inside bool)
}

// MouseIn implements desktop.Hoverable.
func (h *Hover) MouseIn(*desktop.MouseEvent) { h.OnHover(true) }

// MouseMoved implements desktop.Hoverable.
func (*Hover) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (h *Hover) MouseOut() { h.OnHover(false) }

// IconButton is a glyph that lights up under the pointer.
type IconButton struct {
	widget.BaseWidget
	Hover
	// OnHint, if set, is told when to show and to hide what the button does.
	OnHint func(show bool)

	back *Box
	icon *Icon
	tap  func()
}

// NewIconButton returns a button that calls tap.
func NewIconButton(shape glyph.Shape, tap func()) *IconButton {
	b := &IconButton{back: NewBox(Clear, 6), icon: NewIcon(shape, Muted), tap: tap}
	b.OnHover = b.light
	b.ExtendBaseWidget(b)
	return b
}

// SetShape changes the glyph.
func (b *IconButton) SetShape(shape glyph.Shape) { b.icon.Set(shape, b.icon.ink) }

func (b *IconButton) light(on bool) {
	fill, ink := Clear, Muted
	if on {
		fill, ink = Line, Ink
	}
	b.back.SetFill(fill)
	b.icon.Set(b.icon.shape, ink)
	if b.OnHint != nil {
		b.OnHint(on)
	}
}

// Tapped implements fyne.Tappable.
func (b *IconButton) Tapped(*fyne.PointEvent) { b.tap() }

// CreateRenderer implements fyne.Widget.
func (b *IconButton) CreateRenderer() fyne.WidgetRenderer {
	return &Parts{Of: []fyne.CanvasObject{b.back, b.icon}, Min: fyne.NewSquareSize(ButtonHeight), Place: func(size fyne.Size) {
		b.back.Resize(size)
		Put(b.icon, (size.Width-IconSize)/2, (size.Height-IconSize)/2, IconSize, IconSize)
	}}
}

// Button is a labelled button.
type Button struct {
	widget.BaseWidget
	Hover
	back             *Box
	label            *Text
	tap              func()
	primary, hovered bool
}

// NewButton returns a button that calls tap.
func NewButton(label string, tap func()) *Button {
	b := &Button{back: NewBox(Line, 6), label: NewText(label, Font{Size: TailSize, Bold: true}, Ink), tap: tap}
	b.OnHover = func(inside bool) {
		b.hovered = inside
		b.paint()
	}
	b.ExtendBaseWidget(b)
	return b
}

// SetPrimary marks the button as the one that Enter presses.
func (b *Button) SetPrimary(primary bool) {
	b.primary = primary
	b.paint()
}

func (b *Button) paint() {
	fill, ink, outline := Line, Ink, Clear
	if b.primary {
		fill, ink = Ink, Ground
	}
	if b.hovered {
		outline = Idle
	}
	b.back.SetFill(fill)
	b.back.SetOutline(outline)
	b.label.Set(b.label.text, ink)
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) { b.tap() }

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	width := b.label.Width()
	return &Parts{Of: []fyne.CanvasObject{b.back, b.label}, Min: fyne.NewSize(width+28, ButtonHeight), Place: func(size fyne.Size) {
		b.back.Resize(size)
		Put(b.label, float32(int(size.Width-width)/2), 0, width, size.Height)
	}}
}
