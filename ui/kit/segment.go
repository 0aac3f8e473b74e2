package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Segment is one of a few words that choose what a pane shows.
type Segment struct {
	widget.BaseWidget
	Hover
	Click
	back   *Box
	label  *Text
	chosen bool
}

// NewSegment returns a segment that calls tap.
func NewSegment(label string, tap func()) *Segment {
	s := &Segment{back: NewBox(Clear, 6), label: NewText(label, Font{Size: TailSize, Bold: true}, Muted)}
	s.OnClick, s.OnHover = tap, func(bool) { s.Set(s.String(), s.chosen) }
	s.ExtendBaseWidget(s)
	return s
}

// Set changes the label, and says whether it names what is shown.
func (s *Segment) Set(label string, chosen bool) {
	fill, ink := Clear, Muted
	s.chosen = chosen
	if chosen {
		fill, ink = Selected, Ink
	} else if s.Hovered() {
		ink = Ink
	}
	s.back.SetFill(fill)
	s.label.Set(label, ink)
}

// String returns the label.
func (s *Segment) String() string { return s.label.text }

const segmentPadding = 10

// Width is the room that the segment needs.
func (s *Segment) Width() float32 { return s.label.Width() + 2*segmentPadding }

// CreateRenderer implements fyne.Widget.
func (s *Segment) CreateRenderer() fyne.WidgetRenderer {
	return &Parts{Of: []fyne.CanvasObject{s.back, s.label}, Place: func(size fyne.Size) {
		s.back.Resize(size)
		Put(s.label, segmentPadding, 0, size.Width-2*segmentPadding, size.Height)
	}}
}
