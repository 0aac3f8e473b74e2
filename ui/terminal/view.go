package terminal

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
)

const (
	// loadTimeout is how long a view may take to get its first screen before it is shown without one.
	loadTimeout = 500 * time.Millisecond
	// firstPanelShare is the part of a view's height that the panel takes until the user drags its edge.
	firstPanelShare = 0.34
	// minPaneHeight has room for a header, a banner and a line or two.
	minPaneHeight = headerHeight + bannerHeight + 50
)

// An Owner is the window that a view or a tile is in.
type Owner interface {
	Canvas() fyne.Canvas
	// Raise takes the keyboard back from a menu.
	Raise()
	// Table is every command that a key can give there.
	Table() kit.Commands
}

// A View is one session in full: its header, its terminal, under that a panel for its children, and beside them its changes or its history.
// It is the same in the hub and in a window of its own.
type View struct {
	widget.BaseWidget
	windows *Windows
	owner   Owner
	id      sessions.ID
	agent   *pane
	parts   *fyne.Container

	side sidePanel

	children []*child
	tabs     *tabBar
	// open is the child that the panel shows. While it is nil, only the tabs do.
	open *child
	// preferred is the pane that has the keyboard whenever the view does.
	preferred *pane
	// keyboard is the pane that last had it.
	keyboard   *pane
	panelShare float32
	// setup is the last that was opened unasked.
	setup *child

	inSight bool
	// minimised is for a window of its own, whose terminal stays in sight.
	minimised bool
	// inFront says that the owner has the keyboard.
	inFront bool
}

// NewView returns a view that is out of sight, and is connecting to its session.
// It should have its size before the UI thread is next free, and it must be closed.
func (w *Windows) NewView(owner Owner, id sessions.ID) *View {
	v := &View{windows: w, owner: owner, id: id, panelShare: firstPanelShare}
	v.agent = newPane(w.ctx, w.host, viewHolder{v})
	v.agent.grid.paused = true
	v.preferred, v.tabs, v.parts = v.agent, newTabBar(v), kit.Panel(v.place, v.agent)
	v.makeSidePanel()
	v.ExtendBaseWidget(v)
	w.views = append(w.views, v)
	v.update()
	v.agent.start()
	return v
}

// ID returns the session.
func (v *View) ID() sessions.ID { return v.id }

// Close lets go of the session.
func (v *View) Close() {
	v.SetInFront(false)
	v.side.shown = nil
	v.watchSide()
	for _, p := range v.panes() {
		p.stop()
	}
	v.windows.views = slices.DeleteFunc(v.windows.views, func(other *View) bool { return other == v })
}

// WhenLoaded calls show once the view has a screen to draw, which may be at once.
// It replaces any function that is still waiting.
func (v *View) WhenLoaded(show func()) { v.agent.whenLoaded(show) }

// SetInSight starts or stops drawing. A view that is out of sight stays connected, so it comes back up to date.
func (v *View) SetInSight(inSight bool) {
	if v.inSight == inSight {
		return
	}
	v.inSight = inSight
	v.side.preferred = v.side.preferred && inSight // whoever comes back expects to type to the agent
	v.update()
	v.agent.grid.setPaused(!inSight)
	v.SetInFront(v.inFront)
}

// SetInFront says whether the owner has the keyboard.
func (v *View) SetInFront(inFront bool) {
	v.inFront = inFront
	v.windows.setFocus(v.agent, inFront && v.inSight)
}

// TakeKeyboard sends the keys to the part that had them last.
func (v *View) TakeKeyboard() {
	switch {
	case !v.side.preferred && !v.sideCovers():
		v.preferred.FocusGained()
	case !v.side.shown.HasKeyboard():
		v.side.shown.TakeKeyboard()
	}
}

// Drop pastes the paths of files into the terminal at a position on the canvas.
func (v *View) Drop(at fyne.Position, files []fyne.URI) {
	if v.open != nil && at.Y >= v.top()+v.open.pane.Position().Y {
		v.goTo(v.open)
	} else {
		v.goTo(nil)
	}
	v.preferred.drop(files)
}

// Commands are those of the view itself, and of its terminal that has the keyboard.
func (v *View) Commands() kit.Commands {
	if v.side.preferred {
		return v.sideCommands()
	}
	return slices.Concat(append(v.preferred.commands(), v.childCommands())...)
}

func (v *View) panes() []*pane {
	panes := []*pane{v.agent}
	for _, c := range v.children {
		panes = append(panes, c.pane)
	}
	return panes
}

