// Package persist keeps Perch's files: where they are, who may open them, and how they are replaced.
//
// A File is private, versioned and replaced atomically, with a copy of its last good
// content beside it. A damaged one is set aside, never overwritten, and one from a newer
// Perch is never rewritten.
package persist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// ErrNewer marks a file that a later version of Perch wrote.
var ErrNewer = errors.New("written by a newer Perch")

// File is a JSON object on disk. It is not safe for concurrent use.
type File[T any] struct {
	Path    string
	Version int
	// Default, if set, gives the values of fields that the file leaves out.
	Default func() T
	// Check, if set, rejects content that parses but makes no sense.
	Check func(T) error
}

// DamagedError reports a file whose content cannot be used.
type DamagedError struct {
	Path  string
	Cause error
	// Aside is where the file was moved, if it was.
	Aside string
	// Recovered says that the last good copy took its place.
	Recovered bool
}

func (e *DamagedError) Error() string {
	text := fmt.Sprintf("%s cannot be read: %v", e.Path, e.Cause)
	if e.Aside != "" {
		text += "; it is kept as " + filepath.Base(e.Aside)
	}
	if e.Recovered {
		text += ", and the last good copy is in use"
	}
	return text
}

func (e *DamagedError) Unwrap() error { return e.Cause }

func (f File[T]) backup() string { return f.Path + ".bak" }

// Read returns the content, or the default for a missing file. It changes nothing on disk.
func (f File[T]) Read() (T, error) {
	value, _, err := f.read(f.Path)
	return value, err
}

// Load is Read that also sets a damaged file aside and falls back on the last good
// copy. The value is always usable; the error is for the user to hear.
func (f File[T]) Load() (T, error) {
	value, data, err := f.read(f.Path)
	damaged, ok := errors.AsType[*DamagedError](err)
	if !ok {
		if copied, _ := os.ReadFile(f.backup()); data != nil && !bytes.Equal(copied, data) { // it was edited by hand
			_ = WriteFile(f.backup(), data) // the next save tries again, and reports a failure
		}
		return value, err
	}
	// The damaged file is replaced last, so that a crash on the way finds it again.
	value, good, _ := f.read(f.backup())
	aside := f.Path + ".damaged-" + time.Now().Format("20060102-150405.000")
	bad, err := os.ReadFile(f.Path)
	if err == nil {
		err = WriteFile(aside, bad)
	}
	if err == nil && good != nil {
		err = WriteFile(f.Path, good)
	} else if err == nil {
		err = os.Remove(f.Path)
	}
	if err != nil {
		return value, errors.Join(damaged, err)
	}
	damaged.Aside, damaged.Recovered = aside, good != nil
	return value, damaged
}

// Save replaces the content. If it fails, the file has the old content or the new, whole.
func (f File[T]) Save(value T) error {
	_, before, err := f.read(f.Path)
	if err != nil {
		return err
	}
	data, err := f.encode(value)
	if err != nil || bytes.Equal(data, before) {
		return err
	}
	if err := WriteFile(f.Path, data); err != nil {
		return err
	}
	return WriteFile(f.backup(), data)
}

func (f File[T]) blank() (value T) {
	if f.Default != nil {
		return f.Default()
	}
	return value
}

// read returns the value, and the bytes it came from if they are good.
func (f File[T]) read(path string) (T, []byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.blank(), nil, nil
	}
	if err != nil {
		return f.blank(), nil, err
	}
	value, err := f.decode(data)
	switch {
	case errors.Is(err, ErrNewer):
		return f.blank(), nil, fmt.Errorf("%s was %w", path, err)
	case err != nil:
		return f.blank(), nil, &DamagedError{Path: path, Cause: err}
	}
	return value, data, nil
}

func (f File[T]) decode(data []byte) (T, error) {
	value := f.blank()
	data, err := Text(data)
	if err != nil {
		return value, err
	}
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return value, withLine(data, err)
	}
	if header.Version > f.Version {
		return value, ErrNewer
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, withLine(data, err)
	}
	if f.Check != nil {
		return value, f.Check(value)
	}
	return value, nil
}

func withLine(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return fmt.Errorf("line %d: %s cannot be a %s", line(e.Offset), e.Field, e.Value)
	}
	return err
}

func (f File[T]) encode(value T) ([]byte, error) {
	body, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,%s\n", f.Version, body[1:]), nil
}

// WriteFile replaces path with data, all or nothing, and on disk when it returns.
// A new file is for the user alone, and one that was there keeps its permissions.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // settings often live in a dotfiles repository
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return syncDir(filepath.Dir(path))
}
