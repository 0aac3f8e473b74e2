package board

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"perch/ui/cardlist"
	"perch/ui/kit"
)

const narrowestColumn, widestColumn float32 = 230, 480

// columnsView are lists side by side, which scroll sideways when they do not fit.
type columnsView struct {
	*container.Scroll
	area *fyne.Container
	// lists has one for each column that there has ever been, of which count show.
	lists []*cardlist.List
	count int
	// target lies behind the column that a dragged card would drop into.
	target  *kit.Box
	newList func(column int) *cardlist.List
}

func newColumnsView(newList func(column int) *cardlist.List) *columnsView {
	c := &columnsView{target: kit.NewBox(kit.Selected, 8), newList: newList}
	c.target.SetOutline(kit.Idle)
	c.target.Hide()
	c.area = &fyne.Container{Layout: c, Objects: []fyne.CanvasObject{c.target}}
	c.Scroll = container.NewHScroll(c.area)
	return c
}

func (c *columnsView) setCount(count int) {
	if count == c.count {
		return
	}
	for len(c.lists) < count {
		list := c.newList(len(c.lists))
		list.OnSideways = c.Scrolled
		c.lists, c.area.Objects = append(c.lists, list), append(c.area.Objects, list)
	}
	for i, list := range c.lists {
		list.Hidden = i >= count
		if list.Hidden {
			list.SetCards(0, nil)
		}
	}
	c.count = count
	c.Refresh()
}

// pitch is the width of a column with its gutter.
func (c *columnsView) pitch() float32 {
	return min(max(float32(int(c.Size().Width-gap)/max(c.count, 1)), narrowestColumn), widestColumn)
}

// Layout and MinSize make the columns their own area's layout.
func (c *columnsView) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	for i, list := range c.lists[:c.count] {
		kit.Put(list, gap+float32(i)*c.pitch(), gap, c.pitch(), size.Height-2*gap)
	}
}

func (c *columnsView) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(gap+float32(c.count)*narrowestColumn, 0)
}

func (c *columnsView) scrollTo(x float32) {
	x = max(min(x, c.area.Size().Width-c.Size().Width), 0)
	if x != c.Offset.X {
		c.ScrollToOffset(fyne.NewPos(x, 0))
	}
}

func (c *columnsView) reveal(s position) {
	if s.column < c.count {
		left := float32(s.column) * c.pitch()
		c.scrollTo(min(max(c.Offset.X, left+c.pitch()+gap-c.Size().Width), left))
		c.lists[s.column].ScrollTo(s.row)
	}
}

// at returns the column at a position within the view, or cardlist.None.
func (c *columnsView) at(p fyne.Position) int {
	column := int((p.X + c.Offset.X - gap/2) / c.pitch())
	if p.X < 0 || p.Y < 0 || p.X > c.Size().Width || p.Y > c.Size().Height || column >= c.count {
		return cardlist.None
	}
	return column
}

// setDropTarget marks a column as the one that a card would drop into, or cardlist.None.
func (c *columnsView) setDropTarget(column int) {
	kit.SetVisible(c.area, c.target, column != cardlist.None)
	kit.Put(c.target, gap/2+float32(column)*c.pitch(), gap/2, c.pitch(), c.Size().Height-gap)
}
