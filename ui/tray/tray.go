// Package tray is the icon in the system tray, with its badge and its menu.
package tray

import (
	"context"
	"log/slog"
	"runtime"
	"slices"

	"fyne.io/systray"

	"perch/internal/latest"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// Commands are what the tray can ask for. They are called on the UI thread.
type Commands interface {
	Open(sessions.ID)
	NewSession()
	Quit()
}

// Sidebar is the window that the tray shows and hides. It is called on the UI thread.
type Sidebar interface {
	Show()
	Toggle()
	// SetTray is told whether a panel shows the icon, once that is known and whenever it changes.
	SetTray(has bool)
}

// Tray keeps the icon and the menu in step with the sessions. There is one to a process.
type Tray struct {
	commands Commands
	sidebar  Sidebar
	// remove takes the icon away, where the end of the process does not.
	remove func()

	badge   present.Badge
	tooltip string
	entries latest.Value[[]present.Entry]
	slots   []*systray.MenuItem
}

// New returns a tray that shows nothing until Run.
func New(commands Commands, sidebar Sidebar) *Tray {
	return &Tray{commands: commands, sidebar: sidebar, remove: func() {}}
}

// Run shows the icon until ctx ends or the tray is lost for good. It is for a
// goroutine of its own, so that a frozen panel holds up no window.
func (t *Tray) Run(ctx context.Context, list latest.Reader[[]sessions.Session]) {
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
	for list := range list.Watch(ctx) {
		t.showCounts(present.Count(list))
		t.showEntries(present.Entries(list))
	}
}

// Close takes the icon away. It is for the UI thread.
func (t *Tray) Close() { t.remove() }

func (t *Tray) report(hosted bool) { kit.Do(func() { t.sidebar.SetTray(hosted) }) }

func (t *Tray) showCounts(counts present.Counts) {
	if badge := counts.Badge(); badge != t.badge {
		icon, err := iconFile(badge)
		if err != nil {
			slog.Error("cannot draw the tray icon", "cause", err)
			return
		}
		t.badge = badge
		systray.SetIcon(icon)
	}
	if tooltip := "Perch: " + counts.String(); tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
}

// showEntries relabels the menu where it can. Rebuilding it would void a click on an open menu.
func (t *Tray) showEntries(entries []present.Entry) {
	before := t.entries.Get()
	if before != nil && slices.Equal(entries, before) {
		return
	}
	t.entries.Set(entries)
	if before == nil || len(entries) != len(before) {
		t.rebuild(entries)
		return
	}
	for i, entry := range entries {
		if entry.Label != before[i].Label {
			t.slots[i].SetTitle(literal(runtime.GOOS, entry.Label))
		}
	}
}

func (t *Tray) rebuild(entries []present.Entry) {
	systray.ResetMenu()
	t.slots = nil
	for i, entry := range entries {
		t.slots = append(t.slots, addItem(literal(runtime.GOOS, entry.Label), func() {
			if now := t.entries.Get(); i < len(now) {
				t.commands.Open(now[i].ID)
			}
		}))
	}
	if len(entries) == 0 {
		systray.AddMenuItem("No sessions", "").Disable()
	}
	systray.AddSeparator()
	addItem("New session", t.commands.NewSession)
	addItem("Show sidebar", t.sidebar.Show)
	systray.AddSeparator()
	addItem("Quit", t.commands.Quit)
}

func addItem(label string, clicked func()) *systray.MenuItem {
	item := systray.AddMenuItem(label, "")
	clicks := item.ClickedCh // closed by ResetMenu
	go func() {
		for range clicks {
			kit.Do(clicked)
		}
	}()
	return item
}
