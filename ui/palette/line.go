package palette

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// placeTitleWidth is the same for all places, so that their snippets line up.
const placeTitleWidth = 170

// A line shows one entry.
type line struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	point               func()
	back                *kit.Box
	icon                *kit.Icon
	label, detail, keys *kit.Text
	// In a place, detail is what comes before the match, and rest what follows it.
	match, rest *kit.Text
	isPlace     bool
}

func newLine(tap, point func()) *line {
	l := &line{
		point: point, back: kit.NewBox(kit.Clear, 6), icon: kit.NewIcon(glyph.None, kit.Muted),
		label:  kit.NewText("", kit.Font{Size: kit.NameSize}, kit.Ink),
		detail: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		match:  kit.NewText("", kit.Font{Size: kit.TailSize, Bold: true}, kit.Ink),
		rest:   kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		keys:   kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	l.OnClick, l.OnHover = tap, func(bool) {}
	l.ExtendBaseWidget(l)
	return l
}

// MouseMoved marks the line. Coming to lie under a resting pointer does not.
func (l *line) MouseMoved(*desktop.MouseEvent) { l.point() }

func (l *line) show(c entry, marked bool) {
	fill := kit.Clear
	if marked {
		fill = kit.Selected
	}
	l.back.SetFill(fill)
	l.icon.Set(cmp.Or(c.Shape, glyph.Right), cmp.Or(c.Ink, kit.Border))
	l.label.Set(c.Label, kit.Ink)
	before, after, found := strings.Cut(c.Detail, c.match)
	if c.match == "" || !found {
		before, after, c.match = c.Detail, "", ""
	}
	l.isPlace = c.about != ""
	l.detail.Set(before, kit.Muted)
	l.match.Set(c.match, kit.Ink)
	l.rest.Set(after, kit.Muted)
	l.keys.Set(cmp.Or(c.when, c.Keys()), kit.Muted)
	l.place(l.Size())
}

func (l *line) place(size fyne.Size) {
	const left, gap = 34, 10
	right := size.Width - gap - l.keys.Width()
	room := right - left - 2*gap
	labelWidth := min(l.label.Width(), max(room-l.detail.Width(), room*2/3))
	if l.isPlace {
		labelWidth = min(placeTitleWidth, size.Width/4)
	}
	l.back.Resize(size)
	kit.Put(l.icon, gap, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
	kit.Put(l.label, left, 0, labelWidth, size.Height)
	x := left + labelWidth + gap
	for _, text := range []*kit.Text{l.detail, l.match, l.rest} {
		width := max(min(text.Width(), right-gap-x), 0)
		kit.Put(text, x, 0, width, size.Height)
		x += width
	}
	kit.Put(l.keys, right, 0, l.keys.Width(), size.Height)
}

func (l *line) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, l.icon, l.label, l.detail, l.match, l.rest, l.keys}, Place: l.place}
}
