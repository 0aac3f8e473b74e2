package ui

import (
	"fyne.io/fyne/v2"

	"perch/ui/hub"
)

func (c viewCommands) pullsTabs(fyne.App) []hub.Tab { return nil }
