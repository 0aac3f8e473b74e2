package update

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"perch/internal/base/latest"
	"perch/persist"
)

const (
	checkEvery = 24 * time.Hour
	// wakeEvery is shorter, to try a failed check again and because timers stop while the machine sleeps.
	wakeEvery = time.Hour

	unreleasedAdvice = "This build of Perch does not update itself. Pull the source and run make install, or install a release."
)

// ErrBusy says that an update is already under way.
var ErrBusy = errors.New("an update is already under way")

// Updater follows the releases for one installed copy of Perch. It is safe for concurrent use.
type Updater struct {
	source    source
	released  bool // whether there is a source
	installed installation
	stamp     stamp
	advice    string
	state     latest.Value[State]

	working    sync.Mutex // one check or download at a time
	installing atomic.Bool
}

// New returns the updater of the build at executable, a path without symbolic links.
func New(origin Origin, version, executable string) *Updater {
	u := &Updater{installed: locate(executable)}
	u.stamp = u.installed.stamp()
	u.source, u.released = origin.source(version)
	u.advice = u.installed.advice()
	if u.advice == "" && !u.released {
		u.advice = unreleasedAdvice
	}
	u.publish(State{})
	return u
}

// State is how the last check or installation went, or is going.
func (u *Updater) State() latest.Reader[State] { return &u.state }

func (u *Updater) publish(s State) {
	s.Advice = u.advice
	if s != u.state.Get() {
		u.state.Set(s)
	}
}

// Fail shows that installing version failed, perhaps in the process before this one.
func (u *Updater) Fail(version, cause string) {
	u.publish(State{Phase: Failed, Version: version, Error: cause})
}

// Run checks now and daily, whenever enabled, and clears away old versions, until ctx ends.
func (u *Updater) Run(ctx context.Context, enabled latest.Reader[bool], log *slog.Logger) {
	var checked time.Time
	for u.released && ctx.Err() == nil {
		u.installed.prune(u.source.running)
		on, switched := enabled.Next()
		if now := time.Now().Round(0); on && now.Sub(checked) >= checkEvery { // by the wall clock
			if err := u.checkQuietly(ctx); err != nil {
				log.Warn("no check for updates", "error", err)
			} else {
				checked = now
			}
		}
		select {
		case <-switched:
		case <-time.After(wakeEvery):
		case <-ctx.Done():
		}
	}
}

// checkQuietly shows a new release but no errors, since the user did not ask for the check.
func (u *Updater) checkQuietly(ctx context.Context) error {
	u.working.Lock()
	defer u.working.Unlock()
	r, err := u.source.newer(ctx)
	switch shown := u.state.Get(); {
	case shown.Phase == Restarting:
	case errors.Is(err, ErrUpToDate):
		if shown.Version != "" { // it has been withdrawn
			u.publish(State{})
		}
	case err != nil:
		return err
	case shown.Version != r.version.String():
		u.publish(State{Phase: Available, Version: r.version.String()})
	}
	return nil
}

// Check looks for a newer release, and returns the State that results.
func (u *Updater) Check(ctx context.Context) State {
	if u.released && !u.installing.Load() {
		u.working.Lock()
		defer u.working.Unlock()
		if u.state.Get().Phase != Restarting {
			_, _ = u.check(ctx) // the State tells
		}
	}
	return u.state.Get()
}

func (u *Updater) check(ctx context.Context) (release, error) {
	known := u.state.Get().Version
	u.publish(State{Phase: Checking, Version: known})
	r, err := u.source.newer(ctx)
	switch {
	case errors.Is(err, ErrUpToDate):
		u.publish(State{Phase: UpToDate})
	case err != nil:
		u.Fail(known, err.Error())
	default:
		u.publish(State{Phase: Available, Version: r.version.String()})
	}
	return r, err
}

// Download fetches, verifies and unpacks the latest release, which changes nothing that
// is in use, and gives it to install. After one success the Updater has done its work.
func (u *Updater) Download(ctx context.Context, install func(*Staged) error) error {
	if u.advice != "" {
		return errors.New(u.advice)
	}
	if !u.installing.CompareAndSwap(false, true) {
		return ErrBusy
	}
	u.working.Lock()
	defer u.working.Unlock()
	r, err := u.check(ctx) // afresh, as the one on show may have been withdrawn
	if err == nil {
		if err = u.deliver(ctx, r, install); err != nil {
			u.Fail(r.version.String(), err.Error())
		}
	}
	u.installing.Store(err == nil)
	return err
}

func (u *Updater) deliver(ctx context.Context, r release, install func(*Staged) error) error {
	staged, err := u.stage(ctx, r)
	if err != nil {
		return err
	}
	u.publish(State{Phase: Restarting, Version: r.version.String()})
	if err = install(staged); err != nil {
		staged.Discard()
	}
	return err
}

func (u *Updater) stage(ctx context.Context, r release) (*Staged, error) {
	progress := func(percent int) {
		u.publish(State{Phase: Downloading, Version: r.version.String(), Percent: percent})
	}
	progress(0)
	archive, err := r.download(ctx, progress)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(u.installed.versionsDir(), 0o755); err != nil {
		return nil, err
	}
	unlock, err := persist.Lock(filepath.Join(u.installed.versionsDir(), "lock")) // other homes may share the copy
	if errors.Is(err, persist.ErrLocked) {
		return nil, ErrBusy
	}
	if err != nil {
		return nil, err
	}
	s := &Staged{installed: u.installed, current: u.source.running, next: r.version, unlock: sync.OnceFunc(unlock)}
	if u.installed.stamp() != u.stamp { // perhaps by something newer than r
		s.Discard()
		return nil, errors.New("the installed Perch has been replaced since this one started; start it again first")
	}
	if err := s.unpack(archive); err != nil {
		s.Discard()
		return nil, fmt.Errorf("cannot unpack the download: %w", err)
	}
	return s, nil
}
