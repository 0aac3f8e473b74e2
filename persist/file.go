// Package persist keeps Perch's files: where they are, who may open them, and how they are replaced.
//
// A File is private, versioned and replaced atomically. One that could not be read is never
// written. State that Perch writes has a copy beside it, which takes the place of a damaged
// file. A file that people edit is never rolled back, and only the values that change are rewritten.
package persist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// The most that a File may hold.
const (
	MaxStateBytes  = 64 << 20
	MaxEditedBytes = 8 << 20
)

// ErrNewer marks a file that a later version of Perch wrote.
var ErrNewer = errors.New("written by a newer Perch")

// File is a JSON object on disk. It is written only through a Store or a Table.
type File[T any] struct {
	Path    string
	Version int
	// VersionOf, if set, gives the lowest version that reads some content rightly. The file
	// is written with that, so that an older Perch can open it for as long as possible.
	VersionOf func(T) int
	// Edited says that people edit the file. It may then have comments, trailing commas and unknown keys, which are kept.
	Edited bool
	// Default, if set, gives the values of fields that the file leaves out.
	Default func() T
	// Check, if set, rejects content that parses but makes no sense. See At.
	Check func(T) error
	// OnUnknownKey, if set, notes in the content that an edited file has an unknown key, or rejects the file for it.
	OnUnknownKey func(*T, UnknownKey) error
	// Write, if set, replaces an edited file in place of WriteFile.
	Write func(path string, data []byte) error
}

// contents is what a file held.
type contents[T any] struct {
	value   T
	data    []byte // nil if there is no file
	unknown []UnknownKey
}

// Read returns the content, or the default for a missing file. It changes nothing on disk.
func (f File[T]) Read() (T, error) {
	r, err := f.read(f.Path)
	return r.value, err
}

// ReadWithUnknownKeys reads the file as Read does, and returns its unknown keys.
func (f File[T]) ReadWithUnknownKeys() ([]UnknownKey, error) {
	r, err := f.read(f.Path)
	return r.unknown, err
}

func (f File[T]) defaults() (value T) {
	if f.Default != nil {
		return f.Default()
	}
	return value
}

func (f File[T]) limit() int {
	if f.Edited {
		return MaxEditedBytes
	}
	return MaxStateBytes
}

func (f File[T]) read(path string) (contents[T], error) {
	none := contents[T]{value: f.defaults()}
	data, err := ReadFile(path, f.limit())
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil { // perhaps to a disk that is not mounted yet
			return none, fmt.Errorf("%s is a link to %s, which is missing", path, target)
		}
		return none, nil
	}
	if err != nil {
		return none, err
	}
	r, err := f.decode(data)
	switch {
	case errors.Is(err, ErrNewer):
		return none, fmt.Errorf("%s was %w", path, err)
	case err != nil:
		return none, &DamagedError{Path: path, Cause: err}
	}
	return r, nil
}

func (f File[T]) decode(data []byte) (contents[T], error) {
	r := contents[T]{value: f.defaults(), data: data}
	text, err := Text(data)
	if err != nil {
		return r, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return r, errors.New("it is empty")
	}
	if f.Edited {
		err = f.decodeEdited(text, &r)
		return r, err
	}
	if err := f.checkHeader(text); err != nil {
		return r, err
	}
	if err := json.Unmarshal(text, &r.value); err != nil {
		return r, withLine(text, err)
	}
	return r, f.check(r.value)
}

func (f File[T]) checkHeader(text []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return errors.New("line 1: it does not begin with {")
	}
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return withLine(text, err)
	}
	if header.Version > f.Version {
		return ErrNewer
	}
	return nil
}

func (f File[T]) check(value T) error {
	if f.Check == nil {
		return nil
	}
	return f.Check(value)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func withLine(text []byte, err error) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", lineAt(text, int(e.Offset)), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return fmt.Errorf("line %d: %s cannot be a %s", lineAt(text, int(e.Offset)), e.Field, e.Value)
	}
	return err
}

func (f File[T]) encode(value T) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(!f.Edited)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	version := f.Version
	if f.VersionOf != nil {
		version = f.VersionOf(value)
	}
	if body.String() == "{}\n" {
		return fmt.Appendf(nil, "{\n  \"version\": %d\n}\n", version), nil
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,%s", version, body.Bytes()[1:]), nil
}

// replace writes value over the file that held before, and returns what it holds now.
// It writes nothing that could not be read again.
func (f File[T]) replace(before []byte, value T) (contents[T], error) {
	data, err := f.encode(value)
	if err != nil {
		return contents[T]{}, err
	}
	if err := f.check(value); err != nil {
		return contents[T]{}, err
	}
	after := contents[T]{value: value, data: data}
	if f.Edited && before != nil {
		after, err = f.patch(before, value)
		if err != nil {
			return after, fmt.Errorf("save %s: %w", f.Path, err)
		}
	}
	switch {
	case bytes.Equal(after.data, before):
		return after, nil
	case len(after.data) > f.limit():
		return after, &TooLargeError{Name: "the new content of " + f.Path, Limit: f.limit()}
	case !f.Edited:
		return after, f.writeWithBackup(after.data)
	case f.Write != nil:
		return after, f.Write(f.Path, after.data)
	}
	return after, WriteFile(f.Path, after.data)
}

// WriteFile replaces path with data, all or nothing, and on disk when it returns.
// A new file is for the user alone, and one that was there keeps its permissions.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // settings often live in a dotfiles repository
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a link may lead to a device
		return notOrdinary(path, info)
	}
	if err := writeAtomically(path, data); err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}
