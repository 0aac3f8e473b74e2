package terminal

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/ui/native"
	"perch/ui/popup"
)

// contextMenu is the one menu that all terminals share. Its window is made when first needed.
type contextMenu struct {
	app     fyne.App
	life    context.Context
	overlay native.Overlay
	menu    *popup.Menu
}

// open shows items at the pointer, and calls closed to have the keyboard taken back.
func (m *contextMenu) open(items []popup.Item, closed func()) error {
	if m.menu == nil {
		desktop, err := native.Connect()
		if err != nil {
			return err
		}
		go desktop.Watch(func() {}) // unread events would fill the connection
		context.AfterFunc(m.life, desktop.Close)
		m.overlay = desktop.NewOverlay(m.app.NewWindow("Perch terminal menu"), native.Panel)
		m.menu = popup.NewMenu(m.overlay, nil)
	}
	m.menu.Open(items, m.overlay.Pointer(), closed)
	return nil
}
