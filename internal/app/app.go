// Package app wires Perch's parts together, starts and stops them in order, and
// holds the reactions between features that know nothing of each other.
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
	"perch/internal/feature/board"
	"perch/internal/feature/browser"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/placement"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/launch"
)

// Windows runs the user interface on the main goroutine until ctx ends.
type Windows func(ctx context.Context, a *service.Actions, version string) error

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
	succession, err := newSuccession(home, start)
	if err != nil {
		return err
	}
	err = serve(ctx, home, succession)
	return errors.Join(err, succession.finish(ctx))
}

func serve(ctx context.Context, home persist.Home, succession *succession) error {
	version, windows := succession.start.Version, succession.start.Windows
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

	p, err := assemble(ctx, home, succession.executable, version, log)
	if err != nil {
		return err
	}
	listener, err := api.Listen(home)
	if err != nil {
		return fmt.Errorf("listen for commands: %w", err)
	}
	a := service.New(service.Config{
		Home: home, Sessions: p.sessions, Settings: p.settings, Placements: p.placements, Env: p.env, Headless: windows == nil, Stop: stop,
		Browser: p.browser, OpenElsewhere: p.openElsewhere, Pulls: p.pulls,
		Updates: succession.actions(stop), Autostart: loginItem(home, succession.executable),
		Workspaces: p.workspaces, Worktrees: p.worktrees, Identities: p.identities,
		Boards: p.boards, Drafts: drafts.NewStore(home), Prompts: p.prompts, Scheduler: p.scheduler,
		Dependents: []func(workspace.ID) []service.Dependent{service.PromptDependents(p.prompts), service.BoardDependents(p.boards)},
	})
	a.Report("saved sessions", p.sessions.Open(), "Check that no session is missing.")
	defer p.sessions.Detach()
	background.Go(func() {
		for err := range p.sessions.ReadError().Watch(ctx) {
			a.Report("session list", err, "Its sessions come back once that is mended. Until then nothing of theirs is removed.")
		}
	})
	p.openWorkspaces(ctx, &background, a)
	p.openPrompts(ctx, &background, a)
	p.openBoards(ctx, &background, a)
	p.runBrowser(ctx, &background, a)
	p.runPulls(ctx, &background, a)
	background.Go(func() { p.followJournals(ctx, a) })
	p.sessions.Consult(adviser(a))

	background.Go(func() {
		if !succession.admitted(ctx) {
			stop()
			return
		}
		background.Go(func() {
			p.restore(ctx)
			p.scheduler.Serve(ctx)
		})
		background.Go(func() { p.sessions.Maintain(ctx) })
		background.Go(func() { succession.watchReleases(ctx, a, log) })
		api.Serve(ctx, listener, home, a, api.App{Version: version, PID: os.Getpid(), Headless: windows == nil})
	})
	p.watchForProblems(ctx, &background, a)
	background.Go(func() { p.gatherFacts(ctx, home, a) })
	if windows == nil {
		<-ctx.Done()
		return nil
	}
	background.Go(func() { runAlerts(ctx, a, log) })
	reportPlacements := func(err error) { a.Report("windows", err, "Terminal windows may not come back where they were.") }
	reportPlacements(p.placements.Load())
	background.Go(func() { p.placements.Save(ctx, reportPlacements) })
	return windows(ctx, a, version)
}

// parts are the owners of state.
type parts struct {
	settings   *settings.Store
	placements *placement.Store
	pulls      *pullowner.Store
	sessions   *sessions.Manager
	workspaces *workspace.Store
	worktrees  *worktree.Store
	identities *service.Identities
	browser    *browser.Browser
	boards     *board.Store
	prompts    *prompts.Store
	scheduler  *schedule.Scheduler
	login      func() (launch.Env, error)
	log        *slog.Logger
}

func assemble(ctx context.Context, home persist.Home, executable, version string, log *slog.Logger) (parts, error) {
	launcher, err := installLauncher(home, executable)
	if err != nil {
		return parts{}, err
	}
	p := parts{settings: settings.NewStore(home), placements: placement.NewStore(home), pulls: pullowner.NewStore(home), log: log}
	_ = p.settings.Read() // its Fault is watched
	p.login = sync.OnceValues(func() (launch.Env, error) { return LoginEnv(ctx, home) })
	p.browser = p.newBrowser(home)
	p.workspaces, p.worktrees, p.boards = workspace.NewStore(home), worktree.NewStore(home), board.NewStore(home)
	p.prompts, p.scheduler = prompts.NewStore(home), schedule.New(home, schedule.SystemClock())
	p.identities = service.NewIdentities(home, p.workspaces, log)
	p.sessions = sessions.NewManager(sessions.Config{
		Home: home, Executable: executable, Launcher: launcher, Version: version, Environment: p.sessionEnv, Log: log,
		Admit: p.identities.Admit, Allowed: board.SafeCommands(),
		Writable: func(id sessions.ID, dir string) []string {
			if folder := service.BoardFolder(p.workspaces, p.boards, id, dir); folder != "" {
				return []string{folder}
			}
			return nil
		},
		Prepare: func(id sessions.ID, env launch.Env) launch.Env {
			return p.identities.Prepare(id, withBrowser(env, launcher))
		},
		Scrollback: func() int { return p.settings.Current().Get().Terminal.Scrollback },
	})
	return p, nil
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
