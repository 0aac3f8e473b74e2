package prompts

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// stepper shows one of a few options, and goes round them by arrows or clicks.
type stepper struct {
	widget.BaseWidget
	options []string
	chosen  int
	// changed, if set, is told of each step, and onKey of the keys that make none.
	changed func()
	onKey   func(fyne.KeyName) bool

	back        *kit.Box
	name, count *kit.Text
}

func newStepper(options []string, chosen int, onKey func(fyne.KeyName) bool) *stepper {
	s := &stepper{
		options: options, chosen: chosen, onKey: onKey, back: kit.NewBox(kit.Terminal, 6),
		name: kit.NewText("", kit.Font{Size: kit.NameSize}, kit.Ink), count: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	s.ExtendBaseWidget(s)
	s.FocusLost()
	s.step(0)
	return s
}

func (s *stepper) step(by int) {
	s.chosen = (s.chosen + by + len(s.options)) % len(s.options)
	s.name.Set(s.options[s.chosen], kit.Ink)
	s.count.Set(fmt.Sprintf("%d of %d", s.chosen+1, len(s.options)), kit.Muted)
	if s.changed != nil {
		s.changed()
	}
}

func (s *stepper) Tapped(*fyne.PointEvent) { s.step(1) }
func (s *stepper) FocusGained()            { s.back.SetOutline(kit.Muted) }
func (s *stepper) FocusLost()              { s.back.SetOutline(kit.Line) }
func (s *stepper) TypedRune(rune)          {}

func (s *stepper) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyRight, fyne.KeyDown, fyne.KeySpace:
		s.step(1)
	case fyne.KeyLeft, fyne.KeyUp:
		s.step(-1)
	default:
		s.onKey(e.Name)
	}
}

func (s *stepper) CreateRenderer() fyne.WidgetRenderer {
	previous, next := kit.NewIconButton(glyph.Left, func() { s.step(-1) }), kit.NewIconButton(glyph.Right, func() { s.step(1) })
	return &kit.Parts{Of: []fyne.CanvasObject{s.back, s.name, s.count, previous, next}, Place: func(size fyne.Size) {
		const side, countWidth = kit.ButtonHeight, 48
		buttons := size.Width - 2*side - 2
		s.back.Resize(size)
		kit.Put(s.name, 7, 0, buttons-countWidth-12, size.Height)
		kit.Put(s.count, buttons-countWidth, 0, countWidth, size.Height)
		kit.Put(previous, buttons, (size.Height-side)/2, side, side)
		kit.Put(next, buttons+side, (size.Height-side)/2, side, side)
	}}
}
