// Package changes has a window for each session whose changes the user has asked to see.
// It is for the UI thread only.
package changes

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
)

// Config is what the windows need.
type Config struct {
	App     fyne.App
	Machine *api.Client
	Fonts   diffview.Fonts
	// Table gives a window its shortcuts.
	Table func(palette.Origin) kit.Commands
	Async kit.Async
	// After is the wall clock unless it is set.
	After kit.After
}

// Windows opens the windows.
type Windows struct {
	config Config
	ctx    context.Context
	open   map[sessions.ID]*window
	size   fyne.Size // of the last to close
}

// New returns Windows with none open. Each reads its checkout until it closes or ctx ends.
func New(ctx context.Context, config Config) *Windows {
	return &Windows{config: config, ctx: ctx, open: map[sessions.ID]*window{}, size: fyne.NewSize(1120, 760)}
}

// Show brings a session's window to the front, making it first if need be.
func (ws *Windows) Show(id sessions.ID, since git.Since) {
	if w := ws.open[id]; w != nil {
		w.setView(since)
		native.Raise(w.fyne)
		return
	}
	ctx, stop := context.WithCancel(ws.ctx)
	w := ws.create(ctx, id, since, stop)
	go w.view.FollowFonts(ctx)
	go kit.Follow(ctx, ws.config.Machine.Sessions, w.follow)
}

func (ws *Windows) create(ctx context.Context, id sessions.ID, since git.Since, stop func()) *window {
	w := newWindow(ctx, ws.config, id)
	ws.open[id] = w
	native.OnClosed(w.fyne, func() {
		stop()
		w.timer.Stop()
		ws.size = w.Size()
		delete(ws.open, id)
	})
	w.fyne.SetPadded(false)
	w.fyne.SetContent(w)
	w.fyne.Resize(ws.size)
	w.fyne.CenterOnScreen()
	native.Raise(w.fyne)
	native.Fit(w.fyne, ws.size)
	w.fyne.Canvas().Focus(w)
	native.WatchMinimised(w.fyne, w.setMinimised)
	w.setView(since)
	return w
}
