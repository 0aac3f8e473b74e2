package latest

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"sync"
)

// Derived is a Reader of something that is computed from other values. It is never behind
// them: a read computes it again if one has changed. Waiters are woken only while Run runs.
type Derived[T any] struct {
	sources func() []Source
	compute func() T
	value   Value[T]

	mu      sync.Mutex // guards changes, and keeps computations in order
	changes []<-chan struct{}
}

// Derive returns a Derived. If the sources can change, what they are listed from must be among them.
func Derive[T any](sources func() []Source, compute func() T) *Derived[T] {
	return &Derived[T]{sources: sources, compute: compute}
}

// refresh returns the channels that close when the value is next out of date.
func (d *Derived[T]) refresh() []<-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.changes == nil || slices.ContainsFunc(d.changes, isClosed) {
		d.changes = d.watchSources()
		d.value.Set(d.compute())
	}
	return d.changes
}

// watchSources lists the sources until the list holds still, as it may depend on one of them.
func (d *Derived[T]) watchSources() []<-chan struct{} {
	for {
		sources := d.sources()
		changes := make([]<-chan struct{}, len(sources))
		for i, source := range sources {
			changes[i] = source.Changed()
		}
		if slices.Equal(sources, d.sources()) {
			return changes
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Run follows the sources until ctx ends.
func (d *Derived[T]) Run(ctx context.Context) {
	for ctx.Err() == nil {
		cases := []reflect.SelectCase{receive(ctx.Done())}
		for _, changed := range d.refresh() {
			cases = append(cases, receive(changed))
		}
		reflect.Select(cases)
	}
}

// Get returns the value for the sources as they are now.
func (d *Derived[T]) Get() T {
	d.refresh()
	return d.value.Get()
}

// Next is as for a Value.
func (d *Derived[T]) Next() (T, <-chan struct{}) {
	d.refresh()
	return d.value.Next()
}

// Changed is as for a Value.
func (d *Derived[T]) Changed() <-chan struct{} {
	_, changed := d.Next()
	return changed
}

// Watch is as for a Value.
func (d *Derived[T]) Watch(ctx context.Context) iter.Seq[T] {
	d.refresh()
	return d.value.Watch(ctx)
}
