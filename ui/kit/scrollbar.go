package kit

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const (
	thumbWidth     float32 = 6
	minThumbHeight float32 = 24
)

// Extent says which of a view's lines are on view.
type Extent struct {
	Above, Shown, Below int
}

// Scrollbar shows an Extent, and asks for another when it is clicked or dragged. Unlike
// Fyne's, its thumb stays large enough to take hold of, however many lines there are.
type Scrollbar struct {
	widget.BaseWidget
	Hover
	// scrollBy is given a number of lines, which is negative for up.
	scrollBy func(lines int)
	thumb    *canvas.Rectangle
	extent   Extent
	grip     float32 // how far down the thumb it is held
}

// NewScrollbar returns one with no thumb.
func NewScrollbar(scrollBy func(int)) *Scrollbar {
	s := &Scrollbar{scrollBy: scrollBy, thumb: &canvas.Rectangle{CornerRadius: thumbWidth / 2}}
	s.OnHover = func(bool) { s.place() }
	s.ExtendBaseWidget(s)
	return s
}

// Set moves the thumb.
func (s *Scrollbar) Set(e Extent) {
	s.extent = e
	s.place()
}

// track returns the thumb's height, and how far it can travel.
func (s *Scrollbar) track() (height, travel float32) {
	e, whole := s.extent, s.Size().Height
	if e.Above+e.Below == 0 {
		return 0, 0
	}
	height = min(max(whole*float32(e.Shown)/float32(e.Above+e.Shown+e.Below), minThumbHeight), whole)
	return height, whole - height
}

// place works in whole units, so that most new lines of output do not move the thumb at all.
func (s *Scrollbar) place() {
	height, travel := s.track()
	top := travel * float32(s.extent.Above) / float32(max(s.extent.Above+s.extent.Below, 1))
	Put(s.thumb, (s.Size().Width-thumbWidth)/2, float32(int(top)), thumbWidth, float32(int(height)))

	fill := color.NRGBA{R: 0x79, G: 0x82, B: 0x8E, A: 0x50}
	switch {
	case height == 0:
		fill.A = 0 // Fyne would still draw its soft edge
	case s.Hovered() || s.extent.Below > 0:
		fill.A = 0xE0
	}
	if s.thumb.FillColor != fill {
		s.thumb.FillColor = fill
		s.thumb.Refresh()
	}
}

// MouseDown takes hold of the thumb, first bringing it to the pointer if need be.
func (s *Scrollbar) MouseDown(e *desktop.MouseEvent) {
	height, _ := s.track()
	s.grip = e.Position.Y - s.thumb.Position().Y
	if s.grip < 0 || s.grip > height {
		s.grip = height / 2
		s.Dragged(&fyne.DragEvent{PointEvent: e.PointEvent})
	}
}

// Dragged implements fyne.Draggable.
func (s *Scrollbar) Dragged(e *fyne.DragEvent) {
	if _, travel := s.track(); travel > 0 {
		share := float64((e.Position.Y - s.grip) / travel)
		s.scrollBy(int(math.Round(share*float64(s.extent.Above+s.extent.Below))) - s.extent.Above)
	}
}

// MouseUp implements desktop.Mouseable.
func (*Scrollbar) MouseUp(*desktop.MouseEvent) {}

// DragEnd implements fyne.Draggable.
func (*Scrollbar) DragEnd() {}

// Cursor implements desktop.Cursorable.
func (*Scrollbar) Cursor() desktop.Cursor { return desktop.DefaultCursor }

// CreateRenderer implements fyne.Widget.
func (s *Scrollbar) CreateRenderer() fyne.WidgetRenderer {
	return &Parts{Of: []fyne.CanvasObject{s.thumb}, Place: func(fyne.Size) { s.place() }}
}
