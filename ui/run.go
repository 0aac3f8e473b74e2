// Package ui puts Perch's windows and its tray icon on the desktop, and wires them to the API.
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
	fyneapp "fyne.io/fyne/v2/app"

	"perch/internal/api"
	"perch/internal/app"

	"perch/assets"
	"perch/internal/base/environ"
	"perch/internal/base/latest"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/internal/tool/portal"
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
func Run(ctx context.Context, d app.Desktop) error {
	machine, saved := d.Machine, d.Settings.Current()
	about, err := api.About.Call(ctx, machine)
	if err != nil {
		return err
	}
	desktop, err := native.Connect()
	if err != nil {
		return noWindows(err)
	}
	defer desktop.Close()
	// Fyne stops on these signals by itself, and nothing may be drawn once it has.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	home := about.Home
	fyneApp := newApp(about.Version)
	kit.StopAnimations(fyneApp)
	asker := dialog.NewAsker(fyneApp)
	do := &commands{
		ctx: ctx, machine: machine, settings: d.Settings, onUI: kit.Do,
		ask:    asker.Ask,
		browse: dialog.NewPicker(fyneApp, home, machine).Browse,
		edit:   dialog.NewWorkspaceEditor(fyneApp, home, machine).Edit,
	}
	do.machines = &dialog.Machines{App: fyneApp, Machine: machine, Home: home, Asker: asker, Answer: do.answerSSH}
	do.makeDialogs(fyneApp, d.Drafts, home)
	panel := func(title string) native.Overlay { return desktop.NewOverlay(fyneApp.NewWindow(title)) }
	window := panel("Perch sidebar")
	bar := sidebar.New(sidebar.Config{
		Commands: do, SessionTable: do.sessionTable, Drafts: d.Drafts, Home: home, Now: time.Now, Window: window,
		Menu: panel("Perch menu"), Review: panel("Perch review"),
		Card: panel("Perch card"),
	})
	counter := pill.New(pill.Config{Commands: do, Window: panel("Perch pill"), Now: time.Now})

	// A hidden sidebar stays hidden until it is known that there is no tray.
	layout := saved.Get().Sidebar
	bar.SetTray(layout.Hidden)
	bar.SetSettings(layout)
	if !layout.Hidden && window.Frame().Empty() {
		return noWindows(errors.New("the display offers no OpenGL"))
	}

	var state latest.Value[present.App]
	icon := tray.New(do, bar)
	defer icon.Close()
	do.makeViews(fyneApp, desktop, d, &state, home, bar.Beside)
	native.ListenToSystem(fyneApp, native.AppEvents{
		Quit: do.Quit, Reopen: bar.Focus,
		Logout: func() { _, _ = d.Drafts.Flush(), d.Placements.Flush() }, // there is nobody left to tell
	})
	terminals := do.views.terminals
	bar.ShowDiffs(ctx, terminals, kit.InBackground)
	quickAdd := func() { do.views.boards.QuickAdd(palette.Origin{Session: terminals.Focused().Get()}) }
	window.Window().Canvas().AddShortcut(kit.Chord(palette.CardKey), func(fyne.Shortcut) { quickAdd() })
	report := func(topic string, cause error, fix string) {
		_ = api.ReportProblem.Call(ctx, machine, service.NewReport(topic, cause, fix)) // Settings shows it too
	}
	shortcuts := hotkeys{grab: native.GrabHotkey, report: report, all: []hotkey{
		focusHotkey(&do.views.hotkeyErr, func() {
			if api.Focus.Call(ctx, machine, "") != nil { // none is waiting
				kit.Do(bar.Focus)
			}
		}),
		cardHotkey(&do.views.cardHotkeyErr, func() { kit.Do(quickAdd) }),
	}}
	if environ.OnWayland() {
		shortcuts.bind = portal.Bind
	}
	fyneApp.Lifecycle().SetOnStarted(func() {
		// Fyne follows the system between dark and light only if it starts with no theme set.
		fyneApp.Settings().SetTheme(kit.Theme{})
		counter.SetSettings(saved.Get().Pill)
		go do.followApp(&state)
		go kit.Follow(ctx, &state, bar.SetApp)
		go kit.Follow(ctx, machine.Sessions, bar.SetSessions)
		go kit.Follow(ctx, machine.Sessions, counter.SetSessions)
		go kit.Follow(ctx, machine.Stats, bar.SetStats)
		go kit.Follow(ctx, machine.Machines, do.machines.SetStatuses)
		followDetails(ctx, machine.State, bar)
		go kit.Follow(ctx, saved, func(s settings.Settings) {
			bar.SetSettings(s.Sidebar)
			counter.SetSettings(s.Pill)
			do.views.hub.Place()
		})
		go kit.Follow(ctx, d.Placements.Current(), func(l placement.Layout) { counter.SetWindows(l.OpenFrames()) })
		go kit.Follow(ctx, machine.Problems, func(p []service.Problem) { bar.SetProblems(shown(p)) })
		go kit.Follow(ctx, terminals.Focused(), bar.SetSelected)
		go reportFocus(ctx, machine, terminals.Focused())
		go native.KeepRefreshing(ctx, fyneApp.Driver())
		go func() {
			kit.DoAndWait(ctx, do.views.hub.Restore)
			terminals.Run(ctx)
		}()
		go icon.Run(ctx, machine.Sessions, &state)
		go shortcuts.run(ctx, saved)
		go shortcuts.servePresses(ctx, machine)
		go desktop.Watch(func() {
			kit.DoAndWait(ctx, bar.Place)
			kit.DoAndWait(ctx, counter.Place)
			kit.DoAndWait(ctx, do.views.hub.Place)
		})
		go serveRaises(ctx, machine, bar.Focus, func(id sessions.ID) { do.showSession(id) })
		context.AfterFunc(ctx, func() { kit.Stop(fyneApp) })
		d.Ready()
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
	fyneapp.SetMetadata(fyne.AppMetadata{
		Name: "Perch", Version: version,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon()),
		Migrations: map[string]bool{"fyneDo": true},
	})
	fyneApp := fyneapp.New()
	native.DropStopHook(fyneApp)
	return fyneApp
}

// serveRaises brings up what the app asks for, until ctx ends.
func serveRaises(ctx context.Context, machine *api.Client, showSidebar func(), showTerminal func(sessions.ID)) {
	for id := range api.Raises.Watch(ctx, machine, struct{}{}) {
		if id == "" {
			kit.DoAndWait(ctx, showSidebar)
			continue
		}
		awaitListed(ctx, machine.Sessions, id)
		kit.DoAndWait(ctx, func() { showTerminal(id) })
	}
}

// awaitListed gives a new session a moment to reach a State that follows the app over a socket.
func awaitListed(ctx context.Context, list latest.Reader[[]sessions.Session], id sessions.ID) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for now := range list.Watch(ctx) {
		if _, listed := sessions.ByID(now, id); listed {
			return
		}
	}
}

// reportFocus tells the app whose terminal has the keyboard, until ctx ends.
func reportFocus(ctx context.Context, machine *api.Client, focused latest.Reader[sessions.ID]) {
	for id := range focused.Watch(ctx) {
		_ = api.SetFocused.Call(ctx, machine, id) // the next change tries again
	}
}

func shown(problems []service.Problem) []present.Problem {
	list := make([]present.Problem, len(problems))
	for i, p := range problems {
		list[i] = present.Problem{Cause: p.Cause, Fix: p.Fix}
	}
	return list
}
