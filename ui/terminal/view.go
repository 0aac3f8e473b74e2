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

// loadTimeout is how long a view may take to get its first screen before it is shown without one.
const loadTimeout = 150 * time.Millisecond

// An Owner is the window that a view or a tile is in.
type Owner interface {
	Canvas() fyne.Canvas
	// Raise takes the keyboard back from a menu.
	Raise()
	// Table is every command that a key can give there.
	Table() kit.Commands
}

// A View is one session in full: its header and its terminal. It is the same in the hub and in a window of its own.
type View struct {
	widget.BaseWidget
	windows *Windows
	owner   Owner
	id      sessions.ID
	agent   *pane

	inSight bool
	// inFront says that the owner has the keyboard.
	inFront bool
}

// NewView returns a view that is out of sight, and is connecting to its session.
// It should have its size before the UI thread is next free, and it must be closed.
func (w *Windows) NewView(owner Owner, id sessions.ID) *View {
	v := &View{windows: w, owner: owner, id: id}
	v.agent = newPane(w.ctx, w.host, viewHolder{v})
	v.agent.grid.paused = true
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
	v.agent.stop()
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
	if inSight {
		v.update()
	}
	v.agent.grid.setPaused(!inSight)
	v.SetInFront(v.inFront)
}

// SetInFront says whether the owner has the keyboard.
func (v *View) SetInFront(inFront bool) {
	v.inFront = inFront
	v.windows.setFocus(v.agent, inFront && v.inSight)
}

// TakeKeyboard sends the keys to the terminal that had them last.
func (v *View) TakeKeyboard() { v.agent.FocusGained() }

// Drop pastes the paths of files into the terminal at a position on the canvas.
func (v *View) Drop(_ fyne.Position, files []fyne.URI) { v.agent.drop(files) }

// Commands are those of the view itself.
func (v *View) Commands() kit.Commands { return slices.Concat(v.agent.commands()...) }

func (v *View) update() {
	host := v.windows.host
	s, listed := v.windows.session(v.id)
	if !listed {
		return
	}
	v.agent.about = present.Checkout(s, host.Machine.Stats.Get()[v.id], host.Home)
	v.agent.header.buttons.set(v.buttons())
	v.agent.update(s, present.Describe(s.Status))
}

// buttons are the session's most used commands, under shorter labels.
func (v *View) buttons() (buttons kit.Commands) {
	table := v.windows.host.SessionTable(v.id)
	for _, editor := range table.WithKeys(palette.EditorKey).Enabled() {
		buttons = append(buttons, kit.Command{Label: "Editor", Run: editor.Run})
	}
	return buttons
}

func (v *View) place(size fyne.Size) { v.agent.Resize(size) }

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{v.agent}, Place: v.place, Min: fyne.NewSize(420, 200)}
}

type viewHolder struct{ *View }

func (h viewHolder) Canvas() fyne.Canvas { return h.owner.Canvas() }
func (h viewHolder) raise()              { h.owner.Raise() }
func (h viewHolder) table() kit.Commands { return h.owner.Table() }
func (viewHolder) focusChanged()         {}

func (h viewHolder) menu() kit.Commands {
	return h.table().WithKeys(palette.OpenKey, palette.WindowKey, kit.CloseWindowKey)
}
