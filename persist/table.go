package persist

import (
	"context"
	"reflect"
	"sync"
	"time"

	"perch/internal/latest"
)

// Table is a File that is edited in memory and saved in the background, for what may lose
// its last moment to a crash. It is safe for concurrent use, and only Load and Save touch the disk.
type Table[T any] struct {
	File File[T]

	editing sync.Mutex // makes Edit one step
	current latest.Value[T]
	loaded  <-chan struct{} // closes at the first edit after Load
}

// Load reads the file, before any Edit or Save. The table works whatever the error.
func (t *Table[T]) Load() error {
	value, err := t.File.Load()
	t.current.Set(value)
	_, t.loaded = t.current.Next()
	return err
}

// Current is the content, which must not be modified.
func (t *Table[T]) Current() latest.Reader[T] { return &t.current }

// Edit replaces the content with what change makes of it, without modifying it.
func (t *Table[T]) Edit(change func(T) T) {
	t.editing.Lock()
	defer t.editing.Unlock()
	before := t.current.Get()
	if after := change(before); !reflect.DeepEqual(after, before) {
		t.current.Set(after)
	}
}

// Save writes the content a pause after each edit, and passes on how that went.
// It returns when ctx ends, with the last edit saved.
func (t *Table[T]) Save(ctx context.Context, pause time.Duration, saved func(error)) {
	var err error
	for changed := t.loaded; ; {
		select {
		case <-changed:
		case <-ctx.Done():
			select {
			case <-changed:
			default:
				if err != nil { // one more try
					saved(t.File.Save(t.current.Get()))
				}
				return
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		var value T
		value, changed = t.current.Next()
		err = t.File.Save(value)
		saved(err)
	}
}
