package persist

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// DamagedError reports a file whose content cannot be used.
type DamagedError struct {
	Path  string
	Cause error
	// MovedTo is where the file was moved, if it was.
	MovedTo string
	// Recovered says that the last good copy took its place.
	Recovered bool
}

func (e *DamagedError) Error() string {
	text := fmt.Sprintf("%s cannot be read: %v", e.Path, e.Cause)
	if e.MovedTo != "" {
		text += "; it is kept as " + filepath.Base(e.MovedTo)
	}
	if e.Recovered {
		text += ", and the last good copy is in use"
	}
	return text
}

func (e *DamagedError) Unwrap() error { return e.Cause }

// IsUnreadable reports whether an error from Table.Load left the content unknown. It is
// false if the backup replaced a damaged file.
func IsUnreadable(err error) bool {
	damaged, ok := errors.AsType[*DamagedError](err)
	return err != nil && (!ok || !damaged.Recovered)
}

func (f File[T]) backup() string { return f.Path + ".bak" }

func stamp() string { return time.Now().Format("20060102-150405.000") }

// load reads the file. If a state file is damaged or missing, load restores its last
// good copy and says so in the error. The caller passes the content that it last saw,
// if any, which is never older than the backup.
func (f File[T]) load(last []byte) (contents[T], error) {
	r, err := f.read(f.Path)
	if f.Edited {
		return r, err
	}
	if damaged, ok := errors.AsType[*DamagedError](err); ok {
		return f.recover(damaged, last)
	}
	switch {
	case err != nil:
	case r.data == nil:
		return f.replaceMissing(last)
	case !bytes.Equal(r.data, last):
		if copied, _ := ReadFile(f.backup(), f.limit()); !bytes.Equal(copied, r.data) {
			_ = WriteFile(f.backup(), r.data) // the next save tries again, and reports a failure
		}
	}
	return r, err
}

// replaceMissing treats a missing state file as empty only if it has no good backup either.
func (f File[T]) replaceMissing(last []byte) (contents[T], error) {
	none := contents[T]{value: f.defaults()}
	if last == nil {
		copied, err := ReadFile(f.backup(), f.limit())
		if errors.Is(err, fs.ErrNotExist) {
			return none, nil
		}
		if err != nil {
			return none, err
		}
		last = copied
	}
	good, err := f.decode(last)
	if err != nil { // the user deleted the file, but the next save would overwrite its backup
		return none, os.Rename(f.backup(), f.Path+".damaged-"+stamp())
	}
	if err := WriteFile(f.Path, good.data); err != nil {
		return none, err
	}
	return good, &DamagedError{Path: f.Path, Cause: errors.New("it is missing"), Recovered: true}
}

func (f File[T]) recover(damaged *DamagedError, last []byte) (contents[T], error) {
	if last == nil {
		last, _ = ReadFile(f.backup(), f.limit())
	}
	good, err := f.decode(last)
	if err != nil {
		return contents[T]{value: f.defaults()}, damaged
	}
	// The damaged file is replaced last, so that a crash on the way finds it again.
	aside := f.Path + ".damaged-" + stamp()
	bad, err := ReadFile(f.Path, f.limit())
	if err == nil {
		err = WriteFile(aside, bad)
	}
	if err == nil {
		err = WriteFile(f.Path, good.data)
	}
	if err != nil {
		_ = os.Remove(aside) // or each try would leave another
		return contents[T]{value: f.defaults()}, errors.Join(damaged, err)
	}
	damaged.MovedTo, damaged.Recovered = aside, true
	return good, damaged
}

// writeWithBackup makes room for the copy first, so that on a full disk neither changes.
func (f File[T]) writeWithBackup(data []byte) error {
	next := f.backup() + ".new"
	if err := WriteFile(next, data); err != nil {
		return err
	}
	defer os.Remove(next)
	if err := WriteFile(f.Path, data); err != nil {
		return err
	}
	_ = os.Rename(next, f.backup()) // the change is saved, and the next start brings the copy up to date
	return nil
}
