//go:build ci || !darwin

package native

import "fyne.io/fyne/v2"

// ListenToSystem does nothing: other systems end an app by a signal, and reopen it by running it again.
func ListenToSystem(fyne.App, AppEvents) {}
