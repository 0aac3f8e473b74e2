package persist

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"perch/internal/base/latest"
)

// retryAfter is the delay before a failed read or save is tried again.
const retryAfter = time.Second

// Table is a state File that is edited in memory and saved afterwards. It suits
// records of events, which happen whether or not they can be saved. It is safe for
// concurrent use, and only Load, Flush and Save touch the disk.
type Table[T any] struct {
	File File[T]
	// Merge combines the file with the rows that were added while it could not be read. It
	// may modify saved, but not edited, and must not call the table.
	Merge func(saved, edited T) T

	current      latest.Value[T]
	err, warning latest.Value[error]
	known        atomic.Bool

	editing sync.Mutex // makes Edit one step, and guards edits
	edits   int

	saving  sync.Mutex // guards the fields below
	last    []byte     // what the file held when it was last read or written
	flushed int        // how many edits that includes
}

// Path is where the file is.
func (t *Table[T]) Path() string { return t.File.Path }

// Current is the content, which must not be modified.
func (t *Table[T]) Current() latest.Reader[T] { return &t.current }

// Loaded reports whether the file has been read. Until then, Current has only the rows of this run.
func (t *Table[T]) Loaded() bool { return t.known.Load() }

// Err is why the file could not be read or saved at the last try, or nil.
func (t *Table[T]) Err() latest.Reader[error] { return &t.err }

// Warning says that the file was damaged, and that its copy took its place.
func (t *Table[T]) Warning() latest.Reader[error] { return &t.warning }

// Load reads the file at the start. The table works whatever the error, which is the
// error or else the Warning.
func (t *Table[T]) Load() error {
	if err := t.Flush(); err != nil {
		return err
	}
	return t.warning.Get()
}

// Edit replaces the content with the result of change, which must not modify its argument.
func (t *Table[T]) Edit(change func(T) T) {
	t.editing.Lock()
	defer t.editing.Unlock()
	before := t.current.Get()
	if after := change(before); !reflect.DeepEqual(after, before) {
		t.edits++
		t.current.Set(after)
	}
}

// Flush returns nil once the file has been read and every edit so far is on disk.
func (t *Table[T]) Flush() error {
	t.saving.Lock()
	defer t.saving.Unlock()
	err := t.flush()
	setError(&t.err, err)
	return err
}

// Reread is Flush, so that a Table can be Watched. It reads a file only until it is known.
func (t *Table[T]) Reread() error { return t.Flush() }

func (t *Table[T]) flush() error {
	if _, edits := t.snapshot(); t.Loaded() && edits == t.flushed {
		return nil
	}
	before, err := t.File.load(t.last)
	if IsUnreadable(err) {
		return err
	}
	if err != nil {
		t.warning.Set(err)
	}
	t.last = before.data
	if !t.Loaded() {
		t.merge(before.value)
	}
	value, edits := t.snapshot()
	if edits == t.flushed {
		return nil
	}
	after, err := t.File.replace(before.data, value)
	if err == nil {
		t.last, t.flushed = after.data, edits
	}
	return err
}

func (t *Table[T]) merge(saved T) {
	t.editing.Lock()
	defer t.editing.Unlock()
	if t.edits > 0 {
		saved = t.Merge(saved, t.current.Get())
	}
	t.current.Set(saved)
	t.known.Store(true)
}

func (t *Table[T]) snapshot() (value T, edits int) {
	t.editing.Lock()
	defer t.editing.Unlock()
	return t.current.Get(), t.edits
}

// Save flushes shortly after each edit, retries while that fails, and reports each
// result. It returns when ctx ends, after a last try.
func (t *Table[T]) Save(ctx context.Context, pause time.Duration, saved func(error)) {
	for first := true; ; first = false {
		ending := ctx.Err() != nil
		_, changed := t.current.Next()
		err := t.Flush()
		if err != nil || !first { // Load's warning stays until the next result
			saved(err)
		}
		if ending {
			return
		}
		var retry <-chan time.Time
		if err != nil {
			retry = time.After(retryAfter)
		}
		select {
		case <-retry:
		case <-ctx.Done():
		case <-changed:
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
	}
}