func (v *View) update() {
	host := v.windows.host
	s, listed := v.windows.session(v.id)
	if !listed {
		return
	}
	v.syncChildren()
	v.followSetup()
	v.showChildren()
	v.agent.about = present.Checkout(s, host.Machine.Stats.Get()[v.id], host.Home)
	v.agent.header.buttons.set(v.buttons())
	v.showStep(s)
	v.agent.update(s, present.Describe(s.Status))
}

// showChildren brings the panel up to date, and keeps the keyboard in a terminal that shows.
func (v *View) showChildren() {
	had := v.owner.Canvas().Focused()
	hadKeyboard := v.keyboard != nil && (had == v.keyboard.grid || had == v.keyboard.header.find.field)

	parts := []fyne.CanvasObject{v.agent}
	if v.open != nil {
		parts = append(parts, v.open.pane)
	}
	if len(v.children) > 0 {
		parts = append(parts, v.tabs.Container)
	}
	if v.side.shown != nil {
		parts = append(parts, v.side.shown, v.side.tabs, v.side.divider)
	}
	v.watchSide()
	if !slices.Equal(parts, v.parts.Objects) {
		v.parts.Objects = parts
		v.owner.Canvas().Refresh(v.parts)
	}
	v.place(v.Size())
	v.tabs.show()
	for _, c := range v.children {
		c.show(v.inSight && c == v.open)
	}

	if !slices.Contains(parts, fyne.CanvasObject(v.preferred)) {
		v.preferred = v.agent
		if v.open != nil && v.open.session.Role == sessions.RoleShell {
			v.preferred = v.open.pane
		}
	}
	if hadKeyboard && v.keyboard != v.preferred {
		v.TakeKeyboard()
	}
}

// buttons are the session's most used commands, under shorter labels.
func (v *View) buttons() kit.Commands {
	run := "Run"
	if c := v.lastChild(sessions.RoleRun); c != nil && c.listed && !c.session.Status.Ended {
		run = present.WithPort("Stop", c.session)
	}
	var buttons kit.Commands
	table := v.windows.host.SessionTable(v.id)
	for _, b := range []struct {
		key   fyne.KeyName
		label string
	}{{palette.ChangesKey, "Changes"}, {palette.HistoryKey, "History"}, {palette.EditorKey, "Editor"}, {palette.ShellKey, "Shell"}, {palette.RunKey, run}} {
		for _, c := range table.WithKeys(b.key).Enabled() {
			buttons = append(buttons, kit.Command{Label: b.label, Run: c.Run})
		}
	}
	return buttons
}

// top is where the view begins on its canvas.
func (v *View) top() float32 { return v.windows.host.App.Driver().AbsolutePositionForObject(v).Y }

func (v *View) resizePanel(edge float32) {
	v.panelShare = 1 - (edge-v.top())/v.Size().Height
	v.place(v.Size())
}

func (v *View) place(size fyne.Size) {
	edge := size.Height
	switch {
	case v.open != nil && v.open == v.setup:
		edge = headerHeight + bannerHeight // the agent has no terminal yet
	case v.open != nil:
		least := min(minPaneHeight, size.Height/2)
		edge = float32(int(min(max(size.Height*(1-v.panelShare), least), size.Height-least)))
	case len(v.children) > 0:
		edge -= headerHeight
	}
	width := v.placeSide(size)
	v.agent.beside = size.Width - width
	kit.Put(v.agent, 0, 0, size.Width, edge)
	v.agent.place(v.agent.Size())
	kit.Put(v.tabs.Container, 0, edge, width, headerHeight)
	if v.open != nil {
		kit.Put(v.open.pane, 0, edge, width, size.Height-edge)
	}
}

// FocusGained passes the keyboard on. A view is focusable for the same reason as a pane: its tabs take clicks.
func (v *View) FocusGained() { v.TakeKeyboard() }

// FocusLost implements fyne.Focusable.
func (*View) FocusLost() {}

// TypedRune implements fyne.Focusable.
func (*View) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (*View) TypedKey(*fyne.KeyEvent) {}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{v.parts}, Place: v.parts.Resize, Min: fyne.NewSize(420, 200)}
}

type viewHolder struct{ *View }

func (h viewHolder) Canvas() fyne.Canvas { return h.owner.Canvas() }
func (h viewHolder) raise()              { h.owner.Raise() }
func (h viewHolder) table() kit.Commands { return h.owner.Table() }

func (h viewHolder) focusChanged() {
	for _, p := range h.panes() {
		if p.grid.focused {
			h.preferred, h.keyboard, h.side.preferred = p, p, false
		}
	}
	h.tabs.show()
}

func (h viewHolder) menu() kit.Commands {
	return h.table().WithKeys(palette.OpenKey, palette.WindowKey, kit.CloseWindowKey)
}
