package terminal

import (
	"context"
	"image"
	"log/slog"
	"runtime"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"perch/internal/base/latest"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/sessions"
	"perch/sessions/keeper"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/present"
	"perch/ui/terminal/raster"
)

// The size of a new window in cells, where the screen has room for it.
const openCols, openRows = 120, 40

// Windows keeps a window for each session whose terminal the user has asked for.
type Windows struct {
	host  *host
	menu  contextMenu
	ctx   context.Context // ends with Run
	end   context.CancelFunc
	open  map[sessions.ID]*window
	tiles []*Tile

	lookedAt *pane
	focused  latest.Value[sessions.ID]
}

type window struct {
	fyne.Window
	windows *Windows
	pane    *pane
	place   placement.Window
}

// NewWindows returns a Windows with none open.
func NewWindows(config Config) *Windows {
	w := &Windows{menu: contextMenu{app: config.App, desktop: config.Desktop}, open: map[sessions.ID]*window{}}
	w.ctx, w.end = context.WithCancel(context.Background())
	w.host = &host{
		Config: config, clipboard: config.App.Clipboard(), read: kit.ReadSelection, lastKey: native.LastKey, goos: runtime.GOOS,
		modifiers: func() fyne.KeyModifier { return 0 },
		menu:      w.menu.openAtPointer,
		fonts:     raster.NewLibrary(bundledFonts(raster.SystemFonts)),
	}
	if driver, ok := config.App.Driver().(desktop.Driver); ok {
		w.host.modifiers = driver.CurrentKeyModifiers
	}
	return w
}

func bundledFonts(installed raster.Lister) raster.Sources {
	sources := raster.Sources{Mono: theme.DefaultTextMonospaceFont().Content(), Installed: installed}
	if emoji := theme.DefaultEmojiFont(); emoji != nil {
		sources.Emoji = emoji.Content()
	}
	return sources
}

// Run keeps the windows in step with the sessions and the settings until ctx ends,
// and then lets go of every session. It is for a goroutine of its own.
func (w *Windows) Run(ctx context.Context) {
	defer w.end()
	for _, was := range w.host.Placements.Windows() {
		if was.Open { // one to a frame, so that the sidebar stays responsive
			kit.DoAndWait(ctx, func() { w.create(sessions.ID(was.Session), was.Focused) })
		}
	}
	var group sync.WaitGroup
	group.Go(func() { kit.Follow(ctx, w.host.Machine.Sessions, func([]sessions.Session) { w.update() }) })
	group.Go(func() {
		kit.Follow(ctx, w.host.Settings.Current(), func(s settings.Settings) {
			w.eachGrid(func(g *grid) { g.setFont(s.Terminal) })
		})
	})
	group.Go(func() { kit.Follow(ctx, w.host.fonts.Arrivals(), func(struct{}) { w.eachGrid((*grid).Refresh) }) })
	if err := native.ReadInputPromptly(ctx, kit.DoAndWait); err != nil {
		slog.Warn("keys will wait for the next frame", "error", err)
	}
	group.Wait()
}

// Focused is the session whose window or tile has the keyboard, or "".
func (w *Windows) Focused() latest.Reader[sessions.ID] { return &w.focused }

// Show brings a session's window to the front, making it first if need be. It is for the UI thread.
func (w *Windows) Show(id sessions.ID) {
	if win := w.open[id]; win != nil {
		win.raise()
		win.pane.grid.claimSize()
	} else {
		w.create(id, true)
	}
}

func (w *Windows) create(id sessions.ID, focus bool) {
	s, listed := w.session(id)
	if !listed || w.open[id] != nil {
		return
	}
	win := &window{Window: w.host.App.NewWindow(""), windows: w, place: placement.Window{Session: string(id), Open: true}}
	win.pane = newPane(w.ctx, w.host, win)
	win.update(s)
	w.open[s.ID] = win
	win.SetPadded(false)
	win.SetContent(win.pane)
	win.SetOnDropped(func(_ fyne.Position, files []fyne.URI) { win.pane.drop(files) })
	win.SetCloseIntercept(win.Close)
	native.OnClosed(win.Window, func() {
		delete(w.open, s.ID)
		win.pane.stop()
		w.setFocus(win.pane, false)
	})

	win.pane.start() // first, so that the screen arrives while the window is made
	if frame := w.lastFrame(id); frame.Empty() {
		cells := keeper.Size{Cols: openCols, Rows: openRows}
		win.Resize(win.pane.room(cells))
		win.raise()
		native.Fit(win.Window, win.pane.room(cells)) // only now are the scale and the monitor known
	} else {
		w.host.Desktop.Reopen(win.Window, frame, focus)
	}
	win.pane.grid.draw() // in time for the very next frame
	native.WatchFrame(win.Window, func(frame image.Rectangle) {
		win.place.Frame = frame
		w.host.Placements.Put(win.place)
	})
	native.WatchFocus(win.Window, func(focused bool) {
		if focused && win.Canvas().Focused() == nil {
			win.Canvas().Focus(win.pane.grid)
		}
		w.setFocus(win.pane, focused && w.open[s.ID] == win)
		if w.open[s.ID] == win {
			win.place.Focused = focused
			w.host.Placements.Put(win.place)
		}
	})
}

func (w *Windows) lastFrame(id sessions.ID) image.Rectangle {
	for _, was := range w.host.Placements.Windows() {
		if was.Session == string(id) {
			return was.Frame
		}
	}
	return image.Rectangle{}
}

func (w *Windows) setFocus(p *pane, focused bool) {
	if focused == (w.lookedAt == p) {
		return
	}
	id := p.session.ID
	w.lookedAt = p
	if !focused {
		w.lookedAt, id = nil, ""
	}
	w.focused.Set(id)
}

// update reads the list afresh: the one that was queued may be older than a window.
func (w *Windows) update() {
	for id, win := range w.open {
		if s, ok := w.session(id); ok {
			win.update(s)
		} else {
			win.Close()
		}
	}
}

func (w *Windows) session(id sessions.ID) (sessions.Session, bool) {
	return sessions.ByID(w.host.Machine.Sessions.Get(), id)
}

func (w *Windows) eachGrid(do func(*grid)) {
	for _, win := range w.open {
		do(win.pane.grid)
	}
	for _, t := range w.tiles {
		do(t.pane.grid)
	}
}

// Close is a close on purpose. A window that goes with the app comes back with it.
func (w *window) Close() {
	w.place.Open, w.place.Focused = false, false
	w.pane.host.Placements.Put(w.place)
	w.Window.Close()
}

func (w *window) raise()      { native.Raise(w.Window) }
func (*window) focusChanged() {}

func (w *window) table() kit.Commands {
	own := append(slices.Concat(w.pane.commands()...), kit.Closing(w))
	return w.windows.host.Table(palette.Origin{Canvas: w.Canvas(), Session: w.pane.session.ID, Own: own})
}

func (w *window) menu() kit.Commands {
	return append(w.table().WithKeys(palette.OpenKey, palette.ZoomKey), kit.Closing(w))
}

func (w *window) update(s sessions.Session) {
	if title := s.Name + " - Perch"; title != w.Title() {
		w.SetTitle(title)
	}
	w.pane.update(s, present.Describe(s.Status))
}
