package kit

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/ui/glyph"
)

const (
	listPadding, listGap    = 5, 4
	optionHeight            = 28
	searchHeight            = 32
	searchWidth, optionText = 440, 30
	// leastOptions is how many must fit beside a search field.
	leastOptions = 5
	// maxOptions bounds the work that a huge list causes. Typing finds the rest.
	maxOptions = 100
)

// dropList is the open list of a Dropdown. It covers the window, so that a click beside the list closes it.
type dropList struct {
	widget.BaseWidget
	owner  *Dropdown
	canvas fyne.Canvas
	back   *listBack
	field  *Field
	scroll *Scroller
	note   *Text

	found   Found
	lines   []*optionLine
	current int
	// asked counts the searches, so that a late answer to an earlier one is dropped.
	asked int
	// entered says that Enter came before there was anything to choose.
	entered bool
}

func newDropList(owner *Dropdown, c fyne.Canvas) *dropList {
	l := &dropList{
		owner: owner, canvas: c, back: newListBack(), field: NewField(owner.Search),
		scroll: NewScroller(), note: NewText("", Font{Size: TailSize}, Muted),
	}
	l.field.Hidden = owner.Search == ""
	l.field.OnKey = l.typedKey
	l.field.OnChanged = func(string) {
		l.entered = false // it was for other text
		l.find()
	}
	l.back.OnTapped = l.focus
	l.ExtendBaseWidget(l)
	return l
}

func (l *dropList) open() {
	l.Resize(l.canvas.Size())
	l.canvas.Overlays().Add(l)
	l.focus()
	l.find()
}

func (l *dropList) focus() {
	if l.field.Visible() {
		l.canvas.Focus(l.field)
	} else {
		l.canvas.Focus(l)
	}
}

func (l *dropList) close() {
	l.canvas.Overlays().Remove(l)
	l.owner.list = nil
	if l.owner.OnClosed != nil {
		l.owner.OnClosed()
	}
}

func (l *dropList) find() {
	l.asked++
	asked, fresh := l.asked, true
	l.owner.Find(l.field.Text, func(found Found) {
		if l.owner.list == l && asked == l.asked {
			l.show(found, fresh)
			fresh = len(found.Options) == 0
		}
	})
}

// show lists what was found. Unless the list is fresh, the mark stays on its option.
func (l *dropList) show(found Found, fresh bool) {
	found.Options = found.Options[:min(len(found.Options), maxOptions)]
	marked := slices.IndexFunc(found.Options, func(o Option) bool {
		if fresh {
			return o.Current && l.field.Text == ""
		}
		was := l.found.Options[l.current]
		return o.Label == was.Label && o.Detail == was.Detail
	})
	l.found, l.lines, l.scroll.Area.Objects = found, nil, nil
	for i, o := range found.Options {
		line := newOptionLine(o, func() { l.choose(i) }, func() { l.mark(i) })
		l.lines, l.scroll.Area.Objects = append(l.lines, line), append(l.scroll.Area.Objects, line)
	}
	l.note.Set(found.Note, Muted)
	if len(found.Options) == 0 && found.Note == "" {
		l.note.Set("Nothing matches.", Muted)
	}
	l.place(l.Size())
	l.scroll.Refresh()
	l.move(max(marked, 0))
	canvas.Refresh(l)
	if l.entered {
		l.typedKey(fyne.KeyReturn)
	}
}

func (l *dropList) mark(current int) {
	l.current = current
	for i, line := range l.lines {
		fill := Clear
		if i == current {
			fill = Selected
		}
		line.back.SetFill(fill)
	}
}

// move marks an option and brings it into view.
func (l *dropList) move(to int) {
	l.mark(max(min(to, len(l.lines)-1), 0))
	ScrollTo(l.scroll.Scroll, float32(l.current)*optionHeight, optionHeight)
}

func (l *dropList) choose(i int) {
	l.close()
	l.found.Options[i].Choose()
}

func (l *dropList) typedKey(key fyne.KeyName) bool {
	page := int(l.scroll.Size().Height / optionHeight)
	switch key {
	case fyne.KeyDown:
		l.move(l.current + 1)
	case fyne.KeyUp:
		l.move(l.current - 1)
	case fyne.KeyPageDown:
		l.move(l.current + page)
	case fyne.KeyPageUp:
		l.move(l.current - page)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyTab:
		l.entered = len(l.lines) == 0 && l.found.Partial
		if len(l.lines) > 0 {
			l.choose(l.current)
		}
	case fyne.KeyEscape:
		l.close()
	default:
		return false
	}
	return true
}

func (l *dropList) Tapped(*fyne.PointEvent)          { l.close() }
func (l *dropList) TappedSecondary(*fyne.PointEvent) { l.close() }
func (*dropList) FocusGained()                       {}
func (*dropList) FocusLost()                         {}
func (*dropList) AcceptsTab() bool                   { return true }
func (l *dropList) TypedKey(e *fyne.KeyEvent)        { l.typedKey(e.Name) }

