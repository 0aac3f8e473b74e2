// Package pulls is the hub's screen of a workspace's open pull requests. It is for the UI thread only.
//
// The pane keeps to the commit that it was opened on until the user asks for a newer
// one, and that commit is the only one that it will merge.
package pulls

import (
	"context"
	"fmt"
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
	"perch/ui/diffview"
	"perch/ui/form"
	"perch/ui/glyph"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/worklist"
)

// Title is that of the hub's tab.
const Title = "Pull requests"

// Config is what the screen needs. Its functions return at once.
type Config struct {
	App     fyne.App
	Host    hub.Host
	Machine *api.Client
	Drafts  *drafts.Store
	Fonts   diffview.Fonts
	Async   kit.Async
	Now     func() time.Time
	// Home is the user's folder.
	Home string
	// After is the wall clock unless it is set.
	After kit.After

	Ask           func(dialog.Question)
	OpenSession   func(sessions.ID)
	OpenLink      func(url string)
	AddWorkspace  func()
	EditWorkspace func(workspace.ID)
}

type listing = github.Listing[github.Pull]

// Screen is a hub.Screen. While hidden it reads nothing and draws nothing.
type Screen struct {
	Config
	ctx       context.Context
	workspace workspace.ID
	feed      *github.Feed[github.Pull]
	listing   listing
	// watch passes a feed's listings to receive until ctx ends.
	watch func(context.Context, *github.Feed[github.Pull])
	// cancelWatch stops the watching, and is nil while there is none.
	cancelWatch func()
	inSight     bool
	tick        kit.Timer

	// row is the place of the pane's pull request, or where it was when it left the list.
	row int
	// reading says that the arrows scroll the pane, which in a narrow window then covers the list.
	reading bool
	// starting holds the ids of those that Start has been pressed on.
	starting map[string]bool
	forms    form.Set

	panel      *fyne.Container
	list       *cardlist.List
	pane       *pane
	emptyState *kit.EmptyState
	chooser    *worklist.Chooser
	banner     *worklist.Banner
	age        *kit.Segment
	hints      *kit.Text
}

// New returns a screen that is out of sight. A merge or a start goes on until ctx ends, even if the screen closes.
func New(ctx context.Context, config Config) *Screen {
	s := &Screen{
		Config: config, ctx: ctx, tick: kit.Timer{After: config.After}, starting: map[string]bool{},
		list: cardlist.New(), emptyState: kit.NewEmptyState(),
		banner: worklist.NewStaleBanner(), hints: worklist.NewHints(),
	}
	s.age = kit.NewSegment("", s.refresh)
	s.chooser = worklist.NewChooser(worklist.Choice{
		Host: s.Host, Workspaces: s.Machine.Workspaces, Home: s.Home, AddWorkspace: s.AddWorkspace,
		Icon: glyph.Pull, Question: "Show pull requests for which workspace?", Need: "Pull requests belong to a workspace",
		Advice: "Add your project’s folder as one, to read and merge them here.",
	})
	s.pane, s.watch = newPane(s), s.follow
	s.list.OnClick = func(row int) {
		s.selectPull(row)
		s.setReading(!s.sideBySide())
	}
	s.list.OnStart = func(row int) { s.start(s.listing.Items[row]) }
	s.list.OnMenu = s.showMenu
	s.list.OnNearEnd = func() {
		if s.cancelWatch != nil {
			s.feed.More()
		}
	}
	s.panel = kit.Panel(func(fyne.Size) { s.draw() }, s.list, s.pane.Container, s.emptyState.Container, s.chooser.Content(), s.banner.Container, s.hints, s.age)
	return s
}

// Title implements hub.Screen.
func (*Screen) Title() string { return Title }

// Content implements hub.Screen.
func (s *Screen) Content() fyne.CanvasObject { return s.panel }

// Tools implements hub.Screen.
func (*Screen) Tools() []fyne.CanvasObject { return nil }

// Close implements hub.Screen.
func (s *Screen) Close() {
	s.SetInSight(false)
	s.pane.close()
}

