package hub

import (
	"fyne.io/fyne/v2"

	"perch/ui/prompts"
)

// promptScreen is the tab of saved prompts.
type promptScreen struct{ *prompts.Screen }

func (promptScreen) Title() string                { return "Prompts" }
func (s promptScreen) Content() fyne.CanvasObject { return s.Container }
func (s promptScreen) Tools() []fyne.CanvasObject { return []fyne.CanvasObject{s.Tool} }
func (s promptScreen) Close()                     { s.SetInSight(false) }
