package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
)

const (
	// wakefulFor outlasts what Fyne does by itself after an event, such as waiting for a second click.
	wakefulFor = time.Second
	// longestNap is how late work can be that Fyne queues for itself, such as a change of theme.
	longestNap = 500 * time.Millisecond
	// betweenNaps lets the tick that is due be run.
	betweenNaps = 5 * time.Millisecond
)

// stirred holds a token if Do has been called since the last nap. Like the UI thread, it is one to a process.
var stirred = make(chan struct{}, 1)

func stir() {
	select {
	case stirred <- struct{}{}:
	default:
	}
}

// Every runs f on the UI thread at intervals until ctx ends. Unlike Do, it lets a nap run its course.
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

// Doze holds the UI thread still while nothing happens, until ctx ends. Fyne would wake it
// sixty times a second, which is nearly all that Perch costs at rest. Any Do ends a nap at
// once, so the caller must see to it that input leads to one.
func Doze(ctx context.Context) {
	next := make(chan time.Duration, 1)
	for pause := wakefulFor; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		fyne.Do(func() { next <- nap(ctx, stirred) })
		select {
		case pause = <-next:
		case <-ctx.Done():
			return
		}
	}
}

func nap(ctx context.Context, stirred <-chan struct{}) (pause time.Duration) {
	select {
	case <-stirred:
	case <-ctx.Done():
	case <-time.After(longestNap):
		return betweenNaps
	}
	return wakefulFor
}
