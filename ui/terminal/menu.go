package terminal

import (
	"fyne.io/fyne/v2"

	"perch/ui/native"
	"perch/ui/popup"
)

// contextMenu is the one menu that all terminals share. Its window is made when first needed.
type contextMenu struct {
	app     fyne.App
	desktop *native.Desktop
	overlay native.Overlay
	menu    *popup.Menu
}

// open shows items at the pointer, and calls closed to have the keyboard taken back.
func (m *contextMenu) open(items []popup.Item, closed func()) {
	if m.menu == nil {
		m.overlay = m.desktop.NewOverlay(m.app.NewWindow("Perch terminal menu"), native.Panel)
		m.menu = popup.NewMenu(m.overlay, nil)
	}
	m.menu.Open(items, m.overlay.Pointer(), closed)
}
