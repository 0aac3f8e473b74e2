package hub

import (
	"context"
	"image"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/popup"
	"perch/ui/present"
)

// window is the open hub: a bar over one of the screens.
type window struct {
	widget.BaseWidget
	hub  *Hub
	fyne fyne.Window

	bar       *bar
	deck      *deck
	screens   []Screen
	current   Screen
	minimised bool
	corner    image.Point // on the screen
}

func newWindow(h *Hub) *window {
	w := &window{hub: h, fyne: h.App.NewWindow("Perch hub")}
	w.ExtendBaseWidget(w)
	w.deck = newDeck(w)
	w.screens = []Screen{w.deck}
	for _, tab := range h.Tabs {
		w.screens = append(w.screens, tab(w))
	}
	w.screens = append(w.screens, promptScreen{h.Prompts.NewScreen()})
	w.current = w.deck
	w.bar = newBar(w)
	return w
}

func (w *window) start() {
	h := w.hub
	ctx, stop := context.WithCancel(h.ctx)
	w.fyne.SetPadded(false)
	w.fyne.SetContent(w)
	w.fyne.SetOnDropped(w.deck.drop)
	native.OnClosed(w.fyne, func() {
		stop()
		h.open, h.size = nil, w.Size()
		for _, s := range w.screens {
			s.Close()
		}
	})
	size := h.size
	w.fyne.Resize(size)
	w.Raise()
	native.Fit(w.fyne, size)
	w.showScreen(w.current)
	native.WatchFrame(w.fyne, func(frame image.Rectangle) { w.corner = frame.Min })
	native.WatchFocus(w.fyne, w.deck.setInFront)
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

// Update reads the state afresh, as one source may be newer than another's update.
func (w *window) Update() {
	v := w.hub.view()
	for _, s := range w.screens {
		s.ShowWorkspace(v.workspace)
	}
	w.bar.show(v, w.screens, w.current)
}

func (w *window) showScreen(next Screen) {
	w.current = next
	for _, s := range w.screens {
		kit.SetVisible(w, s.Content(), s == next)
		s.SetInSight(s == next && !w.minimised)
	}
	w.Update()
	w.TakeKeyboard()
}

func (w *window) stepScreen(tabs int) {
	n := len(w.screens)
	w.showScreen(w.screens[(slices.Index(w.screens, w.current)+tabs+n)%n])
}

func (w *window) switchTo(s scope) {
	w.hub.scope = s
	w.Update()
}

func (w *window) SwitchTo(id workspace.ID) { w.switchTo(scope{workspace: id}) }

// GoTo gives a session's tile the keyboard, in its own workspace if this one lacks it.
func (w *window) GoTo(id sessions.ID) {
	if !slices.Contains(w.hub.view().ids(), id) {
		w.hub.scope = scopeOf(id, w.hub.State.Membership.Get())
	}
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
		own = append(own, kit.Command{Label: goTo + s.Title(), Disabled: s == w.current, Run: func() { w.showScreen(s) }})
	}
	own = append(own,
		kit.Command{Label: "Next tab", Chords: kit.On(fyne.KeyPageDown), Run: func() { w.stepScreen(1) }},
		kit.Command{Label: "Previous tab", Chords: kit.On(fyne.KeyPageUp), Run: func() { w.stepScreen(-1) }},
		kit.Closing(w.fyne),
	)
	return palette.Origin{Canvas: w.Canvas(), Workspace: here.workspace, Session: w.deck.current, Numbered: here.ids(), Show: w.GoTo, Own: own}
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
		items = append(items, popup.Item{Label: s.Title(), Checked: s == w.current, Run: func() { w.showScreen(s) }})
	}
	w.Menu(items, w.bar.folded.Position().AddXY(0, kit.ButtonHeight+4))
}

func (w *window) Menu(items []popup.Item, at fyne.Position) {
	scale := w.Canvas().Scale()
	w.hub.Terminals.Menu(items, w.corner.Add(image.Pt(int(at.X*scale), int(at.Y*scale))), w.Raise)
}

func (w *window) Canvas() fyne.Canvas { return w.fyne.Canvas() }
func (w *window) TakeKeyboard()       { w.Canvas().Focus(w) }
func (w *window) Raise()              { native.Raise(w.fyne) }
func (w *window) Table() kit.Commands { return w.hub.Palette.Table(w.origin()) }

// The window holds the keyboard while no part of a screen does. Being focusable
// also keeps Fyne from taking the keyboard away at a click on a button.
func (*window) FocusGained()                {}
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
