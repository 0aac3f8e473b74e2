// Package app runs the services as one process: it takes the home's lock, starts and
// stops its parts in order, serves the socket, and hands over to an update.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"

	"perch/internal/api"
	"perch/internal/feature/autostart"
	"perch/internal/feature/drafts"
	"perch/internal/feature/placement"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/internal/remote"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
)

// Windows runs the user interface on the main goroutine until ctx ends.
type Windows func(ctx context.Context, desktop Desktop) error

// Desktop is what the windows work with: a machine's API, and what is kept on the desktop's own side of it.
type Desktop struct {
	Machine    *api.Client
	Settings   *settings.Store
	Drafts     *drafts.Store
	Placements *placement.Store
	// Ready says that the windows have started. Without it an update is rolled back.
	Ready func()
}

// ErrRunning says that the home already has an app.
var ErrRunning = errors.New("the app is already running")

// LogPath is where a home's log is.
func LogPath(home persist.Home) string { return filepath.Join(home.State, "perch.log") }

func lockPath(home persist.Home) string { return filepath.Join(home.State, "app.lock") }

// Start is what an app starts with.
type Start struct {
	Version string
	Origin  update.Origin
	// Windows is nil for a headless app.
	Windows Windows
	// Trial is set when an older version has started this one, and watches it.
	Trial *update.Trial
	Err   io.Writer
}

// Run is the app. When ctx ends the sessions keep running, for the next app to
// rejoin, as they do through an update; only Quit ends them.
func Run(ctx context.Context, home persist.Home, start Start) error {
	if err := home.Make(); err != nil {
		return err
	}
	if start.Trial == nil && persist.Locked(handoverPath(home)) {
		return ErrRunning
	}
	updater, err := newUpdater(home, start)
	if err != nil {
		return err
	}
	err = serve(ctx, home, updater)
	return errors.Join(err, updater.finish(ctx))
}

func serve(ctx context.Context, home persist.Home, updater *updater) error {
	version, windows := updater.start.Version, updater.start.Windows
	release, err := persist.Lock(lockPath(home))
	if errors.Is(err, persist.ErrLocked) {
		return ErrRunning
	}
	if err != nil {
		return err
	}
	defer release()

	logFile := &lumberjack.Logger{Filename: LogPath(home), MaxSize: 2, MaxBackups: 2}
	defer logFile.Close()
	log := slog.New(slog.NewTextHandler(logFile, nil))
	slog.SetDefault(log) // libraries log there too
	log.Info("app started", "version", version, "pid", os.Getpid())
	defer log.Info("app ended")

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	launcher, err := installLauncher(home, updater.executable)
	if err != nil {
		return err
	}
	listener, err := api.Listen(home)
	if err != nil {
		return fmt.Errorf("listen for commands: %w", err)
	}
	desktop := Desktop{Settings: settings.NewStore(home), Drafts: drafts.NewStore(home), Placements: placement.NewStore(home), Ready: sync.OnceFunc(updater.markWindowsUp)}
	_ = desktop.Settings.Read() // its error is among the problems
	login := sync.OnceValues(func() (launch.Env, error) { return loginEnv(ctx) })
	services := service.New(service.Config{
		Home: home, Log: log, Version: version, Executable: updater.executable, Launcher: launcher, Headless: windows == nil, Stop: stop,
		Settings: desktop.Settings, Placements: desktop.Placements, Autostart: loginItem(home, updater.executable),
		Updater: updater.releases, Upgrade: func(staged *update.Staged) error { return updater.stopFor(staged, stop) },
		LoginEnv: login, SessionEnv: sessionEnv,
		OpenOutside: func(target string) error {
			env, _ := login() // it is fit to use even with a warning
			return openOutside(env, target)
		},
	})
	machines := remote.New(services, home, log)
	desktop.Machine = machines.Client
	services.Start(ctx, &background)
	machines.Start(ctx, &background)
	defer services.Detach()
	background.Go(func() {
		if !updater.passTrial(ctx) {
			stop()
			return
		}
		services.Restore(ctx, &background)
		api.Serve(ctx, listener, home, desktop.Machine, version)
	})
	if windows == nil {
		<-ctx.Done()
		return nil
	}
	desktop.start(ctx, &background, services.Knows, log)
	return windows(ctx, desktop)
}

// start loads what the desktop keeps, and saves it and shows notifications until ctx ends.
func (d Desktop) start(ctx context.Context, group *sync.WaitGroup, knows func(session string) bool, log *slog.Logger) {
	reporter := func(topic, fix string) func(error) {
		return func(err error) { _ = api.ReportProblem.Call(ctx, d.Machine, service.NewReport(topic, err, fix)) } // in process it cannot fail
	}
	reporter("drafts", "Half-written text may be missing.")(d.Drafts.Load())
	d.Drafts.Prune(knows)
	group.Go(func() {
		d.Drafts.Save(ctx, reporter("drafts", "Until this is fixed, half-written text is lost when Perch quits."))
	})
	reportPlacements := reporter("windows", "Terminal windows may not come back where they were.")
	reportPlacements(d.Placements.Load())
	group.Go(func() { d.Placements.Save(ctx, reportPlacements) })
	group.Go(func() { runAlerts(ctx, d.Machine, d.Settings.Current(), log) })
}

func loginItem(home persist.Home, executable string) autostart.Entry {
	if os.Getenv("PERCH_HOME") == "" {
		return autostart.Entry{Executable: executable}
	}
	return autostart.Entry{Executable: executable, Home: home.State}
}

// Running reports whether the home has an app, even one that is starting or ending.
func Running(home persist.Home) bool {
	return persist.Locked(lockPath(home)) || persist.Locked(handoverPath(home))
}

// Survivors returns the sessions that run with no app.
func Survivors(home persist.Home) []sessions.Session { return sessions.Running(home) }

// EndSessions does what Quit would for the sessions that outlived their app.
func EndSessions(home persist.Home) error {
	if err := home.Make(); err != nil {
		return err
	}
	release, err := persist.Lock(lockPath(home))
	if err != nil {
		return err
	}
	defer release()
	manager := sessions.NewManager(sessions.Config{Home: home, Log: slog.New(slog.DiscardHandler)})
	return errors.Join(manager.Open(), manager.Quit())
}
