package kit

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

// Stepper shows one of a few options, and goes round them by arrows or clicks.
type Stepper struct {
	widget.BaseWidget
	options []string
	chosen  int
	// OnChanged, if set, is notified of each step, and onKey of the keys that make none.
	OnChanged func()
	onKey     func(fyne.KeyName) bool

	back        *Box
	name, count *Text
}

// NewStepper returns one that shows the chosen option.
func NewStepper(options []string, chosen int, onKey func(fyne.KeyName) bool) *Stepper {
	s := &Stepper{
		chosen: chosen, onKey: onKey, back: NewBox(Terminal, 6),
		name: NewText("", Font{Size: NameSize}, Ink), count: NewText("", Font{Size: ChipSize}, Muted),
	}
	s.ExtendBaseWidget(s)
	s.FocusLost()
	s.SetOptions(options)
	return s
}

// SetOptions replaces the options with as many or more.
func (s *Stepper) SetOptions(options []string) {
	s.options = options
	s.name.Set(options[s.chosen], Ink)
	s.count.Set(fmt.Sprintf("%d of %d", s.chosen+1, len(options)), Muted)
}

// Chosen is the index of the option that shows.
func (s *Stepper) Chosen() int { return s.chosen }

// Step goes on by so many options, or back.
func (s *Stepper) Step(by int) {
	s.chosen = (s.chosen + by + len(s.options)) % len(s.options)
	s.SetOptions(s.options)
	if s.OnChanged != nil {
		s.OnChanged()
	}
}

// Tapped implements fyne.Tappable.
func (s *Stepper) Tapped(*fyne.PointEvent) { s.Step(1) }

// FocusGained implements fyne.Focusable.
func (s *Stepper) FocusGained() { s.back.SetOutline(Muted) }

// FocusLost implements fyne.Focusable.
func (s *Stepper) FocusLost() { s.back.SetOutline(Line) }

// TypedRune implements fyne.Focusable.
func (s *Stepper) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (s *Stepper) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyRight, fyne.KeySpace:
		s.Step(1)
	case fyne.KeyLeft:
		s.Step(-1)
	default:
		s.onKey(e.Name)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Stepper) CreateRenderer() fyne.WidgetRenderer {
	previous, next := NewIconButton(glyph.Left, func() { s.Step(-1) }), NewIconButton(glyph.Right, func() { s.Step(1) })
	return &Parts{Of: []fyne.CanvasObject{s.back, s.name, s.count, previous, next}, Place: func(size fyne.Size) {
		const side, countWidth = ButtonHeight, 48
		buttons := size.Width - 2*side - 2
		s.back.Resize(size)
		Put(s.name, 7, 0, buttons-countWidth-12, size.Height)
		Put(s.count, buttons-countWidth, 0, countWidth, size.Height)
		Put(previous, buttons, (size.Height-side)/2, side, side)
		Put(next, buttons+side, (size.Height-side)/2, side, side)
	}}
}
