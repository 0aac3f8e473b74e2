package markdown

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/match"
	"perch/ui/glyph"
	"perch/ui/kit"
)

const (
	// threadInset is kept clear on the left, above the first item and below the last.
	threadInset    float32 = 12
	scrollbarWidth float32 = 12
)

// Thread is a list of messages whose text can be selected. It lays out only those that come into view,
// and its place is kept by the item at the top, so nothing moves when others are added above or below.
type Thread struct {
	widget.BaseWidget
	// These, if set, are notified when the user scrolls, and clicks.
	OnScrolled, OnPress func()

	items []*Item
	// first is the item at the top of the view, and hidden how much of it lies above that.
	first  int
	hidden float32
	// above and below are how much lies out of view.
	above, below float32
	// following keeps the end in view.
	following bool

	selection selection
	term      match.Term
	// current is the match that was last revealed, in currentItem.
	current     match.Span
	currentItem *Item

	ruler     ruler
	sheet     sheet
	layer     *fyne.Container
	pointer   *threadPointer
	scrollbar *kit.Scrollbar
}

// NewThread returns an empty thread. A click on a link calls openLink with an http or https address.
func NewThread(openLink func(url string)) *Thread {
	t := &Thread{ruler: ruler{}, layer: container.NewWithoutLayout()}
	t.pointer = newThreadPointer(t, openLink)
	t.scrollbar = kit.NewScrollbar(func(by int) { t.scrollBy(float32(by)) })
	t.ExtendBaseWidget(t)
	return t
}

// Items returns what SetItems was last given.
func (t *Thread) Items() []*Item { return t.items }

// SetItems replaces the items. The view and the selection stay with those that remain.
func (t *Thread) SetItems(items []*Item) {
	first := -1
	for i := t.first; i < len(t.items) && first < 0; i++ {
		first = slices.Index(items, t.items[i])
	}
	if first < 0 || items[first] != t.items[t.first] {
		t.hidden = 0
	}
	t.selection = t.selection.carry(t.items, items)
	t.items, t.first = items, max(first, 0)
	t.draw()
}

// Replace puts another item in the place of one, and unfolds it if that was unfolded. It shows at the next SetItems.
func (t *Thread) Replace(old, with *Item) {
	with.unfolded = old.unfolded
	if i := slices.Index(t.items, old); i >= 0 {
		t.items = slices.Clone(t.items)
		t.items[i] = with
	}
	if t.currentItem == old {
		t.currentItem = with
	}
}

// Follow says whether to keep the end in view. Scrolling or selecting stops that.
func (t *Thread) Follow(following bool) {
	t.following = following
	t.draw()
}

// Following reports whether the end is kept in view.
func (t *Thread) Following() bool { return t.following }

// Beyond returns how many screens lie above the view, and below it.
func (t *Thread) Beyond() (above, below float32) {
	screen := max(t.Size().Height, 1)
	return t.above / screen, t.below / screen
}

// SetUnfolded opens or closes every fold.
func (t *Thread) SetUnfolded(unfolded bool) {
	for _, it := range t.items {
		if it.kind == foldItem {
			it.unfolded, it.page = unfolded, page{}
		}
	}
	if t.first < len(t.items) && t.items[t.first].kind == foldItem {
		t.hidden = 0
	}
	t.draw()
}

// Mark marks every match of a term, which may be empty.
func (t *Thread) Mark(term match.Term) {
	t.term, t.currentItem = term, nil
	t.draw()
}

// Reveal unfolds an item, and brings into view the nth of its marks, or else its last or its top.
func (t *Thread) Reveal(it *Item, nth int) {
	index := slices.Index(t.items, it)
	if index < 0 {
		return
	}
	t.current, t.currentItem, t.following, it.unfolded = match.Span{}, it, false, true
	if matches := it.find(t.term); len(matches) > 0 {
		t.current = matches[min(max(nth, 0), len(matches)-1)]
	}
	t.layOut(index)
	top, _, _ := it.margins()
	within, screen := top+it.topOf(t.current.From), t.Size().Height
	inView := false
	t.eachInView(func(i int, y float32) {
		inView = inView || i == index && y+within >= 0 && y+within+2*indent < screen
	})
	if !inView {
		t.first, t.hidden = index, within-screen/3
	}
	t.draw()
}

// Scroll moves the view for Up, Down, Page Up, Page Down and Home, and reports whether the key was one of them.
func (t *Thread) Scroll(key fyne.KeyName) bool {
	step := 2 * style{}.lineHeight()
	screen := max(t.Size().Height-step, step)
	if key == fyne.KeyHome {
		t.first, t.hidden = 0, -threadInset
	}
	by, known := map[fyne.KeyName]float32{fyne.KeyUp: -step, fyne.KeyDown: step, fyne.KeyPageUp: -screen, fyne.KeyPageDown: screen, fyne.KeyHome: 0}[key]
	if known {
		t.scrollBy(by)
	}
	return known
}

