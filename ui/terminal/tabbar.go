package terminal

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// tabBar has the tabs of a view's children. It lies over the header of the one that is open.
type tabBar struct {
	*fyne.Container
	view              *View
	background, rule  *kit.Box
	divider           *divider
	add, close, arrow *kit.IconButton
}

func newTabBar(v *View) *tabBar {
	b := &tabBar{
		view: v, background: kit.NewBox(kit.Tile, 0), rule: kit.NewBox(kit.Line, 0), divider: newDivider(desktop.VResizeCursor, func(to fyne.Position) { v.resizePanel(to.Y) }),
		add:   kit.NewIconButton(glyph.Plus, v.newShell).WithHint("New shell"),
		close: kit.NewIconButton(glyph.Close, v.closeChild).WithHint("Close this tab"),
		arrow: kit.NewIconButton(glyph.Down, v.togglePanel).WithHint("Hide or show the tabs"),
	}
	b.Container = kit.Panel(b.place)
	return b
}

func (b *tabBar) show() {
	v := b.view
	if v.open == nil {
		b.arrow.SetShape(glyph.Above)
		b.Objects = []fyne.CanvasObject{b.background, b.rule, b.add, b.arrow}
	} else {
		b.arrow.SetShape(glyph.Down)
		b.Objects = []fyne.CanvasObject{b.rule, b.divider, b.add, b.close, b.arrow}
		kit.SetVisible(b.Container, b.close, !v.open.pane.header.find.Visible()) // which has a cross of its own
	}
	for _, c := range v.children {
		c.tab.Set(present.ChildLabel(c.session), c == v.open)
		b.Objects = append(b.Objects, c.tab)
	}
	b.place(b.Size())
}

func (b *tabBar) place(size fyne.Size) {
	const side, space, dividerHeight = kit.ButtonHeight, gap / 2, 4
	v, y := b.view, (size.Height-side)/2
	b.background.Resize(size)
	kit.Put(b.rule, 0, 0, size.Width, 1)
	kit.Put(b.divider, 0, -dividerHeight, size.Width, 2*dividerHeight)
	kit.Put(b.arrow, size.Width-side-space, y, side, side)
	kit.Put(b.close, size.Width-2*side-space, y, side, side)

	// Tabs that do not fit are all cut in proportion.
	var wanted float32
	for _, c := range v.children {
		wanted += c.tab.Width() + space
	}
	scale, x := min((size.Width-4*side-2*gap)/wanted, 1), space
	for _, c := range v.children {
		kit.Put(c.tab, x, y, c.tab.Width()*scale, side)
		x += float32(int((c.tab.Width() + space) * scale))
	}
	kit.Put(b.add, x, y, side, side)
	if v.open != nil {
		v.open.pane.header.setInsets(x+side, 2*side)
	}
}

// A divider is an edge to drag.
type divider struct {
	widget.BaseWidget
	kit.Hover
	cursor desktop.Cursor
	moved  func(to fyne.Position) // on the canvas
}

func newDivider(cursor desktop.Cursor, moved func(to fyne.Position)) *divider {
	d := &divider{cursor: cursor, moved: moved}
	d.OnHover = func(bool) {}
	d.ExtendBaseWidget(d)
	return d
}

func (d *divider) Dragged(e *fyne.DragEvent)   { d.moved(e.AbsolutePosition) }
func (*divider) DragEnd()                      {}
func (*divider) MouseDown(*desktop.MouseEvent) {}
func (*divider) MouseUp(*desktop.MouseEvent)   {}
func (d *divider) Cursor() desktop.Cursor      { return d.cursor }

func (*divider) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
