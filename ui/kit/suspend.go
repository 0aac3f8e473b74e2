package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
)

const (
	// idleAfter outlasts what Fyne does by itself after an event, such as waiting for a second click.
	idleAfter = time.Second
	// maxSleep is the longest delay for work that Fyne queues for itself, such as a change of theme.
	maxSleep = 500 * time.Millisecond
	// sleepGap lets the tick that is due be run.
	sleepGap = 5 * time.Millisecond
)

// wakeups holds a token if Do has been called since the last sleep. Like the UI
// thread, there is one per process.
var wakeups = make(chan struct{}, 1)

func wake() {
	select {
	case wakeups <- struct{}{}:
	default:
	}
}

// Every runs f on the UI thread at intervals until ctx ends. Unlike Do, it does not end a sleep early.
func Every(ctx context.Context, interval time.Duration, f func()) {
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			fyne.Do(f)
		case <-ctx.Done():
			return
		}
	}
}

// Suspend lets the UI thread sleep while nothing happens, until ctx ends. Fyne would wake
// it sixty times a second, which is nearly all that Perch costs at rest. Any Do wakes
// it at once, so the caller must make sure that input calls Do.
func Suspend(ctx context.Context) {
	next := make(chan time.Duration, 1)
	for pause := idleAfter; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		fyne.Do(func() { next <- sleep(ctx, wakeups) })
		select {
		case pause = <-next:
		case <-ctx.Done():
			return
		}
	}
}

func sleep(ctx context.Context, stirred <-chan struct{}) (pause time.Duration) {
	select {
	case <-stirred:
	case <-ctx.Done():
	case <-time.After(maxSleep):
		return sleepGap
	}
	return idleAfter
}
