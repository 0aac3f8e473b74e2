package sidebar

import (
	"reflect"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
)

const (
	limitLine    = 16
	limitPadding = 7
	limitLeft    = 14
	meterHeight  = 4
)

// limits shows the plans' windows at the very foot of the sidebar. Folded, it is only their bars.
type limits struct {
	widget.BaseWidget
	kit.Hover
	panel  *fyne.Container
	plans  []present.Plan
	folded bool
	height float32
}

func newLimits(s *Sidebar) *limits {
	l := &limits{panel: kit.Panel(func(fyne.Size) {})}
	l.OnHover = s.hintFor(l, l.note)
	l.ExtendBaseWidget(l)
	return l
}

// draw reports whether the height has changed, which it does not while held.
func (l *limits) draw(plans []present.Plan, held, folded bool) bool {
	if folded == l.folded && reflect.DeepEqual(plans, l.plans) {
		return false
	}
	column := kit.Column{X: limitLeft, Width: fullWidth - 2*limitLeft}
	if folded {
		column.X, column.Width = 4, foldedWidth-8
	}
	for _, plan := range plans {
		rule := kit.NewBox(kit.Line, 0)
		kit.Put(rule, 0, column.Y, fullWidth, 1)
		column.Objects, column.Y = append(column.Objects, rule), column.Y+limitPadding
		if folded {
			addMeters(&column, plan)
		} else {
			addPlan(&column, plan)
		}
		column.Y += limitPadding
	}
	resized := column.Y != l.height
	if resized && held && folded == l.folded {
		return false
	}
	l.plans, l.folded, l.panel.Objects, l.height = plans, folded, column.Objects, column.Y
	l.panel.Refresh()
	return resized
}

func addMeters(c *kit.Column, plan present.Plan) {
	for _, w := range plan.Windows {
		putMeter(c, w, 0, c.Width, 2*meterHeight)
		c.Y += 2 * meterHeight
	}
}

func addPlan(c *kit.Column, plan present.Plan) {
	const meterLeft, meterWidth, percentWidth = 50, 92, 36
	put := func(text string, ink kit.Token, left, width float32) {
		label := kit.NewText(text, chipFont(), ink)
		kit.Put(label, c.X+left, c.Y, width, limitLine)
		c.Objects = append(c.Objects, label)
	}
	putBefore := func(text string, ink kit.Token, right float32) (left float32) {
		width := chipFont().Width(text) + 1
		put(text, ink, right-width, width)
		return right - width
	}
	put(plan.Title, kit.Muted, 0, putBefore(plan.Age, kit.Muted, c.Width)-8)
	c.Y += limitLine
	for _, w := range plan.Windows {
		put(w.Name, kit.Ink, 0, meterLeft-4)
		putMeter(c, w, meterLeft, meterWidth, limitLine)
		putBefore(strconv.Itoa(w.Percent)+"%", kit.Ink, meterLeft+meterWidth+percentWidth)
		putBefore(w.Resets, kit.Muted, c.Width)
		c.Y += limitLine
	}
	if plan.Outlook != "" {
		put(plan.Outlook, kit.Ink, 0, c.Width)
		c.Y += limitLine
	}
	if plan.SpentBy != "" {
		put(plan.SpentBy, kit.Muted, 0, c.Width)
		c.Y += limitLine
	}
}

func putMeter(c *kit.Column, w present.LimitWindow, left, width, lineHeight float32) {
	ink := kit.Idle
	if w.Low {
		ink = kit.Ink
	}
	track, fill := kit.NewBox(kit.Line, meterHeight/2), kit.NewBox(ink, meterHeight/2)
	top := c.Y + (lineHeight-meterHeight)/2
	kit.Put(track, c.X+left, top, width, meterHeight)
	kit.Put(fill, c.X+left, top, max(width*float32(w.Percent)/100, meterHeight), meterHeight)
	c.Objects = append(c.Objects, track, fill)
}

func (l *limits) note() (note popup.Note) {
	for _, plan := range l.plans {
		for _, w := range plan.Windows {
			list := w.Spenders
			list.Title += ", " + w.Resets
			if len(l.plans) > 1 {
				list.Title = plan.Title + "\n" + list.Title
			}
			note.Title, note.Lists = "Plan limits", append(note.Lists, list)
		}
		if plan.Outlook != "" {
			note.Warnings = append(note.Warnings, plan.Outlook)
		}
		note.Footnote += plan.Title + ", " + plan.Age + "\n"
	}
	return note
}

func (l *limits) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{l.panel}, Place: l.panel.Resize}
}
