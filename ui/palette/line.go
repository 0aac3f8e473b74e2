package palette

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// A line shows one command.
type line struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	point               func()
	back                *kit.Box
	icon                *kit.Icon
	label, detail, keys *kit.Text
}

func newLine(tap, point func()) *line {
	l := &line{
		point: point, back: kit.NewBox(kit.Clear, 6), icon: kit.NewIcon(glyph.None, kit.Muted),
		label:  kit.NewText("", kit.Font{Size: kit.NameSize}, kit.Ink),
		detail: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		keys:   kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	l.OnClick, l.OnHover = tap, func(bool) {}
	l.ExtendBaseWidget(l)
	return l
}

// MouseMoved marks the line. Coming to lie under a resting pointer does not.
func (l *line) MouseMoved(*desktop.MouseEvent) { l.point() }

func (l *line) show(c kit.Command, marked bool) {
	fill := kit.Clear
	if marked {
		fill = kit.Selected
	}
	l.back.SetFill(fill)
	l.icon.Set(cmp.Or(c.Shape, glyph.Right), cmp.Or(c.Ink, kit.Border))
	l.label.Set(c.Label, kit.Ink)
	l.detail.Set(c.Detail, kit.Muted)
	l.keys.Set(c.Keys(), kit.Muted)
	l.place(l.Size())
}

func (l *line) place(size fyne.Size) {
	const left, gap = 34, 10
	right := size.Width - gap - l.keys.Width()
	room := right - left - 2*gap
	labelWidth := min(l.label.Width(), max(room-l.detail.Width(), room*2/3))
	l.back.Resize(size)
	kit.Put(l.icon, gap, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
	kit.Put(l.label, left, 0, labelWidth, size.Height)
	kit.Put(l.detail, left+labelWidth+gap, 0, room-labelWidth, size.Height)
	kit.Put(l.keys, right, 0, l.keys.Width(), size.Height)
}

func (l *line) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, l.icon, l.label, l.detail, l.keys}, Place: l.place}
}
