package terminal

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
)

const (
	thumbWidth     float32 = 6
	minThumbHeight float32 = 24
)

// extent says which of a terminal's lines are on view.
type extent struct {
	above, shown, below int
}

// scrollbar shows an extent, and asks for another when it is clicked or dragged.
type scrollbar struct {
	widget.BaseWidget
	kit.Hover
	// scrollBy is given a number of lines, which is negative for up.
	scrollBy func(lines int)
	thumb    *canvas.Rectangle
	extent   extent
	grip     float32 // how far down the thumb it is held
}

func newScrollbar(scrollBy func(int)) *scrollbar {
	s := &scrollbar{scrollBy: scrollBy, thumb: &canvas.Rectangle{CornerRadius: thumbWidth / 2}}
	s.OnHover = func(bool) { s.place() }
	s.ExtendBaseWidget(s)
	return s
}

func (s *scrollbar) set(e extent) {
	s.extent = e
	s.place()
}

// track returns the thumb's height, and how far it can travel.
func (s *scrollbar) track() (height, travel float32) {
	e, whole := s.extent, s.Size().Height
	if e.above+e.below == 0 {
		return 0, 0
	}
	height = min(max(whole*float32(e.shown)/float32(e.above+e.shown+e.below), minThumbHeight), whole)
	return height, whole - height
}

// place works in whole units, so that most new lines of output do not move the thumb at all.
func (s *scrollbar) place() {
	height, travel := s.track()
	top := travel * float32(s.extent.above) / float32(max(s.extent.above+s.extent.below, 1))
	kit.Put(s.thumb, (s.Size().Width-thumbWidth)/2, float32(int(top)), thumbWidth, float32(int(height)))

	fill := color.NRGBA{R: 0x79, G: 0x82, B: 0x8E, A: 0x50}
	switch {
	case height == 0:
		fill.A = 0 // Fyne would still draw its soft edge
	case s.Hovered() || s.extent.below > 0:
		fill.A = 0xE0
	}
	if s.thumb.FillColor != fill {
		s.thumb.FillColor = fill
		s.thumb.Refresh()
	}
}

// MouseDown takes hold of the thumb, first bringing it to the pointer if need be.
func (s *scrollbar) MouseDown(e *desktop.MouseEvent) {
	height, _ := s.track()
	if s.grip = e.Position.Y - s.thumb.Position().Y; s.grip < 0 || s.grip > height {
		s.grip = height / 2
		s.Dragged(&fyne.DragEvent{PointEvent: e.PointEvent})
	}
}

func (s *scrollbar) Dragged(e *fyne.DragEvent) {
	if _, travel := s.track(); travel > 0 {
		share := float64((e.Position.Y - s.grip) / travel)
		s.scrollBy(int(math.Round(share*float64(s.extent.above+s.extent.below))) - s.extent.above)
	}
}

func (*scrollbar) MouseUp(*desktop.MouseEvent) {}
func (*scrollbar) DragEnd()                    {}
func (*scrollbar) Cursor() desktop.Cursor      { return desktop.DefaultCursor }

func (s *scrollbar) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{s.thumb}, Place: func(fyne.Size) { s.place() }}
}
