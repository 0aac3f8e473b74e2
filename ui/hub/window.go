package hub

import (
	"context"
	"image"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/present"
	"perch/ui/terminal"
)

// title is the window's title while it shows no session in full.
const title = "Perch hub"

// window is the open hub: a bar over one of the screens.
type window struct {
	widget.BaseWidget
	hub  *Hub
	fyne fyne.Window

	bar       *bar
	session   *sessionScreen
	deck      *deck
	screens   []Screen
	current   Screen
	minimised bool
	place     placement.Window
}

func newWindow(h *Hub) *window {
	w := &window{hub: h, fyne: h.App.NewWindow(title), place: placement.Window{Open: true}}
	w.ExtendBaseWidget(w)
	w.session, w.deck = newSessionScreen(w), newDeck(w)
	w.screens = []Screen{w.session, w.deck}
	for _, tab := range h.Tabs {
		w.screens = append(w.screens, tab(w))
	}
	w.screens = append(w.screens, promptScreen{h.Prompts.NewScreen()})
	w.current = w.deck
	for _, s := range w.screens {
		s.Content().Hide()
	}
	w.bar = newBar(w)
	return w
}

// start opens the window, with none of its screens shown yet.
func (w *window) start(frame image.Rectangle, focus bool) {
	h := w.hub
	ctx, stop := context.WithCancel(h.ctx)
	w.fyne.SetPadded(false)
	w.fyne.SetContent(kit.WithHints(w))
	w.fyne.SetOnDropped(func(at fyne.Position, files []fyne.URI) {
		if s, takes := w.current.(dropScreen); takes {
			s.Drop(at, files)
		}
	})
	w.fyne.SetCloseIntercept(w.close)
	native.OnClosed(w.fyne, func() {
		stop()
		h.open = nil
		for _, s := range w.screens {
			s.Close()
		}
	})
	h.Desktop.Reopen(w.fyne, frame, focus)
	w.TakeKeyboard()
	native.WatchFrame(w.fyne, func(frame image.Rectangle) {
		w.place.Frame = frame
		w.savePlace()
	})
	native.WatchFocus(w.fyne, func(focused bool) {
		w.session.setInFront(focused)
		w.deck.setInFront(focused)
		w.place.Focused = focused
		w.savePlace()
	})
	native.WatchMinimised(w.fyne, func(minimised bool) {
		w.minimised = minimised
		w.current.SetInSight(!minimised)
	})
	go kit.Follow(ctx, h.State.Sessions, func([]sessions.Session) { w.Update() })
	go kit.Follow(ctx, h.State.Workspaces, func([]workspace.Workspace) { w.Update() })
	go kit.Follow(ctx, h.State.Membership, func(workspace.Table) { w.Update() })
	go kit.Follow(ctx, h.Prompts.List(), func([]present.Prompt) { w.Update() })
	go kit.Follow(ctx, h.Settings, func(settings.Settings) { w.Update() })
}

// close is a close on purpose. A window that goes with the app comes back with it.
func (w *window) close() {
	w.place.Open, w.place.Focused = false, false
	w.savePlace()
	w.fyne.Close()
}

func (w *window) savePlace() {
	if w.hub.open == w {
		w.hub.Placements.PutHub(placement.Hub{Window: w.place, Tab: w.current.Title(), Workspace: string(w.hub.scope.workspace)})
	}
}

// resume shows the session that the window was left on, or else its tab, or else the deck.
func (w *window) resume(was placement.Hub) {
	if id := sessions.ID(was.Session); slices.Contains(w.session.showable(w.hub.views()[0]), id) {
		w.goTo(id)
	} else if i := slices.IndexFunc(w.screens, func(s Screen) bool { return s.Title() == was.Tab }); i >= 0 {
		w.showScreen(w.screens[i])
	} else {
		w.showScreen(w.deck)
	}
}

// Update reads the state afresh, as one source may be newer than another's update.
func (w *window) Update() {
	if w.current == w.session {
		w.includeInScope(w.session.id())
	}
	v := w.hub.view()
	for _, s := range w.screens {
		s.ShowWorkspace(v.workspace)
	}
	w.bar.show(v, w.screens, w.current)

	name := title
	w.place.Session = ""
	if s, listed := sessions.ByID(v.sessions, w.session.id()); listed && w.current == w.session {
		name, w.place.Session = present.Title(s), string(s.ID)
	}
	kit.SetTitle(w.fyne, name)
	w.savePlace()
}

// includeInScope switches to a session's workspace, if the chosen one lacks it.
func (w *window) includeInScope(id sessions.ID) {
	if slices.Contains(w.hub.views()[0].ids(), id) && !slices.Contains(w.hub.view().ids(), id) {
		w.hub.scope = scopeOf(id, w.hub.State.Membership.Get())
	}
}

// chooseTab is showScreen for the user, who expects a session on the Session tab.
func (w *window) chooseTab(next Screen) {
	if next == w.session {
		w.session.chooseAmong(w.hub.view())
		w.session.reveal()
	}
	w.showScreen(next)
}

func (w *window) showScreen(next Screen) {
	w.current = next
	for _, s := range w.screens {
		kit.SetVisible(w, s.Content(), s == next)
		s.SetInSight(s == next && !w.minimised)
	}
	w.Update()
	w.TakeKeyboard()
	w.session.takeKeyboard()
}

func (w *window) stepScreen(tabs int) {
	n := len(w.screens)
	w.chooseTab(w.screens[(slices.Index(w.screens, w.current)+tabs+n)%n])
}

func (w *window) switchTo(s scope) {
	w.hub.scope = s
	if w.current == w.session {
		w.session.chooseAmong(w.hub.view())
	}
	w.Update()
}

