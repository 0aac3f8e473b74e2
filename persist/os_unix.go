//go:build unix

package persist

import (
	"fmt"
	"os"
	"syscall"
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

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}
