package kit

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// StopAnimations turns off the animations of Fyne's widgets. The blinking cursor of a
// field would repaint its whole window for ever.
func StopAnimations(app fyne.App) {
	if runtime.GOOS != "darwin" { // where Fyne needs its own settings back to follow the system's theme
		fyne.SetCurrentApp(noAnimationApp{app})
	}
}

type (
	noAnimationApp      struct{ fyne.App }
	noAnimationSettings struct{ fyne.Settings }
)

func (a noAnimationApp) Settings() fyne.Settings { return noAnimationSettings{a.App.Settings()} }
func (noAnimationSettings) ShowAnimations() bool { return false }
