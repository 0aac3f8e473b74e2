package terminal

import (
	"image"

	"fyne.io/fyne/v2"

	"perch/internal/feature/placement"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/present"
)

// The size of a new window in cells, where the screen has room for it.
const openCols, openRows = 120, 40

// window is a session's own window.
type window struct {
	fyne.Window
	host  *host
	view  *View
	place placement.Window
}

func (w *Windows) create(id sessions.ID, focus bool) *View {
	s, listed := w.session(id)
	if !listed || w.open[id] != nil {
		return nil
	}
	win := &window{Window: w.host.App.NewWindow(""), host: w.host, place: placement.Window{Session: string(id), Open: true}}
	win.view = w.NewView(win, id) // first, so that the screen arrives while the window is made
	win.setTitle(s)
	w.open[id] = win
	win.SetPadded(false)
	win.SetContent(kit.WithHints(win.view))
	win.SetOnDropped(win.view.Drop)
	win.SetCloseIntercept(win.Close)
	native.OnClosed(win.Window, func() {
		delete(w.open, id)
		win.view.Close()
	})

	if frame := w.host.Placements.Current().Get().Own(string(id)).Frame; frame.Empty() {
		cells := keeper.Size{Cols: openCols, Rows: openRows}
		win.Resize(win.view.agent.room(cells))
		win.Raise()
		native.Fit(win.Window, win.view.agent.room(cells)) // only now are the scale and the monitor known
	} else {
		w.host.Desktop.Reopen(win.Window, frame, focus)
	}
	win.view.SetInSight(true) // in time for the very next frame
	native.WatchFrame(win.Window, func(frame image.Rectangle) {
		win.place.Frame = frame
		w.host.Placements.Put(win.place)
	})
	native.WatchMinimised(win.Window, func(minimised bool) {
		win.view.minimised = minimised
		win.view.watchSide()
	})
	native.WatchFocus(win.Window, func(focused bool) {
		if w.open[id] != win {
			return
		}
		if focused && win.Canvas().Focused() == nil {
			win.view.TakeKeyboard()
		}
		win.view.SetInFront(focused)
		win.place.Focused = focused
		w.host.Placements.Put(win.place)
	})
	return win.view
}

// Close is a close on purpose. A window that goes with the app comes back with it.
func (w *window) Close() {
	w.place.Open, w.place.Focused = false, false
	w.host.Placements.Put(w.place)
	w.Window.Close()
}

func (w *window) Raise() { native.RaiseTiled(w.Window) }

func (w *window) Table() kit.Commands {
	toHub := kit.Command{Label: "Move to the hub", Chords: kit.On(palette.WindowKey), Run: func() {
		w.Close()
		w.host.ShowInHub(w.view.id)
	}}
	own := append(w.view.Commands(), toHub, kit.Closing(w))
	return w.host.Table(palette.Origin{Canvas: w.Canvas(), Session: w.view.id, Own: own})
}

func (w *window) setTitle(s sessions.Session) { kit.SetTitle(w, present.Title(s)) }
