package palette

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"perch/internal/base/plain"
	"perch/ui/kit"
	"perch/ui/native"
)

const (
	sheetWidth   = 720
	padding      = 8
	fieldHeight  = 30
	lineHeight   = 30
	footerHeight = 30
	maxLines     = 11
	// commandsAbovePlaces keeps loose matches of commands from pushing the places out of view.
	commandsAbovePlaces = 5
	// trim is the height of all but the lines.
	trim = 2*padding + fieldHeight + footerHeight
	// notch is how far Fyne scrolls for one click of a wheel.
	notch = 25
)

// Show opens the palette over its origin, where it has the very next key, or else in a window of its own.
func (p *Palette) Show(from Origin) {
	if from.Show == nil {
		from.Show = p.Commands.Open
	}
	search := func(query string) kit.Commands { return p.search(from, query) }
	if c := from.Canvas; c != nil {
		s := newSheet(c, search, p.searchSaid, true)
		s.dismiss = func() {
			s.stopSearch()
			c.Overlays().Remove(s)
		}
		s.Resize(c.Size())
		c.Overlays().Add(s)
		c.Focus(s.field)
		return
	}
	if p.ownWindow == nil {
		p.ownWindow = p.App.NewWindow("Perch palette")
		s := newSheet(p.ownWindow.Canvas(), search, p.searchSaid, false)
		s.dismiss = p.ownWindow.Close
		native.OnClosed(p.ownWindow, func() {
			s.stopSearch()
			p.ownWindow = nil
		})
		p.ownWindow.SetPadded(false)
		p.ownWindow.SetContent(s)
		p.ownWindow.Resize(fyne.NewSize(sheetWidth, trim+maxLines*lineHeight))
		p.ownWindow.CenterOnScreen()
		p.ownWindow.Canvas().Focus(s.field)
	}
	native.Raise(p.ownWindow)
}

// A sheet is a field over the commands that match it, and then the places where it was said. It covers its whole canvas.
type sheet struct {
	widget.BaseWidget
	canvas              fyne.Canvas
	search              func(query string) kit.Commands
	searchSaid          func(ctx context.Context, words string, show func(said))
	stopSearch, dismiss func()
	floating            bool // over other content, and not filling a window

	commands kit.Commands
	said     said
	// found has both.
	found        []entry
	top, current int
	// enterDue says that Enter came before the places did.
	enterDue bool
	wheel    float32 // turned too little to count so far

	card        *kit.Box
	field       *kit.Field
	lines       [maxLines]*line
	hint, count *kit.Text
	parts       kit.Parts
}

