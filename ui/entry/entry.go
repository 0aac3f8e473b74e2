//go:build !headless

package entry

import (
	"perch/internal/app"
	"perch/ui"
	_ "perch/ui/quietlog" // initializes before Fyne
)

// Windows returns the user interface.
func Windows() app.Windows { return ui.Run }
