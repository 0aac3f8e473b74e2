//go:build !ci && !darwin && !windows

package native

import (
	"fyne.io/fyne/v2"
	"github.com/jezek/xgb/xproto"
)

// appearUnfocused asks the window manager not to focus w when it is mapped.
func (d *Desktop) appearUnfocused(w fyne.Window) {
	d.set(windowID(w), "_NET_WM_USER_TIME", xproto.AtomCardinal, 0)
	d.conn.Sync() // Fyne maps the window over its own connection
}
