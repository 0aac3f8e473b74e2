package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

// ButtonHeight is the height of a Button and the side of an IconButton.
const ButtonHeight float32 = 28

// DragSlack is how far the pointer may move during a click before it drags.
const DragSlack = 6

// Hover makes the widget that embeds it follow the pointer.
type Hover struct {
	// OnHover is notified when the pointer comes and goes.
	OnHover func(inside bool)
	inside  bool
}

// Hovered reports whether the pointer is over the widget.
func (h *Hover) Hovered() bool { return h.inside }

func (h *Hover) cross(inside bool) {
	h.inside = inside
	h.OnHover(inside)
}

// MouseIn implements desktop.Hoverable.
func (h *Hover) MouseIn(*desktop.MouseEvent) { h.cross(true) }

// MouseMoved implements desktop.Hoverable.
func (*Hover) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (h *Hover) MouseOut() { h.cross(false) }

// Click makes the widget that embeds it take clicks, even those that move slightly:
// Fyne treats a move of two pixels as a drag, and would hand it to what lies beneath.
type Click struct {
	OnClick func()
	dragged fyne.Position
}

// Tapped implements fyne.Tappable.
func (c *Click) Tapped(*fyne.PointEvent) { c.OnClick() }

// Dragged implements fyne.Draggable.
func (c *Click) Dragged(e *fyne.DragEvent) { c.dragged = c.dragged.Add(e.Dragged) }

// DragEnd implements fyne.Draggable.
func (c *Click) DragEnd() {
	slip := c.dragged
	c.dragged = (fyne.Position{})
	if max(slip.X, -slip.X, slip.Y, -slip.Y) < DragSlack {
		c.OnClick()
	}
}

// IconButton is a glyph that lights up under the pointer.
type IconButton struct {
	widget.BaseWidget
	Hover
	Click
	// OnHint, if set, is notified when to show and to hide what the button does.
	OnHint func(show bool)

	back *Box
	icon *Icon
}

// NewIconButton returns a button that calls tap.
func NewIconButton(shape glyph.Shape, tap func()) *IconButton {
	b := &IconButton{back: NewBox(Clear, 6), icon: NewIcon(shape, Muted)}
	b.OnClick, b.OnHover = tap, b.light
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
	Click
	// OnHint, if set, is notified when to show and to hide what the button does.
	OnHint func(show bool)

	back, ring *Box
	label      *Text
	icon       *Icon
	primary    bool
}

// NewButton returns a button that calls tap.
func NewButton(label string, tap func()) *Button {
	b := &Button{
		back: NewBox(Line, 6), ring: NewBox(Clear, 8),
		label: NewText(label, Font{Size: TailSize, Bold: true}, Ink),
	}
	b.OnClick = tap
	b.OnHover = func(inside bool) {
		b.paint()
		if b.OnHint != nil {
			b.OnHint(inside)
		}
	}
	b.ExtendBaseWidget(b)
	return b
}

// Abbreviate shows a glyph in place of the label. Call it before the button is measured.
func (b *Button) Abbreviate(shape glyph.Shape) { b.icon = NewIcon(shape, Ink) }

// String returns the label.
func (b *Button) String() string { return b.label.text }

// SetPrimary makes the button stand out as the usual choice.
func (b *Button) SetPrimary(primary bool) {
	b.primary = primary
	b.paint()
}

// SetMarked implements Control.
func (b *Button) SetMarked(marked bool) { b.ring.SetOutline(InkIf(marked)) }

func (b *Button) paint() {
	fill, ink, outline := Line, Ink, Clear
	if b.primary {
		fill, ink = Ink, Background
	}
	if b.Hovered() {
		outline = Idle
	}
	b.back.SetFill(fill)
	b.back.SetOutline(outline)
	b.label.Set(b.label.text, ink)
	if b.icon != nil {
		b.icon.Set(b.icon.shape, ink)
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	var face fyne.CanvasObject = b.label
	width, padding := b.label.Width(), float32(12)
	if b.icon != nil {
		face, width, padding = b.icon, IconSize, 7
	}
	return &Parts{Of: []fyne.CanvasObject{b.ring, b.back, face}, Min: fyne.NewSize(width+2*padding, ButtonHeight), Place: func(size fyne.Size) {
		b.back.Resize(size)
		Put(b.ring, -3, -3, size.Width+6, size.Height+6)
		Put(face, float32(int(size.Width-width)/2), 0, width, size.Height)
	}}
}