func (w *window) SwitchTo(id workspace.ID) { w.switchTo(scope{workspace: id}) }

// goTo shows a session in full: in its own window if it has one, or else on the Session tab.
func (w *window) goTo(id sessions.ID) *terminal.View {
	if w.hub.Terminals.HasWindow(id) {
		return w.hub.Terminals.Show(id)
	}
	w.session.due = w.current != w.session
	w.session.choose(id)
	w.Update()
	return w.session.chosen
}

// goToTile gives a session's tile in the deck the keyboard.
func (w *window) goToTile(id sessions.ID) {
	w.includeInScope(id)
	w.Update()
	if w.current != w.deck {
		w.showScreen(w.deck)
	}
	w.deck.choose(id)
}

func (w *window) newSession() {
	if id := w.hub.view().workspace; id != "" {
		w.hub.Commands.NewSessionIn(id)
	} else {
		w.hub.Commands.NewSession()
	}
}

func (w *window) origin() palette.Origin {
	own := append(w.current.Commands(), kit.Command{Label: "New session…", Chords: kit.On(palette.NewKey), Run: w.newSession})
	here := w.hub.view()
	for _, v := range w.hub.views() {
		own = append(own, kit.Command{Label: "Switch to " + v.name, Disabled: v.scope == here.scope, Run: func() { w.switchTo(v.scope) }})
	}
	for _, s := range w.screens {
		own = append(own, kit.Command{Label: goTo + s.Title(), Disabled: s == w.current, Run: func() { w.chooseTab(s) }})
	}
	closing := kit.Closing(w.fyne)
	closing.Run = w.close
	own = append(own,
		kit.Command{Label: "Next tab", Chords: kit.On(fyne.KeyPageDown), Run: func() { w.stepScreen(1) }},
		kit.Command{Label: "Previous tab", Chords: kit.On(fyne.KeyPageUp), Run: func() { w.stepScreen(-1) }},
		closing,
	)
	from := palette.Origin{Canvas: w.Canvas(), Workspace: here.workspace, Show: func(id sessions.ID) { w.goTo(id) }, Own: own}
	switch w.current {
	case w.deck:
		from.Session, from.Numbered, from.Show = w.deck.current, here.ids(), w.goToTile
	case w.session:
		from.Session = w.session.id()
	}
	return from
}

func (w *window) showSwitcher() {
	do, here := w.hub.Commands, w.hub.view()
	var items []popup.Item
	for _, v := range w.hub.views() {
		items = append(items, popup.Item{
			Label: v.name, Keys: strconv.Itoa(len(v.sessions)), Checked: v.scope == here.scope, Run: func() { w.switchTo(v.scope) },
		})
	}
	items = append(items, popup.Item{Label: "Add workspace…", Separator: true, Run: do.AddWorkspace})
	if id := here.workspace; id != "" {
		items = append(items,
			popup.Item{Label: "Edit this workspace…", Run: func() { do.EditWorkspace(id) }},
			popup.Item{Label: "Remove this workspace…", Run: func() { do.RemoveWorkspace(id) }},
		)
	}
	w.Menu(items, w.bar.switcher.Position().AddXY(0, kit.ButtonHeight+4))
}

func (w *window) showTabs() {
	var items []popup.Item
	for _, s := range w.screens {
		items = append(items, popup.Item{Label: s.Title(), Checked: s == w.current, Run: func() { w.chooseTab(s) }})
	}
	w.Menu(items, w.bar.folded.Position().AddXY(0, kit.ButtonHeight+4))
}

func (w *window) Menu(items []popup.Item, at fyne.Position) {
	scale := w.Canvas().Scale()
	w.hub.Terminals.Menu(items, w.place.Frame.Min.Add(image.Pt(int(at.X*scale), int(at.Y*scale))), w.Raise)
}

func (w *window) Canvas() fyne.Canvas { return w.fyne.Canvas() }
func (w *window) TakeKeyboard()       { w.Canvas().Focus(w) }
func (w *window) Raise()              { native.Raise(w.fyne) }
func (w *window) Table() kit.Commands { return w.hub.Palette.Table(w.origin()) }

// The window holds the keyboard while no part of a screen does. Being focusable
// also keeps Fyne from taking the keyboard away at a click on a button.
func (w *window) FocusGained() {
	if w.current == w.session && w.session.chosen != nil {
		w.session.takeKeyboard()
	}
}

func (*window) FocusLost()                  {}
func (*window) AcceptsTab() bool            { return true }
func (w *window) TypedKey(e *fyne.KeyEvent) { w.current.TypedKey(e.Name) }

func (w *window) TypedRune(r rune) {
	if s, listens := w.current.(CharacterScreen); listens {
		s.TypedCharacter(r)
	}
}

func (w *window) TypedShortcut(s fyne.Shortcut) {
	if named, ok := s.(fyne.KeyboardShortcut); ok {
		w.Table().Press(&desktop.CustomShortcut{KeyName: named.Key(), Modifier: named.Mod()})
	}
}

func (w *window) CreateRenderer() fyne.WidgetRenderer {
	var parts []fyne.CanvasObject
	for _, s := range w.screens {
		parts = append(parts, s.Content())
	}
	return &kit.Parts{Of: append(parts, w.bar.Container), Min: fyne.NewSize(480, 320), Place: func(size fyne.Size) {
		kit.Put(w.bar.Container, 0, 0, size.Width, barHeight)
		for _, s := range w.screens {
			kit.Put(s.Content(), 0, barHeight, size.Width, size.Height-barHeight)
		}
	}}
}
