package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
)

// choiceLine is one line of the picker's list.
type choiceLine struct {
	widget.BaseWidget
	kit.Hover
	choice choice
	back   *kit.Box
	tap    func()
	marked bool
}

// newChoiceLine returns a line that calls tap.
func newChoiceLine(c choice, tap func()) *choiceLine {
	l := &choiceLine{choice: c, back: kit.NewBox(kit.Clear, 5), tap: tap}
	l.OnHover = func(bool) { l.setMarked(l.marked) }
	l.ExtendBaseWidget(l)
	return l
}

func (l *choiceLine) setMarked(marked bool) {
	fill := kit.Clear
	l.marked = marked
	if marked {
		fill = kit.Selected
	} else if l.Hovered() {
		fill = kit.Hovered
	}
	l.back.SetFill(fill)
}

func (l *choiceLine) Tapped(*fyne.PointEvent) { l.tap() }

func (l *choiceLine) CreateRenderer() fyne.WidgetRenderer {
	shapes := [...]glyph.Shape{recentFolder: glyph.Clock, childFolder: glyph.Folder, parentFolder: glyph.Up}
	icon := kit.NewIcon(shapes[l.choice.kind], kit.Muted)
	name := kit.NewText(l.choice.name, kit.Font{Size: kit.NameSize}, kit.Ink)
	place := kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted)
	if l.choice.isReady() {
		place.Set(l.choice.place, kit.Muted)
	}
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, icon, name, place}, Place: func(size fyne.Size) {
		const left = 34
		l.back.Resize(size)
		nameWidth := min(name.Width(), size.Width-left-10)
		kit.Put(icon, 10, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
		kit.Put(name, left, 0, nameWidth, size.Height)
		kit.Put(place, left+nameWidth+10, 0, size.Width-left-nameWidth-20, size.Height)
	}}
}
