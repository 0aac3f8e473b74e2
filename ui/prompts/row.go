package prompts

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	rowHeight, rowGap float32 = 60, 6
	gap               float32 = 10
	// indent is where a row's text begins.
	indent float32 = 38
)

// A row shows one prompt. The screen has as many as are in sight, and gives them whichever prompts those are.
type row struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	shown   present.PromptRow
	current bool

	back, bar         *kit.Box
	mark              *kit.Icon
	name, place, line *kit.Text
	fold              *kit.IconButton
	start             *startButton
}

func newRow(toggle, start func(present.PromptRow)) *row {
	r := &row{
		back: kit.NewBox(kit.Tile, 6), bar: kit.NewEndBox(kit.Clear, 4, 0), mark: kit.NewMark(present.Idle),
		name:  kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		place: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		line:  kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
	}
	r.OnClick = func() { toggle(r.shown) }
	r.fold, r.start = kit.NewIconButton(glyph.Right, r.OnClick).WithHint("Show or hide its details"), newStartButton(func() { start(r.shown) })
	r.OnHover = func(bool) { r.setCurrent(r.current) }
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(shown present.PromptRow, unfolded bool) {
	r.shown = shown
	if shown.Tone == present.Dim {
		r.bar.SetFill(kit.Clear)
		r.mark.Set(glyph.Speech, kit.Muted)
	} else {
		r.bar.SetFill(kit.ToneColor(shown.Tone))
		r.mark.SetTone(shown.Tone)
	}
	r.name.Set(shown.Name, kit.Ink)
	r.place.Set(shown.Place, kit.Muted)
	r.line.Set(shown.Line, kit.Muted)
	if unfolded {
		r.fold.SetShape(glyph.Down)
	} else {
		r.fold.SetShape(glyph.Right)
	}
	r.layOut(r.Size())
}

// setCurrent shows whether the keys act on this row.
func (r *row) setCurrent(current bool) {
	fill := kit.Tile
	if r.Hovered() {
		fill = kit.Hovered
	}
	r.current = current
	r.back.SetFill(fill)
	if current {
		r.back.SetOutline(kit.Idle)
	} else {
		r.back.SetOutline(kit.Clear)
	}
}

func (r *row) layOut(size fyne.Size) {
	const top, line, side = 10, 20, kit.ButtonHeight
	const buttonY = (rowHeight - side) / 2
	startX := size.Width - startWidth - side - gap - 4
	width := startX - indent - gap
	nameWidth := min(r.name.Width(), width)
	r.back.Resize(size)
	kit.Put(r.bar, 0, 0, 4, size.Height)
	kit.Put(r.mark, 14, top+2, kit.IconSize, kit.IconSize)
	kit.Put(r.name, indent, top, nameWidth, line)
	kit.Put(r.place, indent+nameWidth+gap, top+1, width-nameWidth-gap, line)
	kit.Put(r.line, indent, top+line, width, line)
	kit.Put(r.start, startX, buttonY, startWidth, side)
	kit.Put(r.fold, size.Width-side-8, buttonY, side, side)
}

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{r.back, r.bar, r.mark, r.name, r.place, r.line, r.start, r.fold}, Place: r.layOut}
}

const startWidth float32 = 98

// startButton has a glyph before its label, and both can change.
type startButton struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	back  *kit.Box
	icon  *kit.Icon
	label *kit.Text
}

func newStartButton(tap func()) *startButton {
	b := &startButton{
		back: kit.NewBox(kit.Line, 6), icon: kit.NewIcon(glyph.None, kit.Ink),
		label: kit.NewText("", kit.Font{Size: kit.TailSize, Bold: true}, kit.Ink),
	}
	b.OnClick = tap
	b.OnHover = func(inside bool) {
		if inside {
			b.back.SetOutline(kit.Idle)
		} else {
			b.back.SetOutline(kit.Clear)
		}
	}
	b.ExtendBaseWidget(b)
	return b
}

func (b *startButton) set(shape glyph.Shape, label string) {
	b.icon.Set(shape, kit.Ink)
	b.label.Set(label, kit.Ink)
}

func (b *startButton) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{b.back, b.icon, b.label}, Place: func(size fyne.Size) {
		const labelX = gap + kit.IconSize + 7
		b.back.Resize(size)
		kit.Put(b.icon, gap, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
		kit.Put(b.label, labelX, 0, size.Width-labelX, size.Height)
	}}
}
