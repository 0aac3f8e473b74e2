package terminal

import (
	"image"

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

// Menu returns the terminals' menu. It shows items at a point of the screen, and calls
// closed to have the keyboard taken back.
func (w *Windows) Menu(items []popup.Item, at image.Point, closed func()) {
	w.menu.prepare()
	w.menu.menu.Open(items, at, closed)
}

func (m *contextMenu) openAtPointer(items []popup.Item, closed func()) {
	m.prepare()
	m.menu.Open(items, m.overlay.Pointer(), closed)
}

func (m *contextMenu) prepare() {
	if m.menu == nil {
		m.overlay = m.desktop.NewOverlay(m.app.NewWindow("Perch terminal menu"))
		m.menu = popup.NewMenu(m.overlay, nil)
	}
}
