package issues

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/forge"
	"perch/internal/plain"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	gap, footHeight float32 = 10, 44
	// sideBySide is the least width at which the reader leaves room for a column, and allThree for both.
	sideBySide, allThree float32 = 760, 1080
)

// parts are the widgets around the columns.
type parts struct {
	panel, banner *fyne.Container
	placard       *kit.Placard
	reader        *reader
	add           *kit.Button
	chosen, age   *kit.Segment
	hints         *kit.Text
	// warning is what the banner says, at that width.
	warning      string
	warningWidth float32
}

func (s *Screen) makeParts() {
	s.parts = parts{
		banner: &fyne.Container{}, placard: kit.NewPlacard(), reader: newReader(s), add: kit.NewButton("New issue…", s.compose),
		chosen: kit.NewSegment("", s.chooseLabels), age: kit.NewSegment("", s.refresh), hints: kit.NewText("", kit.Font{Size: kit.ChipSize}, kit.Muted),
	}
	s.panel = kit.Panel(func(fyne.Size) { s.place() },
		s.columns[open].list, s.columns[closed].list, s.banner, s.placard.Container, s.reader.Container, s.chosen, s.hints, s.age)
}

// draw costs only as much as there are issues on view.
func (s *Screen) draw() {
	if s.leave == nil {
		return
	}
	now := s.Now()
	for i, c := range s.columns {
		c.list.SetCards(len(c.Items), func(row int) cardlist.Card { return s.card(c.Items[row], now) })
		c.list.SetHeading(c.heading([]string{"Open", "Closed"}[i]))
		c.list.SetFooter(c.footer(), kit.Muted)
		if c.list.Select(cardlist.None); i == s.column {
			c.list.Select(s.row)
		}
	}
	labels := s.filters[s.workspace]
	s.chosen.Set(plain.Line("Labels: "+cmp.Or(strings.Join(labels, " or "), "all"), 32), len(labels) > 0)
	age, changes := s.freshness(now)
	s.age.Set(age, false)
	s.hints.Set(s.keyHints(), kit.Muted)
	s.place()
	if s.tick.Stop(); !changes.IsZero() {
		s.tick.Start(changes.Sub(now), s.draw)
	}
}

func (c column) heading(name string) string {
	if c.Read.IsZero() {
		return strings.ToUpper(name)
	}
	return cardlist.Heading(name, c.Total)
}

func (c column) footer() string {
	switch {
	case c.Read.IsZero() && c.Fault != nil:
		return "Not read"
	case c.Read.IsZero():
		return "Reading…"
	case c.More():
		return fmt.Sprintf("%d of %d", len(c.Items), c.Total)
	case c.Total == 0:
		return "None"
	}
	return ""
}

// freshness gives the age of the older column, and when those words will change.
func (s *Screen) freshness(now time.Time) (string, time.Time) {
	a, b := s.columns[open], s.columns[closed]
	read := a.Read
	if read.IsZero() || !b.Read.IsZero() && b.Read.Before(read) {
		read = b.Read
	}
	return present.Updated(read, now, a.Loading || b.Loading)
}

func (s *Screen) card(i forge.Issue, now time.Time) cardlist.Card {
	card, state := cardlist.Card{Title: fmt.Sprintf("#%d %s", i.Number, i.Title), Play: !i.Closed}, s.busy[i.ID()]
	if session, has := s.Source.IssueSession(i); has {
		card, state = card.InTone(present.ToneOf(session.Status.State)), cmp.Or(state, present.Label(session.Status.State))
		card.Play, card.MarkPlays = false, true
	}
	since := i.Created
	if i.Closed {
		since = i.Updated
	}
	age, _ := present.Age(since, now)
	card.Detail = plain.Join(state, i.Reason.Words(), strings.Join(i.Labels, ", "), i.Author, age)
	return card
}

func (s *Screen) fault() *forge.Fault { return cmp.Or(s.columns[open].Fault, s.columns[closed].Fault) }

