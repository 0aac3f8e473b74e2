// Package turns makes slow jobs on one thing wait for each other, and for no job on another.
package turns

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
		ended, mine := t.try(key)
		if mine {
			return func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.taken, key)
				close(ended)
			}, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *Turns) try(key string) (ended chan struct{}, mine bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ended, held := t.taken[key]; held {
		return ended, false
	}
	if t.taken == nil {
		t.taken = map[string]chan struct{}{}
	}
	t.taken[key] = make(chan struct{})
	return t.taken[key], true
}
