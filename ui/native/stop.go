package native

import "fyne.io/fyne/v2"

// DropStopHook keeps Fyne from saving its preferences as it stops; Perch has none there. Fyne queues
// that work for the loop that is just ending, and if the loop misses it, waits for it for ever.
func DropStopHook(app fyne.App) {
	app.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }).SetOnStoppedHookExecuted(nil)
}
