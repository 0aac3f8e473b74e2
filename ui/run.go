// Package ui puts Perch's windows and its tray icon on the desktop, and wires them to the actions.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"perch/assets"
	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/pill"
	"perch/ui/present"
	"perch/ui/sidebar"
	"perch/ui/tray"
)

// Run shows the windows until ctx ends or the process is told to stop. It must be called on the main goroutine.
func Run(ctx context.Context, a *service.Actions, version string) error {
	desktop, err := native.Connect()
	if err != nil {
		return noWindows(err)
	}
	defer desktop.Close()
	// Fyne stops on these signals by itself, and nothing may be drawn once it has.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	home, _ := os.UserHomeDir() // without one, paths are written in full
	fyneApp := newApp(version)
	kit.StopAnimations(fyneApp)
	do := &commands{
		ctx: ctx, backend: a, onUI: kit.Do,
		ask: dialog.NewAsker(fyneApp).Ask, pick: dialog.NewPicker(fyneApp, home, a.PastConversations).Pick,
		browse: dialog.NewPicker(fyneApp, home, nil).Browse,
		edit:   dialog.NewWorkspaceEditor(fyneApp, home).Edit,
	}
	panel := func(title string) native.Overlay { return desktop.NewOverlay(fyneApp.NewWindow(title)) }
	window := panel("Perch sidebar")
	bar := sidebar.New(sidebar.Config{
		Commands: do, Drafts: a.Drafts(), Home: home, Now: time.Now, Window: window,
		Menu: panel("Perch menu"), Review: panel("Perch review"),
		Card: panel("Perch card"),
	})
	counter := pill.New(pill.Config{Commands: do, Window: panel("Perch pill"), Now: time.Now})

	// A hidden sidebar stays hidden until it is known that there is no tray.
	layout := a.Settings().Get().Sidebar
	bar.SetTray(layout.Hidden)
	bar.SetSettings(layout)
	if !layout.Hidden && window.Frame().Empty() {
		return noWindows(errors.New("the display offers no OpenGL"))
	}

	var state latest.Value[present.App]
	icon := tray.New(do, bar)
	defer icon.Close()
	do.makeViews(fyneApp, desktop, a, &state, home)
	terminals := do.views.terminals
	quickAdd := func() { do.views.boards.QuickAdd(palette.Origin{Session: terminals.Focused().Get()}) }
	window.Window().Canvas().AddShortcut(kit.Chord(palette.CardKey), func(fyne.Shortcut) { quickAdd() })
	shortcuts := hotkeys{grab: native.GrabHotkey, report: a.Report, all: []hotkey{
		focusHotkey(&do.views.hotkeyFault, func() {
			if a.Focus("") != nil { // none is waiting
				kit.Do(bar.Summon)
			}
		}),
		cardHotkey(&do.views.cardHotkeyFault, func() { kit.Do(quickAdd) }),
	}}
	fyneApp.Lifecycle().SetOnStarted(func() {
		// Fyne follows the system between dark and light only if it starts with no theme set.
		fyneApp.Settings().SetTheme(kit.Theme{})
		counter.SetSettings(a.Settings().Get().Pill)
		go do.gatherApp(&state)
		go kit.Follow(ctx, &state, bar.SetApp)
		go kit.Follow(ctx, a.Sessions(), bar.SetSessions)
		go kit.Follow(ctx, a.Sessions(), counter.SetSessions)
		go kit.Follow(ctx, a.Facts(), bar.SetFacts)
		followTies(ctx, a, bar)
		go kit.Follow(ctx, a.Settings(), func(s settings.Settings) {
			bar.SetSettings(s.Sidebar)
			counter.SetSettings(s.Pill)
		})
		go kit.Follow(ctx, a.Problems(), func(p []service.Problem) { bar.SetProblems(shown(p)) })
		go kit.Follow(ctx, terminals.Focused(), bar.SetSelected)
		go native.KeepRefreshing(ctx, fyneApp.Driver())
		go terminals.Run(ctx)
		go icon.Run(ctx, a.Sessions(), &state)
		go shortcuts.run(ctx, a.Settings())
		go desktop.Watch(func() {
			kit.DoAndWait(ctx, bar.Place)
			kit.DoAndWait(ctx, counter.Place)
		})
		go serveRaises(ctx, a.Raises(), bar.Summon, terminals.Show)
		context.AfterFunc(ctx, func() { kit.Stop(fyneApp) })
		a.WindowsUp()
	})
	ended := make(chan struct{})
	defer close(ended)
	context.AfterFunc(ctx, func() { desktop.LimitHandover(ended) })
	fyneApp.Run()
	return nil
}

func noWindows(cause error) error {
	return fmt.Errorf("cannot open windows: %w; run `perch --headless` to work without them", cause)
}

func newApp(version string) fyne.App {
	// FyneApp.toml is read only when packaging, so a plain build needs the same here.
	// The ID is left out: given one, Fyne keeps preferences outside Perch's home.
	app.SetMetadata(fyne.AppMetadata{
		Name: "Perch", Version: version,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon()),
		Migrations: map[string]bool{"fyneDo": true},
	})
	fyneApp := app.New()
	native.DropStopHook(fyneApp)
	return fyneApp
}

// serveRaises brings up what the actions ask for, until ctx ends.
func serveRaises(ctx context.Context, raises <-chan sessions.ID, showSidebar func(), showTerminal func(sessions.ID)) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-raises:
			kit.DoAndWait(ctx, func() {
				if id == "" {
					showSidebar()
				} else {
					showTerminal(id)
				}
			})
		}
	}
}

func shown(problems []service.Problem) []present.Problem {
	list := make([]present.Problem, len(problems))
	for i, p := range problems {
		list[i] = present.Problem{Cause: p.Cause, Fix: p.Fix}
	}
	return list
}
