package hub

import (
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/terminal"
)

// keptViews is how many views stay connected, so that going back to one needs only a frame and finds it as it was left.
const keptViews = 6

// sessionScreen is the tab that shows one session in full.
type sessionScreen struct {
	window *window
	panel  *fyne.Container
	empty  *kit.EmptyState

	// views are in the order that they were last chosen, the latest last.
	views []*terminal.View
	// chosen has the keyboard. Until it has a screen to draw, the one before it is still shown. Either may be nil.
	chosen, shown *terminal.View

	// due says that the window is to turn to this tab once the chosen view has a screen.
	due bool

	inSight, inFront bool
}

func newSessionScreen(w *window) *sessionScreen {
	s := &sessionScreen{window: w, empty: kit.NewEmptyState()}
	s.panel = kit.Panel(func(size fyne.Size) {
		for _, o := range s.panel.Objects {
			o.Resize(size)
		}
	}, s.empty.Container)
	return s
}

func (*sessionScreen) Title() string                { return "Session" }
func (s *sessionScreen) Content() fyne.CanvasObject { return s.panel }
func (*sessionScreen) Tools() []fyne.CanvasObject   { return nil }

// id is the chosen session, or empty.
func (s *sessionScreen) id() sessions.ID {
	if s.chosen == nil {
		return ""
	}
	return s.chosen.ID()
}

// showable returns those of the sessions that have no window of their own.
func (s *sessionScreen) showable(v view) []sessions.ID {
	return slices.DeleteFunc(v.ids(), s.window.hub.Terminals.HasWindow)
}

// ShowWorkspace lets go of the sessions that have closed or have moved to windows of their own.
func (s *sessionScreen) ShowWorkspace(workspace.ID) {
	all := s.window.hub.views()[0]
	ids := s.showable(all)
	if s.chosen != nil && !slices.Contains(ids, s.chosen.ID()) {
		s.choose("") // the keys that were meant for it must not go to another
	}
	s.keep(func(v *terminal.View) bool { return slices.Contains(ids, v.ID()) })

	heading, advice := "No session is shown here", "Click a tile in the sidebar to see that session in full."
	if len(all.sessions) == 0 {
		heading, advice = "No sessions yet", "Say what is to be done, and it starts here."
	}
	s.empty.Set(glyph.Bird, heading, advice, kit.Command{Label: "New session…", Run: s.window.newSession})
}

// keep closes every view that is not wanted.
func (s *sessionScreen) keep(wanted func(*terminal.View) bool) {
	s.views = slices.DeleteFunc(s.views, func(v *terminal.View) bool {
		if wanted(v) {
			return false
		}
		v.Close()
		return true
	})
}

// choose gives a session the keyboard at once, and shows it as soon as it has a screen. The empty id stands for none.
func (s *sessionScreen) choose(id sessions.ID) {
	if s.chosen != nil && s.chosen.ID() != id {
		s.chosen.SetInSight(false)
	}
	if id == "" {
		s.chosen = nil
		s.reveal()
		s.takeKeyboard()
		return
	}
	v := s.viewOf(id)
	s.chosen = v
	if v != s.shown {
		// Only what is in the window can have the keyboard, so it waits just beyond the edge.
		s.panel.Objects = []fyne.CanvasObject{s.panel.Objects[0], v}
		v.Move(fyne.NewPos(0, s.panel.Size().Height))
		v.Resize(s.panel.Size())
	}
	s.takeKeyboard()
	v.WhenLoaded(func() {
		if s.chosen == v {
			s.reveal()
		}
	})
}

// viewOf returns a session's view, which becomes the last to be closed.
func (s *sessionScreen) viewOf(id sessions.ID) *terminal.View {
	var v *terminal.View
	if i := slices.IndexFunc(s.views, func(v *terminal.View) bool { return v.ID() == id }); i >= 0 {
		v = s.views[i]
		s.views = slices.Delete(s.views, i, i+1)
	} else {
		v = s.window.hub.Terminals.NewView(s.window, id)
	}
	s.views = append(s.views, v)
	if len(s.views) > keptViews {
		oldest := s.views[0]
		s.keep(func(v *terminal.View) bool { return v != oldest })
	}
	return v
}

// reveal puts the chosen view in place of the one that was shown.
func (s *sessionScreen) reveal() {
	var content fyne.CanvasObject = s.empty.Container
	if s.chosen != nil {
		content = s.chosen
	}
	s.shown, s.panel.Objects = s.chosen, []fyne.CanvasObject{content}
	kit.Put(content, 0, 0, s.panel.Size().Width, s.panel.Size().Height)
	if s.due {
		s.window.showScreen(s)
	}
	s.updateShown()
	// Any object asks for a frame. The panel would have every row of the terminal drawn anew.
	s.window.Canvas().Refresh(s.empty.Container)
	kit.Do(native.PaintNow) // once the window has caught up with the change
}

func (s *sessionScreen) updateShown() {
	if s.shown != nil && s.shown == s.chosen {
		s.shown.SetInSight(s.inSight)
		s.shown.SetInFront(s.inFront)
	}
}

func (s *sessionScreen) takeKeyboard() {
	switch {
	case s.window.current != s:
	case s.chosen != nil:
		s.chosen.TakeKeyboard()
	default:
		s.window.TakeKeyboard()
	}
}

// chooseAmong shows one of a scope's sessions, unless the chosen one is among them: the one last shown, or else the first.
func (s *sessionScreen) chooseAmong(v view) {
	ids := s.showable(v)
	id := neighbour(ids, "", 1)
	for _, recent := range s.views {
		if slices.Contains(ids, recent.ID()) {
			id = recent.ID()
		}
	}
	s.choose(id)
}

func (s *sessionScreen) SetInSight(inSight bool) {
	s.inSight, s.due = inSight, false
	if !inSight {
		s.keep(func(v *terminal.View) bool { return v == s.chosen })
	}
	s.updateShown()
}

func (s *sessionScreen) setInFront(inFront bool) {
	s.inFront = inFront
	s.updateShown()
}

// step goes through the sessions in the sidebar's order, whatever workspace is chosen.
func (s *sessionScreen) step(by int) {
	s.window.goTo(neighbour(s.showable(s.window.hub.views()[0]), s.id(), by))
}

func (s *sessionScreen) Commands() kit.Commands {
	id := s.id()
	table := append(stepping(s.step, len(s.showable(s.window.hub.views()[0])) == 0), kit.Command{
		Label: "Show in the deck", Chords: kit.On(expandKey), Disabled: id == "", Run: func() { s.window.goToTile(id) },
	})
	if s.chosen != nil {
		table = append(table, s.chosen.Commands()...)
	}
	return table
}

func (s *sessionScreen) TypedKey(key fyne.KeyName) {
	if s.chosen == nil {
		s.empty.TypedKey(key)
	}
}

func (s *sessionScreen) Drop(at fyne.Position, files []fyne.URI) {
	if s.chosen != nil {
		s.chosen.Drop(at, files)
	}
}

func (s *sessionScreen) Close() {
	s.chosen = nil
	s.keep(func(*terminal.View) bool { return false })
}
