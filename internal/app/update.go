package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/internal/feature/update"
	"perch/internal/service"
	"perch/persist"
)

// handoverPath is locked from before the old app ends until the new one has passed or
// failed its trial, so that no third app starts in between.
func handoverPath(home persist.Home) string { return filepath.Join(home.State, "handover.lock") }

// failurePath carries a failed update's version and cause to the app that starts after it.
func failurePath(home persist.Home) string { return filepath.Join(home.State, "update-failure") }

// succession is one app's part in updates: it may start on trial, and may end by handing over.
type succession struct {
	home  persist.Home
	start Start
	// executable is found at the start, as later the system names wherever an update has moved it.
	executable string
	updater    *update.Updater
	windowsUp  chan struct{}
	successor  chan handover // holds at most one
}

// handover is a release that is ready to take over, and the lock that keeps its place.
type handover struct {
	*update.Staged
	unlock func()
}

func newSuccession(home persist.Home, start Start) (*succession, error) {
	executable, err := findExecutable()
	if err != nil {
		return nil, err
	}
	return &succession{
		home: home, start: start, executable: executable, updater: update.New(start.Origin, start.Version, executable),
		windowsUp: make(chan struct{}), successor: make(chan handover, 1),
	}, nil
}

func (s *succession) actions(stop func()) service.Updates {
	return service.Updates{
		Updater:   s.updater,
		WindowsUp: sync.OnceFunc(func() { close(s.windowsUp) }),
		Restart: func(staged *update.Staged) error {
			unlock, err := persist.Lock(handoverPath(s.home))
			if err == nil {
				s.successor <- handover{staged, unlock}
				stop()
			}
			return err
		},
	}
}

// admitted waits out the trial, if the app is on one, and reports whether it may go on.
func (s *succession) admitted(ctx context.Context) bool {
	if s.start.Trial == nil {
		s.recallFailure()
		return true
	}
	// Standard output has no reader after the trial, which would make a stray write fatal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if s.start.Windows != nil {
		select {
		case <-s.windowsUp:
		case <-ctx.Done():
			return false
		}
	}
	return s.start.Trial.Pass(ctx, s.start.Version)
}

func (s *succession) recallFailure() {
	if note, err := os.ReadFile(failurePath(s.home)); err == nil {
		version, cause, _ := strings.Cut(string(note), "\n")
		s.updater.Fail(version, cause)
		slog.Error("update taken back", "error", cause)
		_ = os.Remove(failurePath(s.home)) // at worst it shows once more
	}
}

// watchReleases checks for them, as the setting allows, until ctx ends.
func (s *succession) watchReleases(ctx context.Context, a *service.Actions, log *slog.Logger) {
	var enabled latest.Value[bool]
	var checking sync.WaitGroup
	defer checking.Wait()
	checking.Go(func() { s.updater.Run(ctx, &enabled, log) })
	for settings := range a.Settings().Watch(ctx) {
		if settings.CheckForUpdates != enabled.Get() {
			enabled.Set(settings.CheckForUpdates)
		}
	}
}

// finish hands over to the release that the app ended for, if any. Should that fail, the
// old version starts again in this process's place: Fyne cannot run twice in one.
func (s *succession) finish(ctx context.Context) error {
	var h handover
	select {
	case h = <-s.successor:
	default:
		return nil
	}
	defer h.unlock()
	headless := s.start.Windows == nil
	failure := s.install(ctx, h.Staged, successorCommand(s.executable, headless), (*update.Candidate).Keep)
	if failure == nil {
		fmt.Fprintf(s.start.Err, "perch: version %s has taken over, in the background\n", h.Version())
		return nil
	}
	if ctx.Err() != nil { // the app was told to end
		return failure
	}
	fmt.Fprintln(s.start.Err, "perch:", failure)
	_ = persist.WriteFile(failurePath(s.home), []byte(h.Version()+"\n"+failure.Error())) // carrying on matters more
	again := successorCommand(s.executable, headless)
	_ = syscall.Exec(again.Path, again.Args, os.Environ()) // returns on Windows, which has no such call
	h.unlock()
	return StartDetached(s.home, again)
}

// install swaps the release in and puts cmd on trial. What becomes of a healthy one is up to verdict.
func (s *succession) install(ctx context.Context, staged *update.Staged, cmd *exec.Cmd, verdict func(*update.Candidate) error) error {
	defer staged.Discard()
	err := staged.Install([]string{s.home.Config, s.home.State}, func(old string) error {
		_, _ = installLauncher(s.home, old) // hooks stay with what works, until the new version runs and claims them
		candidate, err := update.Try(ctx, cmd, func() error { return StartDetached(s.home, cmd) }, staged.Version())
		if err == nil {
			return verdict(candidate)
		}
		if said := plain.Line(LastWords(s.home), 200); said != "" {
			return fmt.Errorf("%w: %s", err, said)
		}
		return err
	})
	if err != nil {
		_, launcherErr := installLauncher(s.home, s.executable)
		return errors.Join(err, launcherErr)
	}
	return nil
}

// Standalone updates a Perch whose app is not running, and leaves it so.
type Standalone struct{ succession *succession }

// NewStandalone returns one for this binary.
func NewStandalone(home persist.Home, start Start) (Standalone, error) {
	s, err := newSuccession(home, start)
	return Standalone{s}, err
}

// Updater checks for releases and tells the progress.
func (s Standalone) Updater() *update.Updater { return s.succession.updater }

// Install downloads the newest release, and keeps it if it comes up healthy without windows.
func (s Standalone) Install(ctx context.Context) error {
	home := s.succession.home
	if err := home.Make(); err != nil {
		return err
	}
	return s.Updater().Download(ctx, func(staged *update.Staged) error {
		unlock, err := persist.Lock(handoverPath(home))
		if err != nil {
			return err
		}
		defer unlock()
		if persist.Locked(lockPath(home)) {
			return errors.New("the app has started meanwhile; run perch update again")
		}
		dismiss := func(c *update.Candidate) error { c.Dismiss(); return nil }
		return s.succession.install(ctx, staged, Command(s.succession.executable, true), dismiss)
	})
}
