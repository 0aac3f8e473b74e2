package kit

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// StopAnimations keeps stock widgets still. The blinking cursor of a field would repaint its whole window for ever.
func StopAnimations(app fyne.App) {
	if runtime.GOOS != "darwin" { // where Fyne needs its own settings back to follow the system's theme
		fyne.SetCurrentApp(stillApp{app})
	}
}

type (
	stillApp      struct{ fyne.App }
	stillSettings struct{ fyne.Settings }
)

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }
func (stillSettings) ShowAnimations() bool { return false }
