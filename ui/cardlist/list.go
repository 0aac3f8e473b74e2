// Package cardlist is a scrolling column of two-line cards. It has widgets only
// for the cards on view, so a long list costs no more than a short one.
// It keeps no cards and takes no keys: both are its owner's.
package cardlist

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/ui/kit"
)

const (
	// Gutter is the strip that a list leaves free on its right, for the scroll bar. Lists side by side need no other gap.
	Gutter float32 = 10
	// None is the index of no card.
	None = -1

	pitch         = CardHeight + 8
	headingHeight = 28
	footerHeight  = 20
	// nearEnd is how few cards may be left below the view before OnNearEnd is told.
	nearEnd     = 10
	doubleClick = 400 * time.Millisecond
)

// List is the column. Any of its callbacks may be nil; positions are on the canvas.
type List struct {
	widget.BaseWidget
	// OnClick is notified of a click, which selects nothing by itself. OnOpen is notified
	// of the second click of two.
	OnClick, OnOpen func(index int)
	OnStart         func(index int)
	OnMenu          func(index int, at fyne.Position)
	// OnDragStart is notified where within a card it was taken hold of. If it is set,
	// OnDrag and OnDrop must be too.
	OnDragStart func(index int, grip fyne.Position)
	OnDrag      func(at fyne.Position)
	OnDrop      func()
	// OnNearEnd is notified when the last cards are about to show, once for each length that the list has.
	OnNearEnd func()
	// OnSideways gets the sideways part of a turn of the wheel, for whatever scrolls around the list.
	OnSideways func(*fyne.ScrollEvent)

	count, selected int
	card            func(index int) Card
	notifiedAt      int // the count at the last OnNearEnd
	clicked         int
	clickedAt       time.Time

	heading, footer *kit.Text
	scroller        *kit.Scroller
	rows            []*Row
	tip             *tip
}

// New returns an empty list.
func New() *List {
	l := &List{
		selected: None, scroller: kit.NewScroller(),
		heading: kit.NewText("", kit.Font{Size: kit.ChipSize, Bold: true}, kit.Muted),
		footer:  kit.NewText("", detailFont, kit.Muted),
	}
	l.tip = &tip{Container: &fyne.Container{Hidden: true}, list: l}
	l.scroller.Area.Objects = []fyne.CanvasObject{l.footer}
	l.scroller.OnScrolled = func(fyne.Position) {
		l.tip.dismiss()
		l.draw()
	}
	l.ExtendBaseWidget(l)
	return l
}

// Heading writes a heading in the usual way: "TO DO · 3".
func Heading(name string, count int) string {
	if name == "todo" { // the default step is one word only for the command line's sake
		name = "to do"
	}
	return strings.ToUpper(name) + " · " + strconv.Itoa(count)
}

// SetHeading puts a line above the cards, where it stays as they scroll. An empty one takes no room.
func (l *List) SetHeading(text string) {
	l.heading.Set(text, kit.Muted)
	l.place(l.Size())
}

// SetFooter puts a line after the last card.
func (l *List) SetFooter(text string, ink kit.Token) {
	l.footer.Set(text, ink)
	l.draw()
}

// SetCards shows count cards. The list asks for those on view, now and as it scrolls, until the next SetCards.
func (l *List) SetCards(count int, card func(index int) Card) {
	if count != l.count {
		l.notifiedAt = 0
	}
	l.count, l.card = count, card
	l.draw()
}

// Select outlines a card, or None. It does not scroll.
func (l *List) Select(index int) {
	l.selected = index
	for _, r := range l.rows {
		r.highlight()
	}
}

// ScrollTo scrolls by as little as it takes to bring a card into view, and with the last one the footer.
func (l *List) ScrollTo(index int) {
	top, height := float32(index)*pitch, pitch
	if index == l.count-1 {
		height = l.Height() - top
	}
	if l.scroller.Size().Height > 0 {
		kit.ScrollTo(l.scroller.Scroll, top, height)
		l.draw()
	}
}

// Page is how many cards Page Down should pass.
func (l *List) Page() int { return max(int(l.scroller.Size().Height/pitch), 1) }

// Step returns the card that Up, Down, Page Up, Page Down, Home or End leads to, and whether the key is one of them.
func (l *List) Step(from int, key fyne.KeyName) (to int, moves bool) {
	by, moves := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -l.Page(), fyne.KeyPageDown: l.Page(), fyne.KeyHome: -l.count, fyne.KeyEnd: l.count,
	}[key]
	return max(min(from+by, l.count-1), 0), moves
}

// Row returns the row of a card, or nil if it is not on view.
func (l *List) Row(index int) *Row {
	for _, r := range l.rows {
		if r.Visible() && r.index == index {
			return r
		}
	}
	return nil
}

// Height is that of all the cards and the footer.
func (l *List) Height() float32 {
	if l.footer.String() == "" {
		return float32(l.count) * pitch
	}
	return float32(l.count)*pitch + footerHeight
}

func (l *List) draw() {
	area, view := l.scroller.Area, l.scroller.Size()
	l.scroller.SetHeight(l.Height())
	kit.Put(l.footer, 2, float32(l.count)*pitch-2, view.Width-Gutter-2, footerHeight)

	first, room := int(l.scroller.Offset.Y/pitch), int(view.Height/pitch)+2
	end := min(first+room, l.count)
	for len(l.rows) < end-first {
		r := newRow(l)
		l.rows, area.Objects = append(l.rows, r), append(area.Objects, r)
		r.Hide()
	}
	// A card keeps its row while it is on view, so scrolling redraws only those that come in.
	for i := first; i < first+len(l.rows); i++ {
		r := l.rows[i%len(l.rows)]
		kit.SetVisible(area, r, i < end)
		if i < end {
			r.show(i, l.card(i))
			kit.Put(r, 0, float32(i)*pitch, view.Width-Gutter, CardHeight)
		}
	}
	if l.OnNearEnd != nil && l.notifiedAt != l.count && view.Height > 0 && end+nearEnd >= l.count {
		l.notifiedAt = l.count
		l.OnNearEnd()
	}
}

func (l *List) place(size fyne.Size) {
	var top float32
	if l.heading.String() != "" {
		top = headingHeight
	}
	kit.Put(l.heading, 2, 0, size.Width-Gutter-2, top-4)
	kit.Put(l.scroller.Scroll, 0, top, size.Width, size.Height-top)
	l.draw()
}

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer {
	w := &wheel{list: l}
	w.ExtendBaseWidget(w)
	return &kit.Parts{Of: []fyne.CanvasObject{l.heading, l.scroller.Scroll, l.tip.Container, w}, Place: func(size fyne.Size) {
		w.Resize(size)
		l.place(size)
	}}
}

// wheel lies over the list, whose scroller would swallow sideways turns.
type wheel struct {
	widget.BaseWidget
	list *List
}

func (w *wheel) Scrolled(e *fyne.ScrollEvent) {
	if e.Scrolled.DY != 0 {
		w.list.scroller.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: e.Scrolled.DY}})
	}
	if e.Scrolled.DX != 0 && w.list.OnSideways != nil {
		w.list.OnSideways(&fyne.ScrollEvent{Scrolled: fyne.Delta{DX: e.Scrolled.DX}})
	}
}

func (*wheel) CreateRenderer() fyne.WidgetRenderer { return &kit.Parts{Place: func(fyne.Size) {}} }
