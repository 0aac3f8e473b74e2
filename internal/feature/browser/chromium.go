package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"perch/internal/base/latest"
)

// ErrProfileInUse says that a browser which Perch does not control has the profile.
var ErrProfileInUse = errors.New("Perch's browser profile is in use by another browser; quit that one") //nolint:staticcheck // a name

var errQuitAtOnce = errors.New("it ended as it started, and gave no reason")

// chromium is one run of the controlled browser. One goroutine at a time may use it.
type chromium struct {
	candidate candidate
	started   time.Time
	stream    io.Closer
	pipe      *pipe
	kill      context.CancelFunc
	exited    chan error
	// changed says that a page has come, gone or navigated.
	changed chan struct{}

	origins map[targetID]pageOrigin
	// watched are the pins' windows, by their attachments, and departure the last link that left one.
	watched   map[attachmentID]windowID
	lastClick latest.Value[linkClick]
}

func startChromium(ctx context.Context, from candidate) (*chromium, error) {
	alive, kill := context.WithCancel(context.WithoutCancel(ctx))
	stream, wait, err := from.control(alive, from.profile)
	if err != nil {
		kill()
		return nil, err
	}
	c := &chromium{
		candidate: from, started: time.Now(), stream: stream, kill: kill,
		exited: make(chan error, 1), changed: make(chan struct{}, 1), watched: map[attachmentID]windowID{},
	}
	c.pipe = openPipe(stream, c.onEvent)
	go func() { c.exited <- wait() }()
	if _, err = discoverTargets.call(ctx, c.pipe, discovery{Discover: true, Filter: []targetKind{{pageTarget}}}); err == nil {
		return c, nil
	}
	exit := c.stop()
	switch {
	case !errors.Is(err, errEnded):
		return nil, err
	case exitedForProfileLock(exit) && isLocked(from.profile): // one that cannot write to the profile ends in the same way
		return nil, ErrProfileInUse
	case exit == nil:
		return nil, errQuitAtOnce
	}
	return nil, fmt.Errorf("it ended as it started: %w", exit)
}

func isLocked(profile string) bool {
	_, err := os.Lstat(filepath.Join(profile, profileLock)) // it may be a link to nothing
	return err == nil
}

// exitedForProfileLock reports whether a browser ended as one does when another has its profile.
func exitedForProfileLock(exit error) bool {
	const inUseOnAnotherMachine, handedOver = 21, 24
	status, failed := errors.AsType[*exec.ExitError](exit)
	return exit == nil || failed && slices.Contains([]int{inUseOnAnotherMachine, handedOver}, status.ExitCode())
}

// stop returns how the process ended, once it has.
func (c *chromium) stop() error {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	context.AfterFunc(ctx, c.kill)
	_, _ = closeBrowser.call(ctx, c.pipe, none{}) // it is ended one way or another
	defer c.stream.Close()
	return <-c.exited
}

// windowOf returns zero for a target that has no window, or is gone.
func (c *chromium) windowOf(ctx context.Context, target targetID) (windowBounds, error) {
	window, err := getWindow.call(ctx, c.pipe, targetRef{target})
	return window, ignoreProtocolError(err)
}

func (c *chromium) create(ctx context.Context, what creation) (location, error) {
	what.ForTab = true
	created, err := createTarget.call(ctx, c.pipe, what)
	if err != nil {
		return location{}, err
	}
	window, err := c.windowOf(ctx, created.Target)
	return location{target: created.Target, window: window.Window}, err
}

// activate raises a tab and its window, which takes the keyboard.
func (c *chromium) activate(ctx context.Context, target targetID) error {
	_, err := activateTarget.call(ctx, c.pipe, targetRef{target})
	return ignoreProtocolError(err)
}

func (c *chromium) close(ctx context.Context, target targetID) error {
	_, err := closeTarget.call(ctx, c.pipe, targetRef{target})
	return ignoreProtocolError(err)
}

func (c *chromium) setBounds(ctx context.Context, window windowID, to bounds) error {
	_, err := setWindowBounds.call(ctx, c.pipe, windowBounds{window, to})
	return ignoreProtocolError(err)
}

// screens returns none if the browser is too old to tell.
func (c *chromium) screens(ctx context.Context) ([]screen, error) {
	list, err := getScreens.call(ctx, c.pipe, none{})
	return list.Screens, ignoreProtocolError(err)
}

// createApp opens an app window, which only a command line can ask for.
func (c *chromium) createApp(ctx context.Context, url string) (location, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, errFrozen)
	defer cancel()
	before, err := c.pages(ctx)
	if err != nil {
		return location{}, err
	}
	wait, err := c.candidate.start(ctx, c.candidate.profile, "--app="+url)
	if err == nil {
		err = wait()
	}
	if !exitedForProfileLock(err) {
		return location{}, fmt.Errorf("open a pin's window: %w", err)
	}
	for {
		now, err := c.pages(ctx)
		if err != nil {
			return location{}, err
		}
		for _, p := range now {
			if p.from == 0 && !slices.ContainsFunc(before, func(old page) bool { return old.window == p.window }) {
				return location{target: p.Target, window: p.window, app: true}, c.watch(ctx, p.window)
			}
		}
		select {
		case <-c.changed:
		case <-time.After(pollEvery):
		case <-ctx.Done():
		}
	}
}
