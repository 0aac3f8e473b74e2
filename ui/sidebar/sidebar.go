// Package sidebar is the always-on-top list of sessions. It is told what to
// show and passes on what the user asks for. It is for the UI thread only.
package sidebar

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/drafts"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/decide"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/popup"
	"perch/ui/present"
)

// leaveGrace outlasts the moment for which a window manager takes the pointer on a click.
const leaveGrace = 200 * time.Millisecond

// Config is what a sidebar is made from.
type Config struct {
	Commands Commands
	// SessionTable returns the commands of one session, for the menu of its tile.
	SessionTable func(sessions.ID) kit.Commands
	Drafts       *drafts.Store
	// All four are panels.
	Window, Menu, Review, Card native.Overlay
	// Home is the folder that is written as ~.
	Home string
	// After and Now are the clock. After may be nil, for the real one.
	After kit.After
	Now   func() time.Time
}

// Sidebar is the window and all that is in it.
type Sidebar struct {
	commands     Commands
	sessionTable func(sessions.ID) kit.Commands
	drafts       *drafts.Store
	overlay      native.Overlay
	home         string
	now          func() time.Time

	// What it has been told.
	sessions   []sessions.Session
	stats      map[sessions.ID]service.Stats
	details    present.Details
	workspaces present.Workspaces
	offers     []service.WorktreeDetails
	app        present.App
	loaded     bool
	problems   []present.Problem
	saved      settings.Sidebar
	hasTray    bool
	// selected is empty while no terminal has the keyboard, and lastSelected is the one before.
	selected, lastSelected sessions.ID

	// layout is updated before saved, so that the user never waits for the disk.
	layout settings.Sidebar
	rows   []present.Row
	// crowded says that the headings need the tiles' padding.
	crowded bool
	// cursor is the tile that keys act on, and dismissed the one that the user last asked to close.
	cursor, dismissed       sessions.ID
	hasPointer, hasKeyboard bool
	// borrowed says that the keyboard was taken only for a field.
	borrowed                 bool
	dragging                 *native.Drag
	tick, leaving            kit.Timer
	hintPending, hintLeaving kit.Timer
	hinted                   hint

	content *fyne.Container
	back    *kit.Box
	header  *header
	list    *list
	welcome *welcome
	footer  *footer
	limits  *limits
	editor  editor
	menu    *popup.Menu
	card    *popup.Card
	review  *decide.Review
}

// New returns a sidebar, which appears when it is given its settings.
func New(c Config) *Sidebar {
	s := &Sidebar{
		commands: c.Commands, sessionTable: c.SessionTable, drafts: c.Drafts, overlay: c.Window, home: c.Home, now: c.Now,
		tick: kit.Timer{After: c.After}, leaving: kit.Timer{After: c.After},
		hintPending: kit.Timer{After: c.After}, hintLeaving: kit.Timer{After: c.After},
		back: kit.NewBox(kit.Background, 0),
		menu: popup.NewMenu(c.Menu, c.After), card: popup.NewCard(c.Card, c.Commands),
	}
	s.card.OnUsed = func() { s.hinted.used = true }
	c.Card.Listen(native.Events{Pointer: s.cardCrossed})
	s.review = decide.NewReview(c.Review, c.After, c.Now, s.draw)
	s.header, s.footer, s.editor = newHeader(s), newFooter(s), s.newEditor()
	s.list, s.welcome, s.limits = newList(s), newWelcome(s.click(s.commands.NewSession)), newLimits(s)
	s.content = kit.Panel(s.arrange, s.back, newBackdrop(s), s.header, s.list.scroll, s.list.above.Tag, s.list.below.Tag, s.welcome.panel, s.footer.panel, s.limits)

	window := s.overlay.Window()
	window.SetContent(s.content)
	window.SetCloseIntercept(s.hide)
	s.overlay.Listen(native.Events{Pointer: s.pointerCrossed, Keyboard: s.keyboardChanged})
	s.bindKeys(window.Canvas())
	return s
}

// SetSessions shows a new list of sessions.
func (s *Sidebar) SetSessions(list []sessions.Session) {
	s.sessions, s.loaded = list, true
	s.draw()
}

// SetStats shows what is known of the sessions' checkouts and transcripts.
func (s *Sidebar) SetStats(stats map[sessions.ID]service.Stats) {
	s.stats = stats
	s.draw()
}

// SetDetails shows the sessions' notes, tabs, pull requests and held prompts.
func (s *Sidebar) SetDetails(details present.Details) {
	s.details = details
	s.draw()
}

// SetOffers shows the worktrees that can be removed.
func (s *Sidebar) SetOffers(offers []service.WorktreeDetails) {
	s.offers = offers
	s.draw()
}

// SetApp shows the state of Perch itself.
func (s *Sidebar) SetApp(app present.App) {
	s.app = app
	s.draw()
}

// SetProblems shows what keeps Perch from working.
func (s *Sidebar) SetProblems(problems []present.Problem) {
	s.problems = problems
	s.draw()
}

// SetSelected marks the session whose terminal has the keyboard, and scrolls to it unless the user is at work in the sidebar.
func (s *Sidebar) SetSelected(id sessions.ID) {
	s.selected = id
	s.draw()
	// Coming back to the same session must not undo the user's scrolling.
	if id != "" && id != s.lastSelected {
		s.lastSelected = id
		if !s.list.isPointedAt() && !s.hasKeyboard {
			s.list.reveal(id)
		}
	}
}

// SetSettings applies the saved settings, if they have changed.
func (s *Sidebar) SetSettings(saved settings.Sidebar) {
	if saved != s.saved {
		s.saved, s.layout = saved, saved
		s.redraw()
	}
}

