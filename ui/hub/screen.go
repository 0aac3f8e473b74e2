package hub

import (
	"fyne.io/fyne/v2"

	"perch/internal/feature/placement"
	"perch/internal/feature/workspace"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/popup"
)

// A Tab makes its Screen each time that the window opens.
type Tab func(Host) Screen

// A Screen is what one tab of the hub shows.
type Screen interface {
	Title() string
	Content() fyne.CanvasObject
	// Tools go in the bar while the screen shows.
	Tools() []fyne.CanvasObject
	// ShowWorkspace is called at every change to the sessions, too. The id is empty when no one workspace is chosen.
	ShowWorkspace(workspace.ID)
	// SetInSight is notified when the screen comes and goes, so that it does nothing while unseen.
	SetInSight(bool)
	Commands() kit.Commands
	// TypedKey gets the keys that nothing else has.
	TypedKey(fyne.KeyName)
	Close()
}

// A CharacterScreen is notified of characters too. A letter that puts the keyboard in
// a field must be taken as one: Fyne sends the character after the key, and it would
// be typed there.
type CharacterScreen interface {
	TypedCharacter(rune)
}

// A dropScreen takes files that are dropped on it.
type dropScreen interface {
	Drop(at fyne.Position, files []fyne.URI)
}

// Host is the window, as a Screen sees it.
type Host interface {
	Canvas() fyne.Canvas
	// Table has the commands for a field to pass its shortcuts to.
	Table() kit.Commands
	// TakeKeyboard takes it back from a field, and so gives it to the screen's TypedKey.
	TakeKeyboard()
	// Menu opens a menu at a position on the canvas.
	Menu(items []popup.Item, at fyne.Position)
	// Update shows the screen's Tools afresh, and calls ShowWorkspace.
	Update()
	SwitchTo(workspace.ID)
}

const goTo = "Go to "

// Table has the commands that lead from any window to the saved prompts and to the tabs of those titles.
// From a session's window, they lead to its workspace.
func (h *Hub) Table(from palette.Origin, titles ...string) (table kit.Commands) {
	for _, title := range append(titles, promptScreen{}.Title()) {
		table = append(table, kit.Command{Label: goTo + title, Run: func() {
			if s := scopeOf(from.Session, h.State.Membership.Get()); !s.outside {
				h.scope = s
			}
			h.ShowTab(title)
		}})
	}
	return table
}

// ShowTab shows the window with the screen of that title.
func (h *Hub) ShowTab(title string) {
	h.raise().resume(placement.Hub{Tab: title})
}
