package persist

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
	"golang.org/x/sys/windows"
)

// busyWait is how long another process, often a virus scanner or an indexer, may keep a file from us.
const busyWait = 2 * time.Second

// shortTempDir ignores TEMP, which differs between shells and may be long.
func shortTempDir() string {
	local, err := windows.KnownFolderPath(windows.FOLDERID_LocalAppData, 0)
	if err != nil {
		return os.TempDir()
	}
	return filepath.Join(local, "Temp")
}

// checkPrivate relies on the access list that folders inherit from the user's profile.
func checkPrivate(dir string) error {
	_, err := os.Stat(dir)
	return err
}

// writeAtomically is atomic.WriteFile with a retry, as Windows cannot replace a file while anyone has it open.
func writeAtomically(path string, data []byte) error {
	next, err := os.CreateTemp(filepath.Split(path))
	if err != nil {
		return err
	}
	_, err = next.Write(data)
	err = errors.Join(err, next.Sync(), next.Close())
	if err == nil {
		err = retryWhileBusy(func() error { return atomic.ReplaceFile(next.Name(), path) }) // which is write-through
	}
	if err != nil {
		_ = os.Remove(next.Name())
	}
	return err
}

// retryWhileBusy takes a denial for a busy file too: that is the error for one being replaced or deleted.
func retryWhileBusy(try func() error) error {
	deadline := time.Now().Add(busyWait)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := try()
		busy := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
		if !busy || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// LockFolder waits for a lock on dir. Windows cannot lock a folder, so the lock is an unshared file
// in it, which the system deletes at the unlock or when the process ends.
func LockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	path := filepath.Join(dir, ".lock")
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	var file windows.Handle
	create := func() (err error) {
		file, err = windows.CreateFile(name, windows.GENERIC_READ|windows.DELETE, 0, nil, windows.OPEN_ALWAYS,
			windows.FILE_ATTRIBUTE_HIDDEN|windows.FILE_FLAG_DELETE_ON_CLOSE|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
		return err
	}
	for ctx.Err() == nil {
		switch err := retryWhileBusy(create); {
		case err == nil:
			return func() { _ = windows.CloseHandle(file) }, nil
		case !errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			return nil, &fs.PathError{Op: "create", Path: path, Err: err}
		}
	}
	return nil, ctx.Err()
}
