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
	choice    choice
	back      *kit.Box
	tap, past func()
	marked    bool
}

// newChoiceLine returns a line that calls tap. It also has a button that calls past, unless that is nil.
func newChoiceLine(c choice, tap, past func()) *choiceLine {
	l := &choiceLine{choice: c, back: kit.NewBox(kit.Clear, 5), tap: tap, past: past}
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
	shapes := [...]glyph.Shape{
		workspaceFolder: glyph.Folder, recentFolder: glyph.Clock, childFolder: glyph.Folder, parentFolder: glyph.Up, pastConversation: glyph.Speech,
	}
	icon := kit.NewIcon(shapes[l.choice.kind], kit.Muted)
	name := kit.NewText(l.choice.name, kit.Font{Size: kit.NameSize}, kit.Ink)
	place := kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted)
	if l.choice.isReady() {
		place.Set(l.choice.place, kit.Muted)
	}
	past := kit.NewIconButton(glyph.Speech, l.past)
	past.Hidden = l.past == nil
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, icon, name, place, past}, Place: func(size fyne.Size) {
		const left = 34
		l.back.Resize(size)
		if past.Visible() {
			size.Width -= kit.ButtonHeight
			kit.Put(past, size.Width-1, 1, kit.ButtonHeight, kit.ButtonHeight)
		}
		nameWidth := min(name.Width(), size.Width-left-10)
		if l.choice.kind == pastConversation {
			nameWidth = size.Width - left - place.Width() - 20
		}
		kit.Put(icon, 10, (size.Height-kit.IconSize)/2, kit.IconSize, kit.IconSize)
		kit.Put(name, left, 0, nameWidth, size.Height)
		kit.Put(place, left+nameWidth+10, 0, size.Width-left-nameWidth-20, size.Height)
	}}
}
