// Package latest hands state from one owner to many readers. A slow reader
// skips values; it never holds up the writer and never misses the last one.
package latest

import (
	"context"
	"iter"
	"sync"
)

// Value holds the newest T. What is stored must not be modified afterwards.
// The zero Value is ready to use.
type Value[T any] struct {
	mu      sync.Mutex // guards the fields below
	current T
	changed chan struct{} // made by the first waiter, closed by Set
}

// Reader is the side of a Value that its owner hands out.
type Reader[T any] interface {
	Source
	Get() T
	Next() (T, <-chan struct{})
	Watch(ctx context.Context) iter.Seq[T]
}

// Of returns a Value that holds value.
func Of[T any](value T) *Value[T] { return &Value[T]{current: value} }

// Set replaces the value and wakes the readers, without waiting for them.
func (v *Value[T]) Set(value T) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.current = value
	if v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

// Get returns the newest value.
func (v *Value[T]) Get() T {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.current
}

// Next returns the newest value and a channel that closes when it is replaced.
func (v *Value[T]) Next() (T, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.current, v.changed
}

// Watch yields the value now and after every change, until ctx ends.
func (v *Value[T]) Watch(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for ctx.Err() == nil {
			value, changed := v.Next()
			if !yield(value) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}
