package issues

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/worklist"
)

const (
	gap = worklist.Gap
	// threeColumnWidth is the least width at which the reader leaves room for both columns.
	threeColumnWidth float32 = 1080
)

// parts are the widgets around the columns.
type parts struct {
	panel       *fyne.Container
	banner      *worklist.Banner
	emptyState  *kit.EmptyState
	reader      *reader
	add         *kit.Button
	chosen, age *kit.Segment
	hints       *kit.Text
}

func (s *Screen) makeParts() {
	s.parts = parts{
		banner: worklist.NewStaleBanner(), emptyState: kit.NewEmptyState(), reader: newReader(s), add: kit.NewButton("New issue…", s.compose),
		chosen: kit.NewSegment("", s.chooseLabels), age: kit.NewSegment("", s.refresh), hints: worklist.NewHints(),
	}
	s.panel = kit.Panel(func(fyne.Size) { s.place() },
		s.columns[open].list, s.columns[closed].list, s.banner.Container, s.emptyState.Container, s.reader.Container, s.chosen, s.hints, s.age)
}

// draw costs only as much as there are issues on view.
func (s *Screen) draw() {
	if s.stopWatching == nil {
		return
	}
	now := s.Now()
	for i, c := range s.columns {
		c.list.SetCards(len(c.Items), func(row int) cardlist.Card { return s.card(c.Items[row], now) })
		c.list.SetHeading(c.heading([]string{"Open", "Closed"}[i]))
		c.list.SetFooter(c.footer(), kit.Muted)
		c.list.Select(cardlist.None)
		if i == s.column {
			c.list.Select(s.row)
		}
	}
	labels := s.filters[s.workspace]
	s.chosen.Set(plain.Line("Labels: "+cmp.Or(strings.Join(labels, " or "), "all"), 32), len(labels) > 0)
	age, changes := s.freshness(now)
	s.age.Set(age, false)
	s.hints.Set(s.keyHints(), kit.Muted)
	s.place()
	s.tick.Stop()
	if !changes.IsZero() {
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
	case c.Read.IsZero() && c.Err != nil:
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

func (s *Screen) card(i github.Issue, now time.Time) cardlist.Card {
	card, state := cardlist.Card{Title: title(i), CanStart: !i.Closed}, s.busy[i.ID()]
	if session, has := s.Machine.IssueSession(i); has {
		card, state = card.InTone(present.ToneOf(session.Status.State)), cmp.Or(state, present.Label(session.Status.State))
		card.CanStart, card.MarkStarts = false, true
	}
	since := i.Created
	if i.Closed {
		since = i.Updated
	}
	age, _ := present.Age(since, now)
	card.Detail = plain.Join(state, i.Reason.Words(), strings.Join(i.Labels, ", "), i.Author, age)
	return card
}

func title(i github.Issue) string { return fmt.Sprintf("#%d %s", i.Number, i.Title) }

func (s *Screen) readError() *github.Error { return cmp.Or(s.columns[open].Err, s.columns[closed].Err) }

// updateEmptyState reports whether the empty state stands in for the columns.
func (s *Screen) updateEmptyState() bool {
	a, b, fault := s.columns[open], s.columns[closed], s.readError()
	switch {
	case len(a.Items)+len(b.Items) > 0:
		return false
	case fault != nil:
		worklist.ExplainError(s.emptyState, fault, s.refresh, func() { s.EditWorkspace(s.workspace) })
	case a.Read.IsZero() || b.Read.IsZero():
		s.emptyState.Set(glyph.None, "", "Reading the issues…")
	case len(s.filters[s.workspace]) > 0:
		s.emptyState.Set(glyph.Search, "No issue matches", "None has any of the chosen labels.", kit.Command{Label: "Show all", Run: func() { s.filter(nil) }})
	default:
		s.emptyState.Set(glyph.Columns, "No issues yet", "Those of "+a.Repo.String()+" show here, ready for a session each.",
			kit.Command{Label: "New issue…", Run: s.compose})
	}
	return true
}

func (s *Screen) place() {
	size := s.panel.Size()
	if s.stopWatching == nil || size.IsZero() {
		return
	}
	empty, foot := s.updateEmptyState(), size.Height-worklist.FooterHeight
	top, width := s.banner.ShowError(cmp.Or(s.readError(), s.columns[open].Missing, s.columns[closed].Missing), empty, size.Width)+gap, size.Width-gap // of the columns
	kit.SetVisible(s.panel, s.emptyState.Container, empty)
	kit.Put(s.emptyState.Container, 0, 0, size.Width, foot)

	shown := []int{open, closed}
	switch {
	case empty, s.reading && size.Width < worklist.SideBySide:
		shown, width = nil, 0
	case s.reading && size.Width < threeColumnWidth:
		shown, width = []int{s.column}, 320
	case s.reading:
		width -= min(float32(int(size.Width*0.42)), 640)
	}
	for i, c := range s.columns {
		at := slices.Index(shown, i)
		kit.SetVisible(s.panel, c.list, at >= 0)
		if at >= 0 {
			each := float32(int(width) / len(shown))
			kit.Put(c.list, gap+float32(at)*each, top, each, foot-top)
		}
	}
	kit.SetVisible(s.panel, s.reader.Container, s.reading)
	if s.reading {
		issue, _ := s.current()
		s.reader.show(issue)
		kit.Put(s.reader.Container, gap+width, top, size.Width-width-2*gap, foot-top)
	}

	kit.Put(s.chosen, gap, foot+(worklist.FooterHeight-kit.ButtonHeight)/2, s.chosen.Width(), kit.ButtonHeight)
	worklist.PlaceFooter(size, s.chosen.Width()+2*gap, s.hints, s.age)
}
