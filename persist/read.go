package persist

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// TooLargeError reports input that is over its limit.
type TooLargeError struct {
	Name  string
	Limit int
}

func (e *TooLargeError) Error() string {
	size := fmt.Sprintf("%d bytes", e.Limit)
	switch {
	case e.Limit%(1<<20) == 0:
		size = fmt.Sprintf("%d MB", e.Limit>>20)
	case e.Limit%(1<<10) == 0:
		size = fmt.Sprintf("%d kB", e.Limit>>10)
	}
	return fmt.Sprintf("%s is over the limit of %s", e.Name, size)
}

// ReadAll reads r to its end, or fails as soon as it has given more than limit bytes. The name is for the error.
func ReadAll(r io.Reader, name string, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, &TooLargeError{Name: name, Limit: limit}
	}
	return data, nil
}

// ReadFile reads an ordinary file of at most limit bytes.
func ReadFile(path string, limit int) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, &TooLargeError{Name: path, Limit: limit}
	}
	return ReadAll(f, path, limit)
}

// Open opens an ordinary file for reading. It refuses a pipe or a device, which could keep its reader waiting.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // merely opening a device can have effects
		return nil, notOrdinary(path, info)
	}
	var f *os.File
	err := retryWhileBusy(func() (err error) {
		f, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && !info.Mode().IsRegular() {
		f.Close()
		return nil, notOrdinary(path, info)
	}
	return f, nil
}

// Remove is os.Remove, which on Windows waits a moment for a file that another process has open.
func Remove(path string) error { return retryWhileBusy(func() error { return os.Remove(path) }) }

func notOrdinary(path string, info fs.FileInfo) error {
	if info.IsDir() {
		return fmt.Errorf("%s is a directory, not a file", path)
	}
	return fmt.Errorf("%s is not an ordinary file", path)
}
