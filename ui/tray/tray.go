// Package tray is the icon in the system tray, with its badge and its menu.
package tray

import (
	"context"
	"log/slog"

	"fyne.io/systray"

	"perch/internal/base/confine"
	"perch/internal/base/latest"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// Commands are what the tray can ask for. They are called on the UI thread.
type Commands interface {
	present.AppCommands
	Open(sessions.ID)
	NewSession()
	Quit()
}

// Sidebar is the window that the tray shows and hides. It is called on the UI thread.
type Sidebar interface {
	Show()
	Toggle()
	// SetTray is notified whether a panel shows the icon, once that is known and whenever it changes.
	SetTray(has bool)
}

// Tray keeps the icon and the menu in step with the sessions. There is one per process.
type Tray struct {
	commands Commands
	sidebar  Sidebar
	// remove takes the icon away, where the end of the process does not.
	remove func()

	badge   present.Badge
	icons   int // how many have been shown
	tooltip string
	slots   []*slot
}

// New returns a tray that shows nothing until Run.
func New(commands Commands, sidebar Sidebar) *Tray {
	return &Tray{commands: commands, sidebar: sidebar, remove: func() {}}
}

// Run shows the icon until ctx ends or the tray is lost for good. It is for a
// goroutine of its own, so that a frozen panel holds up no window.
func (t *Tray) Run(ctx context.Context, list latest.Reader[[]sessions.Session], app latest.Reader[present.App]) {
	defer func() {
		// systray panics when it writes to a bus that has died.
		if cause := recover(); cause != nil {
			slog.Warn("the tray icon is lost", "cause", cause)
			t.report(false)
		}
	}()
	systray.SetOnTapped(func() { kit.Do(t.sidebar.Toggle) })
	ctx, err := t.start(ctx)
	if err != nil {
		slog.Info("no tray icon", "cause", err)
		t.report(false)
		return
	}
	for range latest.Changes(ctx, list, app) {
		list, app := list.Get(), app.Get()
		t.showCounts(present.Count(list).WithOutside(app.Outside), app.DoNotDisturb)
		t.showLines(t.lines(present.Entries(list), app))
	}
}

// Close takes the icon away. It is for the UI thread.
func (t *Tray) Close() { t.remove() }

func (t *Tray) report(hosted bool) { kit.Do(func() { t.sidebar.SetTray(hosted) }) }

func (t *Tray) showCounts(counts present.Counts, quiet bool) {
	if badge := counts.Badge(); badge != t.badge {
		icon, err := iconFile(badge, t.icons)
		if err != nil {
			slog.Error("cannot draw the tray icon", "cause", err)
			return
		}
		t.badge = badge
		t.icons++
		systray.SetIcon(icon)
	}
	tooltip := "Perch: " + counts.String()
	if confine.Active() {
		tooltip += " (demo)"
	}
	if quiet {
		tooltip += " (do not disturb)"
	}
	if tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
}
