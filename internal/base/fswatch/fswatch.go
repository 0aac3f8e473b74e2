// Package fswatch makes file watchers that are safe to use from one goroutine on every system.
package fswatch

import (
	"runtime"

	"github.com/fsnotify/fsnotify"
)

// backlog is how many events may wait. More are reported as fsnotify.ErrEventOverflow.
const backlog = 1024

// New is fsnotify.NewWatcher. On Windows, Add waits for the goroutine that delivers events and errors, and so
// would wait for ever if its caller is also their receiver. There, a relay always takes them.
func New() (*fsnotify.Watcher, error) {
	w, err := fsnotify.NewWatcher()
	if err == nil && runtime.GOOS == "windows" {
		w.Events, w.Errors = relay(w.Events, w.Errors)
	}
	return w, err
}

// relay passes on what it can without waiting, until either source is closed.
func relay(events <-chan fsnotify.Event, faults <-chan error) (chan fsnotify.Event, chan error) {
	queued, firstFault := make(chan fsnotify.Event, backlog), make(chan error, 1)
	go func() {
		defer close(queued)
		defer close(firstFault)
		for {
			select {
			case event, open := <-events:
				if !open {
					return
				}
				if !offer(queued, event) {
					offer(firstFault, fsnotify.ErrEventOverflow)
				}
			case fault, open := <-faults:
				if !open {
					return
				}
				offer(firstFault, fault)
			}
		}
	}()
	return queued, firstFault
}

func offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}
