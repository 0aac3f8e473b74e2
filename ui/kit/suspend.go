package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
)

const (
	// awakeAfterInput outlasts what Fyne does by itself after an event, such as waiting for a second click.
	awakeAfterInput = time.Second
	// awakeAfterWork gives Fyne a few ticks to fit a window to its content.
	awakeAfterWork = 50 * time.Millisecond
	// maxSleep is the longest delay for work that Fyne queues for itself, such as a change of theme.
	maxSleep = 3 * time.Second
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
// it at once, so the caller must make sure that input calls Do. Before each sleep, catchUp paints
// what has changed and reads what has come, and reports whether there was input since its last call.
func Suspend(ctx context.Context, catchUp func() (hadInput bool)) {
	next := make(chan time.Duration, 1)
	for pause := awakeAfterInput; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		fyne.Do(func() { next <- sleep(ctx, wakeups, catchUp) })
		select {
		case pause = <-next:
		case <-ctx.Done():
			return
		}
	}
}

// sleep returns how long the UI thread should then stay awake.
func sleep(ctx context.Context, work <-chan struct{}, catchUp func() (hadInput bool)) (pause time.Duration) {
	if catchUp() {
		return awakeAfterInput
	}
	select {
	case <-work:
	case <-ctx.Done():
	case <-time.After(maxSleep):
		return 0 // what Fyne has queued is ahead of the next sleep
	}
	return awakeAfterWork
}
