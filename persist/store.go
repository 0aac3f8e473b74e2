package persist

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"perch/internal/base/latest"
)

// Store is a File that is the truth: each change starts from it, and is published only once it is saved.
// It is safe for concurrent use.
type Store[T any] struct {
	File File[T]
	// Publish, if set, is given each new content, in order. It must not call Reread or Change.
	Publish func(T)

	current        latest.Value[T]
	fault, warning latest.Value[error]
	known          atomic.Bool

	changing sync.Mutex // keeps changes in order, and guards the fields below; readers never take it
	last     []byte     // what the file held when it was last read or written
	shown    bool       // whether that was published
}

// Path is where the file is.
func (s *Store[T]) Path() string { return s.File.Path }

// Current is the content as it was last read or saved, which must not be modified.
func (s *Store[T]) Current() latest.Reader[T] { return &s.current }

// Known reports whether the file could be read at the last try. If not, Current may be old or empty.
func (s *Store[T]) Known() bool { return s.known.Load() }

// Fault is why the file could not be read at the last try, or nil.
func (s *Store[T]) Fault() latest.Reader[error] { return &s.fault }

// Warning is what the user should hear of a file that is in use: its unknown keys, or that its copy took its place.
func (s *Store[T]) Warning() latest.Reader[error] { return &s.warning }

// Reread takes in the file, at first and whenever it may have changed. It returns the Fault.
func (s *Store[T]) Reread() error {
	s.changing.Lock()
	defer s.changing.Unlock()
	_, err := s.load()
	return err
}

// Change saves what edit makes of the file's content, which is edit's own to modify. If the file
// cannot be read, edit is not called. After any error, nothing has changed.
func (s *Store[T]) Change(edit func(*T) error) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	before, err := s.load()
	if err != nil {
		return err
	}
	value := s.File.blank()
	if before.data != nil {
		own, err := s.File.decode(before.data) // before.value may have been published
		if err != nil {
			return err
		}
		value = own.value
	}
	if err := edit(&value); err != nil {
		return err
	}
	if before.data == nil && s.File.same(before.value, value) {
		return nil
	}
	after, err := s.File.replace(before.data, value)
	if err == nil {
		s.take(after)
	}
	return err
}

func (s *Store[T]) load() (reading[T], error) {
	r, err := s.File.load(s.last)
	if Unknown(err) {
		s.shown = false // its owner may stand something else in for it meanwhile
		s.known.Store(false)
		setError(&s.fault, err)
		return r, err
	}
	if err != nil {
		s.warning.Set(err)
	}
	s.take(r)
	s.known.Store(true)
	setError(&s.fault, nil)
	return r, nil
}

func (s *Store[T]) take(r reading[T]) {
	if s.shown && bytes.Equal(r.data, s.last) {
		return
	}
	s.last, s.shown = r.data, true
	s.current.Set(r.value)
	if s.Publish != nil {
		s.Publish(r.value)
	}
	if s.File.Edited {
		setError(&s.warning, UnknownKeys(s.File.Path, r.unknown))
	}
}

// same reports whether two values would be saved alike.
func (f File[T]) same(a, b T) bool {
	first, errA := f.encode(a)
	second, errB := f.encode(b)
	return errors.Join(errA, errB) == nil && bytes.Equal(first, second)
}

// setError wakes readers only for news.
func setError(v *latest.Value[error], err error) {
	if fmt.Sprint(v.Get()) != fmt.Sprint(err) {
		v.Set(err)
	}
}