// ShowWorkspace implements hub.Screen. With none chosen, it shows the only one that there is.
func (s *Screen) ShowWorkspace(id workspace.ID) {
	id = s.chooser.Workspace(id)
	if id != s.workspace {
		s.stopWatching()
		s.pane.close()
		s.workspace, s.feed, s.listing, s.row, s.reading = id, api.NewFeed(s.Machine, api.PullPage, service.Query{Workspace: id}), listing{}, 0, false
	}
	s.SetInSight(s.inSight)
}

// SetInSight implements hub.Screen.
func (s *Screen) SetInSight(inSight bool) {
	s.inSight = inSight
	if !inSight {
		s.pane.review.Finish()
		s.stopWatching()
	} else if s.cancelWatch == nil && s.workspace != "" {
		var ctx context.Context
		ctx, s.cancelWatch = context.WithCancel(s.ctx)
		s.watch(ctx, s.feed)
	}
	s.draw()
}

func (s *Screen) stopWatching() {
	s.tick.Stop()
	if s.cancelWatch != nil {
		s.cancelWatch()
		s.cancelWatch = nil
	}
}

func (s *Screen) follow(ctx context.Context, feed *github.Feed[github.Pull]) {
	go s.pane.review.Diff.FollowFonts(ctx)
	go func() {
		for l := range feed.Watch(ctx) {
			kit.DoAndWait(ctx, func() { s.receive(l) })
		}
	}()
}

// receive leaves the pane on its pull request, even one that has left the list: a key meant for it must not reach another.
func (s *Screen) receive(l listing) {
	fresh, wasListed := !l.Read.Equal(s.listing.Read), s.listed() >= 0
	s.listing = l
	switch row := s.listed(); {
	case len(l.Items) == 0:
		s.pane.close()
		s.reading = false
	case s.pane.selected == nil:
		s.selectPull(0)
	case row >= 0:
		s.row = row
		if fresh {
			s.pane.update(l.Items[row])
		}
	case wasListed:
		s.pane.readDetail(nil)
	}
	s.draw()
}

// listed returns the row of the pane's pull request, or cardlist.None.
func (s *Screen) listed() int {
	return slices.IndexFunc(s.listing.Items, func(p github.Pull) bool { return s.pane.selected != nil && p.ID() == s.pane.selected.shown.ID() })
}

// selectPull shows the pull request nearest a row.
func (s *Screen) selectPull(row int) {
	if len(s.listing.Items) == 0 {
		return
	}
	s.row = min(max(row, 0), len(s.listing.Items)-1)
	if s.row != s.listed() {
		s.pane.open(s.listing.Items[s.row])
	}
	s.draw()
	s.list.ScrollTo(s.row)
}

func (s *Screen) setReading(reading bool) {
	s.reading = reading
	s.draw()
}

func (s *Screen) refresh() {
	s.feed.Refresh()
	s.pane.retry()
}

// start goes to a pull request's session, starting one if need be. Unlike a card's, a new one has no prompt, and so is opened too.
func (s *Screen) start(p github.Pull) {
	id := s.workspace
	if session, has := s.Machine.PullSession(id, p); has {
		s.OpenSession(session.ID)
		return
	}
	if s.starting[p.ID()] {
		return
	}
	s.starting[p.ID()] = true
	s.draw()
	s.Async(func() func() {
		session, err := api.StartPull.Call(s.ctx, s.Machine, service.Numbered{Workspace: id, Number: p.Number})
		return func() {
			delete(s.starting, p.ID())
			s.draw()
			if err != nil {
				s.showError(fmt.Sprintf("No session was started on #%d", p.Number), err.Error())
			} else if s.inSight && s.pane.selected != nil && s.pane.selected.shown.ID() == p.ID() { // else the user has moved on
				s.OpenSession(session.ID)
			}
		}
	})
}

func (s *Screen) showError(heading, detail string) {
	s.Ask(dialog.Question{Title: "Perch", Heading: heading, Detail: detail})
}
