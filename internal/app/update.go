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
	"strconv"
	"strings"
	"syscall"

	"perch/internal/base/plain"
	"perch/internal/feature/update"
	"perch/persist"
)

// handoverPath is locked from before the old app ends until the new one has passed or
// failed its trial, so that no third app starts in between.
func handoverPath(home persist.Home) string { return filepath.Join(home.State, "handover.lock") }

// failurePath carries a failed update's version and cause to the app that starts after it.
func failurePath(home persist.Home) string { return filepath.Join(home.State, "update-failure") }

// updater is one app's part in updates: it may start on trial, and may end by handing over.
type updater struct {
	home  persist.Home
	start Start
	// executable is found at the start, as later the system names wherever an update has moved it.
	executable string
	releases   *update.Updater
	windowsUp  chan struct{}
	successor  chan handover // holds at most one
}

// handover is a release that is ready to take over, and the lock that keeps its place.
type handover struct {
	*update.Staged
	unlock func()
}

func newUpdater(home persist.Home, start Start) (*updater, error) {
	executable, err := findExecutable()
	if err != nil {
		return nil, err
	}
	return &updater{
		home: home, start: start, executable: executable, releases: update.New(start.Origin, start.Version, executable),
		windowsUp: make(chan struct{}), successor: make(chan handover, 1),
	}, nil
}

// markWindowsUp lets a trial go on.
func (u *updater) markWindowsUp() { close(u.windowsUp) }

// stopFor ends the app, for a release to take over.
func (u *updater) stopFor(staged *update.Staged, stop func()) error {
	unlock, err := persist.Lock(handoverPath(u.home))
	if err == nil {
		u.successor <- handover{staged, unlock}
		stop()
	}
	return err
}

// passTrial waits out the trial, if the app is on one, and reports whether it may go on.
func (u *updater) passTrial(ctx context.Context) bool {
	if u.start.Trial == nil {
		u.loadFailure()
		return true
	}
	// Standard output has no reader after the trial, which would make a stray write fatal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if u.start.Windows != nil {
		select {
		case <-u.windowsUp:
		case <-ctx.Done():
			return false
		}
	}
	return u.start.Trial.Pass(ctx, u.start.Version)
}

func (u *updater) loadFailure() {
	if note, err := os.ReadFile(failurePath(u.home)); err == nil {
		version, cause, _ := strings.Cut(string(note), "\n")
		u.releases.Fail(version, cause)
		slog.Error("update rolled back", "error", cause)
		_ = os.Remove(failurePath(u.home)) // at worst it shows once more
	}
}

// finish hands over to the release that the app ended for, if any. Should that fail, the
// old version starts again in this process's place: Fyne cannot run twice in one.
func (u *updater) finish(ctx context.Context) error {
	var h handover
	select {
	case h = <-u.successor:
	default:
		return nil
	}
	defer h.unlock()
	headless := u.start.Windows == nil
	// systemd ends a service, sessions and all, when its main process ends. So there the trial is only a test.
	verdict, keepPID := (*update.Candidate).Accept, os.Getenv("SYSTEMD_EXEC_PID") == strconv.Itoa(os.Getpid())
	if keepPID {
		verdict = endTrial
	}
	failure := u.install(ctx, h.Staged, successorCommand(u.executable, headless), verdict)
	switch {
	case failure == nil && !keepPID:
		fmt.Fprintf(u.start.Err, "perch: version %s has taken over, in the background\n", h.Version())
		return nil
	case ctx.Err() != nil: // the app was told to end
		return failure
	case failure != nil:
		fmt.Fprintln(u.start.Err, "perch:", failure)
		_ = persist.WriteFile(failurePath(u.home), []byte(h.Version()+"\n"+failure.Error())) // carrying on matters more
	}
	again := successorCommand(u.executable, headless)
	_ = syscall.Exec(again.Path, again.Args, os.Environ()) // returns on Windows, which has no such call
	h.unlock()
	return StartDetached(u.home, again)
}

func endTrial(c *update.Candidate) error {
	c.Reject()
	return nil
}

// install swaps the release in and puts cmd on trial. verdict decides whether a healthy one is kept.
func (u *updater) install(ctx context.Context, staged *update.Staged, cmd *exec.Cmd, verdict func(*update.Candidate) error) error {
	defer staged.Discard()
	err := staged.Install([]string{u.home.Config, u.home.State}, func(old string) error {
		_, _ = installLauncher(u.home, old) // hooks stay with what works, until the new version runs and claims them
		candidate, err := update.Try(ctx, cmd, func() error { return StartDetached(u.home, cmd) }, staged.Version())
		if err == nil {
			return verdict(candidate)
		}
		if said := plain.Line(StartupError(u.home), 200); said != "" {
			return fmt.Errorf("%w: %s", err, said)
		}
		return err
	})
	if err != nil {
		_, launcherErr := installLauncher(u.home, u.executable)
		return errors.Join(err, launcherErr)
	}
	return nil
}

// Standalone updates a Perch whose app is not running, and leaves it so.
type Standalone struct{ updater *updater }

// NewStandalone returns one for this binary.
func NewStandalone(home persist.Home, start Start) (Standalone, error) {
	s, err := newUpdater(home, start)
	return Standalone{s}, err
}

// Updater checks for releases and tells the progress.
func (s Standalone) Updater() *update.Updater { return s.updater.releases }

// Install downloads the newest release, and keeps it if it comes up healthy without windows.
func (s Standalone) Install(ctx context.Context) error {
	home := s.updater.home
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
		return s.updater.install(ctx, staged, Command(s.updater.executable, true), endTrial)
	})
}