func (t *Thread) scrollBy(distance float32) {
	t.hidden, t.following = t.hidden+distance, false
	t.draw()
	if t.OnScrolled != nil {
		t.OnScrolled()
	}
}

// layOut returns an item's height.
func (t *Thread) layOut(i int) float32 {
	t.items[i].layOut(t.ruler, max(t.Size().Width-threadInset-scrollbarWidth+scrollbarRoom, 2*leastWidth))
	return t.items[i].height()
}

// settle makes first the item that is at the top, within the ends of the thread.
func (t *Thread) settle() {
	if t.following {
		t.first = len(t.items) - 1
		t.hidden = t.layOut(t.first)
	}
	t.findTop()
	room := t.Size().Height - threadInset + t.hidden
	for i := t.first; i < len(t.items) && room > 0; i++ {
		room -= t.layOut(i)
	}
	t.hidden -= max(room, 0)
	t.findTop()
	t.hidden = float32(int(t.hidden)) // letters blur between pixels
}

// findTop lays out what it passes only when that is near, so that a drag of the scrollbar costs no more than a step.
func (t *Thread) findTop() {
	near := 2 * t.Size().Height
	height := func(i int) float32 {
		if max(t.hidden, -t.hidden) > near+t.items[i].height() {
			return t.items[i].height()
		}
		return t.layOut(i)
	}
	for t.hidden < 0 && t.first > 0 {
		t.first--
		t.hidden += height(t.first)
	}
	for t.first < len(t.items)-1 && t.hidden >= height(t.first) {
		t.hidden -= t.items[t.first].height()
		t.first++
	}
	t.hidden = max(t.hidden, -threadInset)
}

// eachInView visits the items that show, with the height at which each starts.
func (t *Thread) eachInView(visit func(i int, y float32)) {
	for i, y := t.first, -t.hidden; i < len(t.items) && y < t.Size().Height; i++ {
		height := t.layOut(i)
		visit(i, y)
		y += height
	}
}

func (t *Thread) draw() {
	size := t.Size()
	if size.Width <= 0 {
		return
	}
	t.above, t.below = 0, 0
	if len(t.items) > 0 {
		t.settle()
		t.eachInView(t.drawItem)
		t.above = t.hidden + threadInset
		t.below = threadInset - t.hidden - size.Height
		for i, it := range t.items {
			if i < t.first {
				t.above += it.height()
			} else {
				t.below += it.height()
			}
		}
		t.below = max(t.below, 0)
	}
	t.layer.Objects = t.sheet.collect()
	t.scrollbar.Set(kit.Extent{Above: int(t.above), Shown: int(size.Height), Below: int(t.below)})
	canvas.Refresh(t)
}

func (t *Thread) drawItem(i int, y float32) {
	it, s := t.items[i], &t.sheet
	above, side, _ := it.margins()
	s.origin = fyne.NewPos(threadInset+side, y+above)
	top, bottom := -s.origin.Y, t.Size().Height-s.origin.Y
	switch it.kind {
	case promptItem:
		from, to := max(2-promptInset, top-indent), min(it.page.bottom()+promptInset, bottom+indent)
		s.fill(kit.Hovered, -side, from, it.page.width+2*side-scrollbarRoom, max(to-from, 0))
	case foldItem:
		arrow := glyph.Right
		if it.unfolded {
			arrow = glyph.Down
		}
		s.icon(arrow, kit.Idle, -side-2, 2)
	}
	selected := t.selection.within(i)
	s.underlay = func(l line) { t.underlay(l, it, selected) }
	s.add(&it.page, top, bottom)
}

func (t *Thread) underlay(l line, it *Item, selected match.Span) {
	if l.start < 0 {
		return
	}
	end := l.end()
	band := func(s match.Span, fill kit.Token, outset float32) {
		if s.From < s.To && s.From < end && l.start < s.To {
			x := l.xOf(s.From)
			t.sheet.fill(fill, x-outset, l.y-outset, l.xOf(s.To)-x+2*outset, l.height+2*outset)
		}
	}
	matches := it.find(t.term)
	first, _ := slices.BinarySearchFunc(matches, l.start, func(m match.Span, start int) int { return m.To - start })
	for _, m := range matches[first:] {
		if m.From >= end {
			break
		}
		if it == t.currentItem && m == t.current {
			band(m, kit.Amber, 2)
		} else {
			band(m, kit.Idle, 1)
		}
		band(m, kit.WaitingLit, 0)
	}
	band(selected, kit.Border, 0)
}

// Refresh implements fyne.Widget. It is called when the theme changes.
func (t *Thread) Refresh() {
	t.draw()
	t.BaseWidget.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (t *Thread) CreateRenderer() fyne.WidgetRenderer {
	clip := container.NewClip(t.layer)
	return &kit.Parts{Of: []fyne.CanvasObject{clip, t.pointer, t.scrollbar}, Place: func(size fyne.Size) {
		clip.Resize(size)
		t.pointer.Resize(size)
		kit.Put(t.scrollbar, size.Width-scrollbarWidth, 0, scrollbarWidth, size.Height)
		t.draw()
	}}
}
