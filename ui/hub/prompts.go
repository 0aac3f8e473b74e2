package hub

import (
	"fyne.io/fyne/v2"

	"perch/ui/kit"
	"perch/ui/prompts"
)

// ShowPrompts shows the window with the saved prompts.
func (h *Hub) ShowPrompts() {
	h.Show()
	h.open.turnTo(h.open.prompts)
}

// promptScreen is the tab of saved prompts.
type promptScreen struct{ *prompts.Screen }

func (promptScreen) title() string                { return "Prompts" }
func (s promptScreen) content() fyne.CanvasObject { return s.Container }
func (s promptScreen) tools() []fyne.CanvasObject { return []fyne.CanvasObject{s.Tool} }
func (s promptScreen) show(v view)                { s.ShowWorkspace(v.workspace) }
func (s promptScreen) setInSight(inSight bool)    { s.SetInSight(inSight) }
func (s promptScreen) commands() kit.Commands     { return s.Commands() }
func (s promptScreen) typedKey(key fyne.KeyName)  { s.TypedKey(key) }
func (s promptScreen) close()                     { s.SetInSight(false) }
