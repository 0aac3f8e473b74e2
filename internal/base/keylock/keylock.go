// Package keylock provides a lock for each key, so that slow work on one key never blocks another.
package keylock

import (
	"context"
	"sync"
)

// Map holds a lock for each key. Its zero value is ready, and it is safe for concurrent use.
type Map struct {
	mu sync.Mutex // guards taken
	// locked has a channel for each locked key, which closes when the key is unlocked.
	locked map[string]chan struct{}
}

// Lock waits until key is free and locks it, or fails when ctx ends.
func (t *Map) Lock(ctx context.Context, key string) (unlock func(), err error) {
	for {
		unlock, ended := t.try(key)
		if unlock != nil {
			return unlock, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// TryLock locks key only if it is free.
func (t *Map) TryLock(key string) (unlock func(), free bool) {
	unlock, _ = t.try(key)
	return unlock, unlock != nil
}

// try locks key and returns its unlock function, or returns a channel that closes when the key is free.
func (t *Map) try(key string) (unlock func(), ended chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ended, held := t.locked[key]; held {
		return nil, ended
	}
	if t.locked == nil {
		t.locked = map[string]chan struct{}{}
	}
	t.locked[key] = make(chan struct{})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(t.locked[key])
		delete(t.locked, key)
	}, nil
}
