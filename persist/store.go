package persist

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"perch/internal/base/latest"
)

// Store keeps a File as the source of truth: each change starts from the file, and is
// published only once it is saved. It is safe for concurrent use.
type Store[T any] struct {
	File File[T]
	// Publish, if set, is given each new content, in order. It must not call Reread or Change.
	Publish func(T)

	current      latest.Value[T]
	err, warning latest.Value[error]
	known        atomic.Bool

	changing  sync.Mutex // keeps changes in order, and guards the fields below; readers never take it
	last      []byte     // what the file held when it was last read or written
	published bool       // whether that was published
}

// Path is where the file is.
func (s *Store[T]) Path() string { return s.File.Path }

// Current is the content as it was last read or saved, which must not be modified.
func (s *Store[T]) Current() latest.Reader[T] { return &s.current }

// Loaded reports whether the file could be read at the last try. If not, Current may be old or empty.
func (s *Store[T]) Loaded() bool { return s.known.Load() }

// Err is why the file could not be read at the last try, or nil.
func (s *Store[T]) Err() latest.Reader[error] { return &s.err }

// Warning reports unknown keys, or that the backup replaced the file. The file is usable either way.
func (s *Store[T]) Warning() latest.Reader[error] { return &s.warning }

// Reread loads the file. Call it at the start, and whenever the file may have changed.
// It returns the error.
func (s *Store[T]) Reread() error {
	s.changing.Lock()
	defer s.changing.Unlock()
	_, err := s.load()
	return err
}

// Change reads the file, passes a private copy of its content to edit, and saves the
// result. If the file cannot be read, edit is not called. After any error, nothing has
// changed.
func (s *Store[T]) Change(edit func(*T) error) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	before, err := s.load()
	if err != nil {
		return err
	}
	value := s.File.defaults()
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
		s.accept(after)
	}
	return err
}

func (s *Store[T]) load() (contents[T], error) {
	r, err := s.File.load(s.last)
	if IsUnreadable(err) {
		s.published = false // its owner may have published a substitute meanwhile
		s.known.Store(false)
		setError(&s.err, err)
		return r, err
	}
	if err != nil {
		s.warning.Set(err)
	}
	s.accept(r)
	s.known.Store(true)
	setError(&s.err, nil)
	return r, nil
}

func (s *Store[T]) accept(r contents[T]) {
	if s.published && bytes.Equal(r.data, s.last) {
		return
	}
	s.last, s.published = r.data, true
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

// setError wakes readers only if the error has changed.
func setError(v *latest.Value[error], err error) {
	if fmt.Sprint(v.Get()) != fmt.Sprint(err) {
		v.Set(err)
	}
}
