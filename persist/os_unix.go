//go:build unix

package persist

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// shortTempDir ignores TMPDIR, which differs between logins and may be long.
func shortTempDir() string { return "/tmp" }

func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Geteuid() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s must be a folder of yours with mode 700; remove it, or set PERCH_HOME", dir)
	}
	return nil
}

func writeAtomically(path string, data []byte) error {
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// retryWhileBusy tries once: here an open file is in nobody's way.
func retryWhileBusy(try func() error) error { return try() }

// LockFolder waits for a lock on dir itself, which leaves nothing for git to see.
func LockFolder(ctx context.Context, dir string) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}
