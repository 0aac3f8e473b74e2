// Package issues shows a workspace's GitHub issues on the hub's board. It is for the UI thread only.
package issues

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/cardlist"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/hub"
	"perch/ui/kit"
)

// Config is what the screen needs. Its functions return at once.
type Config struct {
	App     fyne.App
	Host    hub.Host
	Machine *api.Client
	Async   kit.Async
	Now     func() time.Time
	Drafts  *drafts.Store

	Ask           func(dialog.Question)
	OpenSession   func(sessions.ID)
	OpenLink      func(url string)
	EditWorkspace func(workspace.ID)
}

// The columns.
const (
	open = iota
	closed
)

// A column is the open issues or the closed ones.
type column struct {
	github.Listing[github.Issue]
	list *cardlist.List
	feed *github.Feed[github.Issue]
}

// Screen is a hub.Screen. While hidden it reads nothing and draws nothing.
type Screen struct {
	Config
	ctx       context.Context
	workspace workspace.ID
	// stopWatching ends the updates, and is nil while the screen is hidden.
	stopWatching func()
	// follow has a column receive its feed until ctx ends.
	follow    func(ctx context.Context, column int, feed *github.Feed[github.Issue])
	tick      kit.Timer
	forms     form.Set
	typeahead form.Typeahead

	columns [2]column
	// filters has the labels that are chosen in each workspace.
	filters map[workspace.ID][]string
	// labels are all of this workspace's, once they have been read.
	labels []string
	// busy says what is being done to an issue, by its ID.
	busy map[string]string
	// column and row are the place of the issue that the keys act on. Awaited is the number of one to go to when it appears.
	column, row, awaited int
	reading              bool

	parts
}

// New returns a screen that is out of sight. What it starts goes on until ctx ends, even if the screen closes.
func New(ctx context.Context, config Config) *Screen {
	s := &Screen{Config: config, ctx: ctx, filters: map[workspace.ID][]string{}, busy: map[string]string{}}
	for i := range s.columns {
		s.columns[i].list = s.newList(i)
	}
	s.follow = func(ctx context.Context, column int, feed *github.Feed[github.Issue]) {
		go func() {
			for listing := range feed.Watch(ctx) {
				kit.DoAndWait(ctx, func() { s.receive(column, listing) })
			}
		}()
	}
	s.makeParts()
	return s
}

func (s *Screen) newList(column int) *cardlist.List {
	l := cardlist.New()
	on := func(do func(github.Issue)) func(int) {
		return func(row int) {
			s.Host.TakeKeyboard()
			s.selectIssue(column, row)
			do(s.columns[column].Items[row])
		}
	}
	l.OnClick, l.OnOpen, l.OnStart = on(func(github.Issue) {}), on(func(github.Issue) { s.setReading(true) }), on(s.start)
	l.OnMenu = func(row int, at fyne.Position) { on(func(github.Issue) { s.showMenu(at) })(row) }
	l.OnNearEnd = func() {
		if s.stopWatching != nil {
			s.columns[column].feed.More()
		}
	}
	return l
}

// Title implements hub.Screen.
func (*Screen) Title() string { return "Issues" }

// Content implements hub.Screen.
func (s *Screen) Content() fyne.CanvasObject { return s.panel }

// Tools implements hub.Screen.
func (s *Screen) Tools() []fyne.CanvasObject { return []fyne.CanvasObject{s.add} }

// Close implements hub.Screen.
func (s *Screen) Close() { s.SetInSight(false) }

// ShowWorkspace implements hub.Screen.
func (s *Screen) ShowWorkspace(id workspace.ID) {
	if id == s.workspace {
		s.draw()
		return
	}
	s.workspace, s.labels, s.awaited = id, nil, 0
	s.filter(s.filters[id])
}

// filter starts afresh, on the issues that have any of those labels.
func (s *Screen) filter(labels []string) {
	inSight := s.stopWatching != nil
	s.SetInSight(false)
	s.filters[s.workspace], s.column, s.row, s.reading = labels, open, 0, false
	for i, c := range s.columns {
		query := service.Query{Workspace: s.workspace, Filter: github.IssueFilter{Closed: i == closed, Labels: labels}}
		s.columns[i] = column{list: c.list, feed: api.NewFeed(s.Machine, api.IssuePage, query)}
	}
	s.SetInSight(inSight)
}

// SetInSight implements hub.Screen.
func (s *Screen) SetInSight(inSight bool) {
	inSight = inSight && s.workspace != ""
	switch {
	case inSight == (s.stopWatching != nil):
	case inSight:
		var ctx context.Context
		ctx, s.stopWatching = context.WithCancel(s.ctx)
		s.draw()
		for i, c := range s.columns {
			s.follow(ctx, i, c.feed)
		}
	default:
		s.stopWatching()
		s.stopWatching = nil
		s.tick.Stop()
	}
}

// receive keeps the mark on the same issue. If that has gone, its neighbour takes over.
func (s *Screen) receive(column int, listing github.Listing[github.Issue]) {
	before, _ := s.current()
	s.columns[column].Listing = listing
	if row := s.find(s.column, before.Number); row >= 0 {
		s.row = row
	} else {
		if here := s.columns[s.column]; len(here.Items) == 0 && !here.Read.IsZero() && len(s.columns[1-s.column].Items) > 0 {
			s.column, s.row = 1-s.column, 0
		}
		s.row, s.reading = max(min(s.row, len(s.columns[s.column].Items)-1), 0), false
	}
	s.draw()
	s.selectAwaited()
}

func (s *Screen) selectAwaited() {
	if row := s.find(open, s.awaited); row >= 0 {
		s.awaited = 0
		s.selectIssue(open, row)
	}
}

func (s *Screen) find(column, number int) int {
	return slices.IndexFunc(s.columns[column].Items, func(i github.Issue) bool { return i.Number == number })
}

func (s *Screen) current() (github.Issue, bool) {
	if items := s.columns[s.column].Items; s.row < len(items) {
		return items[s.row], true
	}
	return github.Issue{}, false
}

// selectIssue goes to the issue nearest a place, and brings it into view. An empty column is not gone to.
func (s *Screen) selectIssue(column, row int) {
	if c := s.columns[column]; len(c.Items) > 0 {
		s.column, s.row = column, min(row, len(c.Items)-1)
		s.draw()
		c.list.ScrollTo(s.row)
	}
}

func (s *Screen) setReading(reading bool) {
	_, chosen := s.current()
	s.reading = reading && chosen
	s.draw()
}
