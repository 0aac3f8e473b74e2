package fswatch

import (
	"errors"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestASenderIsNeverHeldUpAndALossIsReported(t *testing.T) {
	events, faults := make(chan fsnotify.Event), make(chan error)
	queued, firstFault := relay(events, faults)
	for range backlog + 1 {
		events <- fsnotify.Event{Name: "pear"}
	}
	faults <- errors.New("one more")
	close(events)

	count := 0
	for range queued {
		count++
	}
	if fault := <-firstFault; count != backlog || !errors.Is(fault, fsnotify.ErrEventOverflow) {
		t.Errorf("got %d events and %v", count, fault)
	}
}
