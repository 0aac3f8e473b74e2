package app

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"perch/persist"
)

// installLauncher points the home's bin/perch at this binary. Sessions' hooks and PATH
// go through it, so they keep working when the binary is moved, rebuilt or updated.
func installLauncher(home persist.Home) (executable, launcher string, err error) {
	if executable, err = os.Executable(); err == nil {
		executable, err = filepath.EvalSymlinks(executable) // it may have been started through the launcher
	}
	if err != nil {
		return "", "", fmt.Errorf("find the perch binary: %w", err)
	}
	launcher, link := filepath.Join(home.State, "bin", "perch"), os.Symlink
	if runtime.GOOS == "windows" { // where symbolic links take a privilege
		launcher, link = launcher+".exe", copyFile
	}
	if executable == launcher {
		return executable, launcher, nil
	}
	fresh := launcher + ".new"
	_ = os.Remove(fresh) // left by a crash, if anything
	if err = os.MkdirAll(filepath.Dir(launcher), 0o700); err == nil {
		err = link(executable, fresh)
	}
	if err == nil {
		err = os.Rename(fresh, launcher)
	}
	if _, missing := os.Stat(launcher); err != nil && missing != nil { // the one from before will do
		return "", "", fmt.Errorf("install %s: %w", launcher, err)
	}
	return executable, launcher, nil
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}
