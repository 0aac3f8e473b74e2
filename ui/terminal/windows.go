package terminal

import (
	"context"
	"log/slog"
	"runtime"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/terminal/raster"
)

// Windows makes views and tiles, and keeps the windows of the sessions that have their own.
type Windows struct {
	host  *host
	menu  contextMenu
	ctx   context.Context // ends with Run
	end   context.CancelFunc
	open  map[sessions.ID]*window
	views []*View
	tiles []*Tile

	lookedAt *pane
	focused  latest.Value[sessions.ID]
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
	for _, was := range w.host.Placements.Current().Get().Windows {
		if was.Open { // one to a frame, so that the sidebar stays responsive
			kit.DoAndWait(ctx, func() { w.create(sessions.ID(was.Session), was.Focused) })
		}
	}
	var group sync.WaitGroup
	group.Go(func() { kit.Follow(ctx, w.host.Machine.Sessions, func([]sessions.Session) { w.update() }) })
	group.Go(func() { kit.Follow(ctx, w.host.Machine.Children, func([]sessions.Session) { w.update() }) })
	group.Go(func() { kit.Follow(ctx, w.host.Machine.PullOwners, func(pullowner.Snapshot) { w.update() }) })
	group.Go(func() {
		kit.Follow(ctx, w.host.Machine.Conflicts, func(map[sessions.ID][]service.Conflict) { w.update() })
	})
	group.Go(func() { kit.Follow(ctx, w.host.Machine.Membership, func(workspace.Table) { w.update() }) })
	group.Go(func() { kit.Follow(ctx, w.host.Machine.Stats, func(map[sessions.ID]service.Stats) { w.update() }) })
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

// Focused is the session whose view or tile has the keyboard, or "".
func (w *Windows) Focused() latest.Reader[sessions.ID] { return &w.focused }

// HasWindow reports whether a session has a window of its own.
func (w *Windows) HasWindow(id sessions.ID) bool { return w.open[id] != nil }

// Show brings a session's own window to the front, making it first if need be, and returns
// the view in it. That is nil for an unknown session. It is for the UI thread.
func (w *Windows) Show(id sessions.ID) *View {
	win := w.open[id]
	if win == nil {
		return w.create(id, true)
	}
	win.Raise()
	win.view.agent.grid.claimSize()
	return win.view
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
			win.setTitle(s)
		} else {
			win.Close()
		}
	}
	for _, v := range w.views {
		if v.inSight {
			v.update()
		}
	}
}

func (w *Windows) session(id sessions.ID) (sessions.Session, bool) {
	return sessions.ByID(w.host.Machine.Sessions.Get(), id)
}

func (w *Windows) eachGrid(do func(*grid)) {
	for _, v := range w.views {
		for _, p := range v.panes() {
			do(p.grid)
		}
	}
	for _, t := range w.tiles {
		do(t.pane.grid)
	}
}
