// Package kit holds the theme, the widgets that Perch's windows share, and the
// way onto the UI thread. Except for Do, DoAndWait, Follow, Suspend, Stop and ReadSelection, it is for that thread only.
package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
)

// Do queues f for the UI thread and returns at once.
func Do(f func()) {
	fyne.Do(f)
	wake()
}

// Stop ends the app's loop, even if it is ending already, and makes Do drop its
// work. Fyne would run that work on the calling goroutine, with no window left.
func Stop(app fyne.App) {
	fyne.SetCurrentApp(stoppedApp{app})
	driver := app.Driver()
	driver.DoFromGoroutine(driver.Quit, false) // App.Quit closes windows, which panics once the loop is over
}

type (
	stoppedApp    struct{ fyne.App }
	stoppedDriver struct{ fyne.Driver }
)

func (a stoppedApp) Driver() fyne.Driver           { return stoppedDriver{a.App.Driver()} }
func (stoppedDriver) DoFromGoroutine(func(), bool) {}

// DoAndWait runs f on the UI thread, and returns when it has run or ctx has ended.
func DoAndWait(ctx context.Context, f func()) {
	if ctx.Err() != nil {
		return
	}
	done := make(chan struct{})
	Do(func() {
		defer close(done)
		if ctx.Err() == nil {
			f()
		}
	})
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// Follow calls draw on the UI thread with the source's value, now and after
// every change, and returns when ctx ends. At most one call is ever queued, so
// a busy UI thread skips values and does not fall behind.
func Follow[T any](ctx context.Context, source latest.Reader[T], draw func(T)) {
	for value := range source.Watch(ctx) {
		DoAndWait(ctx, func() { draw(value) })
	}
}

// After is a clock: it runs f on the UI thread when d has passed, unless it is cancelled.
type After func(d time.Duration, f func()) (cancel func())

func afterOnWallClock(d time.Duration, f func()) (cancel func()) {
	cancelled := false // the timer may have fired, and f be queued already
	timer := time.AfterFunc(d, func() {
		Do(func() {
			if !cancelled {
				f()
			}
		})
	})
	return func() {
		cancelled = true
		timer.Stop()
	}
}

// Timer runs one function later on the UI thread. The zero Timer is ready to use.
type Timer struct {
	// After is the wall clock unless it is set.
	After  After
	cancel func()
}

// Start runs f after d, in place of whatever was pending.
func (t *Timer) Start(d time.Duration, f func()) {
	t.Stop()
	if t.After == nil {
		t.After = afterOnWallClock
	}
	t.cancel = t.After(d, f)
}

// Stop cancels what is pending.
func (t *Timer) Stop() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}