func newSheet(c fyne.Canvas, search func(string) kit.Commands, searchSaid func(context.Context, string, func(said)), floating bool) *sheet {
	s := &sheet{
		canvas: c, search: search, searchSaid: searchSaid, stopSearch: func() {}, floating: floating, card: kit.NewBox(kit.Tile, 0),
		field: kit.NewField("Search sessions, commands and all that was said, or paste a pull request"),
		hint:  kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
		count: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	shade := canvas.NewRectangle(color.NRGBA{A: 0x70})
	if floating {
		s.card = kit.NewBox(kit.Tile, 10)
		s.card.SetOutline(kit.Border)
	}
	s.parts = kit.Parts{Of: []fyne.CanvasObject{shade, s.card, s.field, s.hint, s.count}, Place: func(size fyne.Size) {
		shade.Resize(size)
		s.place()
	}}
	for i := range s.lines {
		s.lines[i] = newLine(func() { s.run(s.top + i) }, func() { s.mark(s.top + i) })
		s.parts.Of = append(s.parts.Of, s.lines[i])
	}
	s.field.OnKey = s.typedKey
	s.field.OnChanged = s.find
	s.field.OnChord = func(key fyne.KeyName) {
		if key == OpenKey {
			s.dismiss()
		}
	}
	s.ExtendBaseWidget(s)
	s.find("")
	return s
}

// find leaves the last places listed until the next come, so that the list does not blink at each key.
func (s *sheet) find(query string) {
	s.stopSearch()
	s.commands, s.current, s.enterDue = s.search(query), 0, false
	if !worthSearching(query) {
		s.list(said{})
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.stopSearch = cancel
	s.searchSaid(ctx, query, s.list)
	s.list(said{entries: s.said.entries, pending: true, stale: true})
}

// list keeps the mark on a line that the user has moved it to.
func (s *sheet) list(found said) {
	var entries []entry
	for _, c := range s.commands {
		entries = append(entries, entry{Command: c})
	}
	entries = slices.Insert(entries, min(len(entries), commandsAbovePlaces), found.entries...)
	if s.current > 0 {
		s.current = slices.IndexFunc(entries, s.found[s.current].sameAs)
	}
	s.said, s.found = found, entries
	s.mark(s.current)
	if s.enterDue {
		s.enter()
	}
}

// enter waits for the search if all that it could choose is a place for earlier words.
func (s *sheet) enter() {
	s.enterDue = len(s.commands) == 0 && s.current == 0 && (s.said.stale || s.said.pending && len(s.found) == 0)
	if !s.enterDue {
		s.run(s.current)
	}
}

// footer returns the hint and the count.
func (s *sheet) footer() (hint, count string) {
	switch {
	case len(s.found) == 0 && s.said.pending:
		return cmp.Or(s.said.note, "Searching conversations…"), ""
	case len(s.found) == 0:
		return cmp.Or(s.said.note, "No session, command, pull request or conversation has that."), ""
	case s.found[s.current].about != "":
		hint = "Enter shows " + s.found[s.current].about
	default:
		hint = "Enter runs · arrows choose · Esc closes"
	}
	return hint, plain.Join(s.said.note, fmt.Sprintf("%d of %d", s.current+1, len(s.found)))
}

func (s *sheet) typedKey(key fyne.KeyName) bool {
	switch n := max(len(s.found), 1); key {
	case fyne.KeyEscape:
		s.dismiss()
	case fyne.KeyReturn, fyne.KeyEnter:
		s.enter()
	case fyne.KeyDown, fyne.KeyTab:
		s.mark((s.current + 1) % n)
	case fyne.KeyUp:
		s.mark((s.current + n - 1) % n)
	case fyne.KeyPageDown:
		s.mark(s.current + maxLines)
	case fyne.KeyPageUp:
		s.mark(s.current - maxLines)
	default:
		return false
	}
	return true
}

func (s *sheet) run(i int) {
	if i < len(s.found) {
		s.dismiss()
		s.found[i].Run()
	}
}

func (s *sheet) mark(i int) {
	s.current = max(min(i, len(s.found)-1), 0)
	s.place()
}

// place shows as many of the commands around the marked one as there is room for.
func (s *sheet) place() {
	size, at := s.Size(), fyne.Position{}
	if s.floating {
		width := min(sheetWidth, size.Width-2*padding)
		at = fyne.NewPos(float32(int(size.Width-width)/2), float32(min(int(size.Height)/12, 56)))
		size = fyne.NewSize(width, size.Height-at.Y-padding)
	}
	shown := min(max(int(size.Height-trim)/lineHeight, 1), maxLines, len(s.found))
	s.top = max(min(s.top, s.current, len(s.found)-shown), s.current-max(shown, 1)+1)
	if s.floating {
		size.Height = float32(trim + shown*lineHeight)
	}
	kit.Put(s.card, at.X, at.Y, size.Width, size.Height)
	x, y, width := at.X+padding, at.Y+padding, size.Width-2*padding
	kit.Put(s.field, x, y, width, fieldHeight)
	for i, l := range s.lines {
		kit.SetVisible(s, l, i < shown)
		if i < shown {
			kit.Put(l, x, y+fieldHeight+padding+float32(i*lineHeight), width, lineHeight)
			l.show(s.found[s.top+i], s.top+i == s.current)
		}
	}

	hint, count := s.footer()
	s.hint.Set(hint, kit.Muted)
	s.count.Set(count, kit.Muted)
	y = at.Y + size.Height - footerHeight - 2
	kit.Put(s.hint, x+10, y, width-30-s.count.Width(), footerHeight)
	kit.Put(s.count, x+width-10-s.count.Width(), y, s.count.Width(), footerHeight)
}

func (s *sheet) Scrolled(e *fyne.ScrollEvent) {
	s.wheel -= e.Scrolled.DY / notch
	steps := int(s.wheel)
	s.wheel -= float32(steps)
	s.top += steps
	s.mark(s.current + steps)
}

// Tapped dismisses the sheet at a click beside the card.
func (s *sheet) Tapped(e *fyne.PointEvent) {
	at, size := e.Position.Subtract(s.card.Position()), s.card.Size()
	if at.X < 0 || at.Y < 0 || at.X > size.Width || at.Y > size.Height {
		s.dismiss()
	} else {
		s.canvas.Focus(s.field)
	}
}

func (s *sheet) CreateRenderer() fyne.WidgetRenderer { return &s.parts }
