// Package keylock makes slow jobs on one thing wait for each other, and for no job on another.
package keylock

import (
	"context"
	"sync"
)

// Turns has a turn for each key. Its zero value is ready, and it is safe for concurrent use.
type Turns struct {
	mu sync.Mutex // guards taken
	// taken has a channel for each turn that is held, which closes when it ends.
	taken map[string]chan struct{}
}

// Take waits for a key's turn, which lasts until end is called.
func (t *Turns) Take(ctx context.Context, key string) (end func(), err error) {
	for {
		end, ended := t.try(key)
		if end != nil {
			return end, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// TakeIfFree is Take without the wait.
func (t *Turns) TakeIfFree(key string) (end func(), free bool) {
	end, _ = t.try(key)
	return end, end != nil
}

// try returns the means to end the turn, or else the end of the one that is in its way.
func (t *Turns) try(key string) (end func(), ended chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ended, held := t.taken[key]; held {
		return nil, ended
	}
	if t.taken == nil {
		t.taken = map[string]chan struct{}{}
	}
	t.taken[key] = make(chan struct{})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(t.taken[key])
		delete(t.taken, key)
	}, nil
}
