package decide

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/sessions/decision"
	"perch/ui/glyph"
	"perch/ui/kit"
)

// option is one answer to a question, with its description.
type option struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	multi      bool
	back, ring *kit.Box
	mark       *kit.Icon
	text       kit.Column
}

func newOption(o decision.Option, multi bool, width float32) *option {
	const left, padding = 29, 4
	w := &option{
		multi: multi, back: kit.NewBox(kit.Line, 6), ring: kit.NewBox(kit.Clear, 8), mark: kit.NewIcon(glyph.None, kit.Muted),
		text: kit.Column{X: left, Y: padding, Width: width - left - 8},
	}
	w.text.Add(o.Label, kit.Font{Size: kit.TailSize, Bold: true}, kit.Ink, 0)
	w.text.Add(o.Description, kit.Font{Size: kit.ChipSize}, kit.Muted, 0)
	w.text.Y = max(w.text.Y+padding+1, kit.RowHeight)
	w.OnHover = func(inside bool) {
		w.back.SetOutline(kit.Clear)
		if inside {
			w.back.SetOutline(kit.Idle)
		}
	}
	w.ExtendBaseWidget(w)
	return w
}

func (o *option) setChosen(chosen bool) {
	empty, full := glyph.Circle, glyph.CheckedCircle
	if o.multi {
		empty, full = glyph.Square, glyph.CheckedSquare
	}
	if chosen {
		o.mark.Set(full, kit.Ink)
	} else {
		o.mark.Set(empty, kit.Muted)
	}
}

func (o *option) SetMarked(marked bool) { o.ring.SetOutline(kit.InkIf(marked)) }

func (o *option) CreateRenderer() fyne.WidgetRenderer {
	kit.Put(o.mark, 8, 6, 14, 14)
	return &kit.Parts{Of: append([]fyne.CanvasObject{o.ring, o.back, o.mark}, o.text.Objects...), Place: func(size fyne.Size) {
		o.back.Resize(size)
		kit.Put(o.ring, -2, -2, size.Width+4, size.Height+4)
	}}
}
