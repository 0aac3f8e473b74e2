package markdown

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/match"
	"perch/ui/kit"
)

const (
	// multiClick is how soon a second click selects a word, and a third a paragraph.
	multiClick = 400 * time.Millisecond
	// edgeInterval is how often the view moves while a drag rests beyond its edge.
	edgeInterval = 40 * time.Millisecond
)

// point is an offset in the text of one of a thread's items.
type point struct{ item, offset int }

// selection is the text from where the pointer went down to where it is.
type selection struct{ from, to point }

func (s selection) ordered() (first, last point) {
	if s.to.item < s.from.item || s.to.item == s.from.item && s.to.offset < s.from.offset {
		return s.to, s.from
	}
	return s.from, s.to
}

// within returns what it has of an item's text, which may reach past the end.
func (s selection) within(item int) match.Span {
	first, last := s.ordered()
	if item < first.item || item > last.item {
		return match.Span{}
	}
	span := match.Span{To: math.MaxInt}
	if item == first.item {
		span.From = first.offset
	}
	if item == last.item {
		span.To = last.offset
	}
	return span
}

// carry keeps a selection in a later list, if both its ends are there.
func (s selection) carry(earlier, later []*Item) selection {
	if len(earlier) == 0 {
		return selection{}
	}
	s.from.item, s.to.item = slices.Index(later, earlier[s.from.item]), slices.Index(later, earlier[s.to.item])
	if s.from.item < 0 || s.to.item < 0 {
		return selection{}
	}
	return s
}

// Selected returns the selected text, of which a fold gives only what shows.
func (t *Thread) Selected() string {
	var texts []string
	for i, it := range t.items {
		span, text := t.selection.within(i), it.String()
		if to := min(span.To, len(text)); span.From < to {
			texts = append(texts, strings.ToValidUTF8(text[span.From:to], ""))
		}
	}
	return strings.Join(texts, "\n\n")
}

// SelectAll selects every item.
func (t *Thread) SelectAll() {
	if last := len(t.items) - 1; last >= 0 {
		t.selection = selection{to: point{last, len(t.items[last].text)}}
		t.draw()
	}
}

// spot is what lies under the pointer.
type spot struct {
	point
	link string
	// toggles says that it is the first line of a fold.
	toggles bool
}

func (t *Thread) spotAt(at fyne.Position) (s spot) {
	at.Y = min(max(at.Y, 0), t.Size().Height)
	t.eachInView(func(i int, y float32) {
		if y > at.Y && i > t.first {
			return
		}
		it := t.items[i]
		top, side, _ := it.margins()
		onPage := at.SubtractXY(threadInset+side, y+top)
		s = spot{point: point{item: i}}
		l, found := it.lineAt(onPage)
		switch {
		case !found:
		case onPage.Y > it.page.bottom()+top:
			s.offset = len(it.text)
		default:
			s.offset, s.link = l.offsetAt(onPage.X)
			s.toggles = it.kind == foldItem && l.start == 0
		}
	})
	return s
}

// around returns the run of text about p that has no letter which ends it.
func (t *Thread) around(p point, ends func(rune) bool) selection {
	text := t.items[p.item].text
	within := func(r rune) bool { return !ends(r) }
	at := min(p.offset, len(text))
	return selection{
		point{p.item, len(strings.TrimRightFunc(text[:at], within))},
		point{p.item, len(text) - len(strings.TrimLeftFunc(text[at:], within))},
	}
}

func endsWord(r rune) bool {
	return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_'
}

// threadPointer lies over a thread, and takes the clicks, the drags and the wheel.
type threadPointer struct {
	widget.BaseWidget
	thread   *Thread
	openLink func(url string)

	under spot
	// down is where the button went down, at pressed, for the nth of some quick clicks.
	down     fyne.Position
	pressed  time.Time
	clicks   int
	dragging bool
	edge     kit.Timer
}

func newThreadPointer(t *Thread, openLink func(string)) *threadPointer {
	p := &threadPointer{thread: t, openLink: openLink}
	p.ExtendBaseWidget(p)
	return p
}

func (p *threadPointer) near(at fyne.Position) bool {
	return math.Hypot(float64(at.X-p.down.X), float64(at.Y-p.down.Y)) < kit.DragSlack
}

func (p *threadPointer) MouseDown(e *desktop.MouseEvent) {
	t := p.thread
	if e.Button != desktop.MouseButtonPrimary || len(t.items) == 0 {
		return
	}
	if t.OnPress != nil {
		t.OnPress()
	}
	if !p.near(e.Position) || time.Since(p.pressed) > multiClick {
		p.clicks = 0
	}
	p.down, p.pressed, p.clicks, p.dragging, p.under = e.Position, time.Now(), p.clicks+1, false, t.spotAt(e.Position)
	switch {
	case e.Modifier&fyne.KeyModifierShift != 0:
		t.selection.to, p.dragging = p.under.point, true
	case p.clicks == 1 || p.under.toggles:
		t.selection = selection{p.under.point, p.under.point}
	case p.clicks == 2:
		t.selection = t.around(p.under.point, endsWord)
	default:
		t.selection = t.around(p.under.point, func(r rune) bool { return r == '\n' })
	}
	t.draw()
}

func (p *threadPointer) MouseUp(e *desktop.MouseEvent) {
	t := p.thread
	if e.Button != desktop.MouseButtonPrimary || p.dragging || !p.near(e.Position) {
		return
	}
	switch s := t.spotAt(e.Position); {
	case s.toggles:
		t.items[s.item].unfolded = !t.items[s.item].unfolded
		t.scrollBy(0)
	case s.link != "" && p.clicks == 1:
		p.openLink(s.link)
	}
}

func (p *threadPointer) Dragged(e *fyne.DragEvent) {
	if p.dragging || !p.near(e.Position) {
		p.dragging = true
		p.selectTo(e.Position)
	}
}

func (p *threadPointer) selectTo(at fyne.Position) {
	t := p.thread
	p.edge.Stop()
	if past := min(at.Y, 0) + max(at.Y-t.Size().Height, 0); past != 0 {
		t.scrollBy(past)
		p.edge.Start(edgeInterval, func() { p.selectTo(at) })
	}
	t.selection.to, t.following = t.spotAt(at).point, false
	t.draw()
}

func (p *threadPointer) DragEnd()                         { p.edge.Stop() }
func (p *threadPointer) Scrolled(e *fyne.ScrollEvent)     { p.thread.scrollBy(-2 * e.Scrolled.DY) }
func (p *threadPointer) MouseIn(e *desktop.MouseEvent)    { p.MouseMoved(e) }
func (p *threadPointer) MouseMoved(e *desktop.MouseEvent) { p.under = p.thread.spotAt(e.Position) }
func (*threadPointer) MouseOut()                          {}

func (p *threadPointer) Cursor() desktop.Cursor {
	if p.under.toggles || p.under.link != "" {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

func (*threadPointer) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Place: func(fyne.Size) {}}
}