// wordPlacard reports whether the placard stands in for the columns.
func (s *Screen) wordPlacard() bool {
	a, b, fault := s.columns[open], s.columns[closed], s.fault()
	switch {
	case len(a.Items)+len(b.Items) > 0:
		return false
	case fault != nil:
		s.placard.Set(glyph.Warning, present.FaultHeading(fault), present.FaultAdvice(fault), kit.Commands{
			{Label: "Try again", Run: s.refresh},
			{Label: "Edit this workspace…", Off: fault.Kind != forge.NoAccount && fault.Kind != forge.NotFound, Run: func() { s.EditWorkspace(s.workspace) }},
		}.Offered()...)
	case a.Read.IsZero() || b.Read.IsZero():
		s.placard.Set(glyph.None, "Reading the issues…", "")
	case len(s.filters[s.workspace]) > 0:
		s.placard.Set(glyph.Search, "No issue matches", "None has any of the chosen labels.", kit.Command{Label: "Show all", Run: func() { s.filter(nil) }})
	default:
		s.placard.Set(glyph.Columns, "No issues yet", "Those of "+a.Repo.String()+" show here, ready for a session each.",
			kit.Command{Label: "New issue…", Run: s.compose})
	}
	return true
}

// warn says, above issues that were read before, why they are not fresh. It returns the room that it takes.
func (s *Screen) warn(fault *forge.Fault, width float32) float32 {
	var text string
	if fault != nil {
		text = present.FaultAdvice(fault)
	}
	if text != s.warning || width != s.warningWidth {
		s.warning, s.warningWidth = text, width
		back := kit.NewBox(kit.Removed, 6)
		column := kit.Column{X: 14, Y: 8, Width: width - 28, Objects: []fyne.CanvasObject{back}}
		column.Add(text, kit.Font{Size: kit.TailSize}, kit.Ink, 8)
		back.Resize(fyne.NewSize(width, column.Y))
		s.banner.Objects = column.Objects
		kit.Put(s.banner, gap, gap, width, column.Y)
		s.banner.Refresh()
	}
	if kit.Reveal(s.panel, s.banner, fault != nil); fault == nil {
		return 0
	}
	return s.banner.Size().Height + gap
}

func (s *Screen) place() {
	size := s.panel.Size()
	if s.leave == nil || size.IsZero() {
		return
	}
	empty, fault, foot := s.wordPlacard(), s.fault(), size.Height-footHeight
	if empty {
		fault = nil
	}
	top, width := s.warn(fault, size.Width-2*gap)+gap, size.Width-gap // of the columns
	kit.Reveal(s.panel, s.placard.Container, empty)
	kit.Put(s.placard.Container, 0, 0, size.Width, foot)

	shown := []int{open, closed}
	switch {
	case empty, s.reading && size.Width < sideBySide:
		shown, width = nil, 0
	case s.reading && size.Width < allThree:
		shown, width = []int{s.column}, 320
	case s.reading:
		width -= min(float32(int(size.Width*0.42)), 640)
	}
	for i, c := range s.columns {
		at := slices.Index(shown, i)
		if kit.Reveal(s.panel, c.list, at >= 0); at >= 0 {
			each := float32(int(width) / len(shown))
			kit.Put(c.list, gap+float32(at)*each, top, each, foot-top)
		}
	}
	if kit.Reveal(s.panel, s.reader.Container, s.reading); s.reading {
		issue, _ := s.current()
		s.reader.show(issue)
		kit.Put(s.reader.Container, gap+width, top, size.Width-width-2*gap, foot-top)
	}

	const inset = (footHeight - kit.ButtonHeight) / 2
	left, right := s.chosen.Width()+2*gap, size.Width-s.age.Width()-gap
	kit.Put(s.chosen, gap, foot+inset, s.chosen.Width(), kit.ButtonHeight)
	kit.Put(s.hints, left, foot, max(right-left, 0), footHeight)
	kit.Put(s.age, right, foot+inset, s.age.Width(), kit.ButtonHeight)
}