// SetTray says whether there is a tray icon, without which the sidebar cannot be hidden.
func (s *Sidebar) SetTray(has bool) {
	s.hasTray = has
	s.redraw()
}

// Show brings back a hidden sidebar, and leaves the keyboard where it is.
func (s *Sidebar) Show() { s.change(func(l *settings.Sidebar) { l.Hidden = false }) }

// Focus shows the sidebar and gives it the keyboard, at the tile that has waited longest.
func (s *Sidebar) Focus() {
	s.Show()
	s.borrowed = false
	s.overlay.TakeKeyboard()
	s.pointAt(present.LongestWait(s.sessions).ID)
}

// Toggle hides the sidebar if it shows, and else shows it.
func (s *Sidebar) Toggle() {
	if s.visible() {
		s.hide()
	} else {
		s.Show()
	}
}

func (s *Sidebar) hide() {
	if s.hasTray {
		s.change(func(l *settings.Sidebar) { l.Hidden = true })
	}
}

func (s *Sidebar) visible() bool { return s.layout.Dock != "" && (!s.layout.Hidden || !s.hasTray) }

func (s *Sidebar) change(edit func(*settings.Sidebar)) {
	before := s.layout
	edit(&s.layout)
	if s.layout != before {
		s.redraw()
		s.commands.SaveSidebar(s.layout)
	}
}

// redraw follows a change in the sidebar's own shape or place.
func (s *Sidebar) redraw() {
	s.hideHint()
	s.draw()
	s.Place()
	s.list.resetClickGuards()
	s.content.Layout.Layout(nil, s.content.Size())
}

// draw brings the content up to date, touching only what differs.
func (s *Sidebar) draw() {
	if !s.visible() {
		s.tick.Stop()
		return
	}
	now, height := s.now(), s.contentHeight()
	rows, changes := present.Rows(s.sessions, s.stats, s.home, now)
	plans, plansChange := present.Plans(s.app.PlanLimits, slices.Concat(s.sessions, s.app.Closed), now)
	outside, outsideChanges := present.OutsideRows(s.app.Outside, s.home, now)
	changes = present.Earliest(changes, present.Earliest(plansChange, outsideChanges))
	s.tick.Stop()
	if !changes.IsZero() && !s.layout.Folded {
		s.tick.Start(changes.Sub(now), s.draw)
	}

	held := s.list.isPointedAt() || s.editor.id != ""
	s.details.Attach(rows)
	rows = s.arrangeRows(rows, outside, held)
	s.keepCursorIn(rows)
	s.rows = rows

	footerChanged := s.footer.draw(held, s.layout.Folded)
	footerChanged = s.limits.draw(plans, held, s.layout.Folded) || footerChanged
	top := s.header.height()
	s.header.set(summary{present.Count(s.sessions).WithOutside(s.app.Outside), present.AllTokens(s.sessions, s.stats), s.app.DoNotDisturb, s.layout.Folded}, s.layout.Dock)
	s.list.set(rows, s.density())
	s.welcome.set(s.loaded)
	welcomed := s.welcome.panel.Visible()
	kit.SetVisible(s.content, s.welcome.panel, len(s.sessions)+len(outside) == 0 && len(s.list.tiles) == 0 && !s.layout.Folded)
	kit.SetVisible(s.content, s.list.scroll, len(rows) > 0)
	outline := kit.Line
	if s.hasKeyboard {
		outline = kit.Idle
	}
	s.back.SetOutline(outline)
	s.refreshHint()

	if s.layout.Dock == settings.Floating && s.contentHeight() != height {
		s.Place()
	}
	if footerChanged || s.header.height() != top || welcomed || s.welcome.panel.Visible() {
		s.arrange(s.content.Size())
	}
}

// contentHeight is the height that shows everything.
func (s *Sidebar) contentHeight() float32 {
	body := s.list.height
	if s.welcome.panel.Visible() {
		body += welcomeHeight
	}
	return s.header.height() + body + s.footer.height + s.limits.height
}

func (s *Sidebar) arrange(size fyne.Size) {
	top := s.header.height()
	body := size.Height - top - s.footer.height - s.limits.height
	for _, whole := range s.content.Objects[:2] {
		whole.Resize(size)
	}
	kit.Put(s.header, 0, 0, size.Width, top)
	listed := body
	if s.welcome.panel.Visible() { // under the headings of empty workspaces
		listed = min(s.list.height, max(body-welcomeHeight, 0))
	}
	kit.Put(s.list.scroll, 0, top, size.Width, listed)
	kit.Put(s.welcome.panel, 0, top+listed, size.Width, body-listed)
	kit.Put(s.footer.panel, 0, top+body, size.Width, s.footer.height)
	kit.Put(s.limits, 0, size.Height-s.limits.height, size.Width, s.limits.height)
	s.list.place()
}

func (s *Sidebar) pointerCrossed(inside bool) {
	s.leaving.Stop()
	if inside {
		s.hasPointer = true
		return
	}
	s.leaving.Start(leaveGrace, func() {
		s.hasPointer = false
		s.draw()
	})
}

// click wraps what a click does. A click that closes a menu does nothing else.
func (s *Sidebar) click(do func()) func() {
	return func() {
		s.hideHint()
		if s.menu.IsOpen() {
			s.menu.Close()
		} else {
			do()
		}
	}
}

func (s *Sidebar) close(id sessions.ID, keepKeyboard bool) {
	var answered func()
	if keepKeyboard {
		answered = s.overlay.TakeKeyboard
	}
	s.dismissed = id
	s.commands.Close(id, answered)
}