// TypedRune lets Space choose, and a letter mark the next option that begins with it.
func (l *dropList) TypedRune(r rune) {
	if r == ' ' {
		l.typedKey(fyne.KeyReturn)
		return
	}
	for n := range len(l.lines) {
		if i := (l.current + 1 + n) % len(l.lines); beginsWith(l.found.Options[i].Label, r) {
			l.move(i)
			return
		}
	}
}

func beginsWith(label string, letter rune) bool {
	first, _ := utf8.DecodeRuneInString(label)
	return unicode.ToLower(first) == unicode.ToLower(letter)
}

// place puts the list under its Dropdown or above it, or over it if neither side has room.
// One with a search field keeps its size, so that the field stays still while the user types.
func (l *dropList) place(window fyne.Size) {
	anchor, at := l.owner.Size(), fyne.CurrentApp().Driver().AbsolutePositionForObject(l.owner.self)
	rows := float32(len(l.lines)) * optionHeight
	width, top, foot := anchor.Width, float32(listPadding), float32(listPadding)
	for _, line := range l.lines {
		width = max(width, line.width()+2*listPadding)
	}
	if l.note.String() != "" {
		foot += optionHeight
	}
	height := top + rows + foot
	if l.field.Visible() {
		width, top = max(anchor.Width, searchWidth), top+searchHeight+listGap
		height = max(at.Y, window.Height-at.Y-anchor.Height) - 2*listGap
		if height < top+leastOptions*optionHeight {
			height = window.Height
		}
	}
	width, height = min(width, window.Width-2*listGap), min(height, window.Height-2*listGap)
	x, y := min(at.X, window.Width-listGap-width), at.Y+anchor.Height+listGap
	if above := at.Y - listGap - height; y+height > window.Height-listGap && above >= 0 {
		y = above
	}
	y = min(y, window.Height-listGap-height)

	inner, shown := width-2*listPadding, min(rows, height-top-foot)
	Put(l.back, x, y, width, height)
	Put(l.field, x+listPadding, y+listPadding, inner, searchHeight)
	Put(l.scroll.Scroll, x+listPadding, y+top, inner, shown)
	Put(l.note, x+listPadding+8, y+top+shown, inner-16, optionHeight)
	for i, line := range l.lines {
		Put(line, 0, float32(i)*optionHeight, inner, optionHeight)
	}
	l.scroll.SetHeight(rows)
}

func (l *dropList) CreateRenderer() fyne.WidgetRenderer {
	return &Parts{Of: []fyne.CanvasObject{l.back, l.field, l.scroll.Scroll, l.note}, Place: l.place}
}

// listBack is the list's background, on which a click does not close it.
type listBack struct {
	widget.BaseWidget
	OnTapped func()
}

func newListBack() *listBack {
	b := &listBack{}
	b.ExtendBaseWidget(b)
	return b
}

func (b *listBack) Tapped(*fyne.PointEvent) { b.OnTapped() }

func (*listBack) CreateRenderer() fyne.WidgetRenderer {
	box := NewBox(Tile, 8)
	box.SetOutline(Border)
	return widget.NewSimpleRenderer(box)
}

type optionLine struct {
	widget.BaseWidget
	Click
	shape         glyph.Shape
	back          *Box
	label, detail *Text
	point         func()
}

func newOptionLine(o Option, choose, point func()) *optionLine {
	l := &optionLine{
		shape: o.Shape, back: NewBox(Clear, 5), point: point,
		label: NewText(o.Label, Font{Size: NameSize}, Ink), detail: NewText(o.Detail, Font{Size: TailSize}, Muted),
	}
	if o.Current {
		l.shape = glyph.Tick
	}
	l.OnClick = choose
	l.ExtendBaseWidget(l)
	return l
}

func (l *optionLine) width() float32 { return optionText + l.label.Width() + l.detail.Width() + 20 }

// Only a pointer that moves marks a line. One that rests where the list opens leaves the mark to the keys.
func (*optionLine) MouseIn(*desktop.MouseEvent)      {}
func (l *optionLine) MouseMoved(*desktop.MouseEvent) { l.point() }
func (*optionLine) MouseOut()                        {}

func (l *optionLine) CreateRenderer() fyne.WidgetRenderer {
	const side = 14
	icon := NewIcon(l.shape, Muted)
	return &Parts{Of: []fyne.CanvasObject{l.back, icon, l.label, l.detail}, Place: func(size fyne.Size) {
		label := min(l.label.Width(), size.Width-optionText-10)
		l.back.Resize(size)
		Put(icon, 8, (size.Height-side)/2, side, side)
		Put(l.label, optionText, 0, label, size.Height)
		Put(l.detail, optionText+label+10, 0, max(size.Width-optionText-label-20, 0), size.Height)
	}}
}
