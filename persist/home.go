package persist

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// maxRunDir leaves room for a file name within the 104 bytes that a socket's path may have.
const maxRunDir = 80

// Home is the set of folders of one Perch. Two homes are two separate apps.
type Home struct {
	Config string // settings
	State  string // sessions, logs, locks
	Run    string // sockets, and files that live as long as a session
}

// FindHome returns the home that PERCH_HOME names, else the platform's own.
func FindHome() (Home, error) {
	dir := os.Getenv("PERCH_HOME")
	if dir == "" {
		return newHome(filepath.Join(xdg.ConfigHome, "perch"), filepath.Join(xdg.StateHome, "perch")), nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Home{}, fmt.Errorf("PERCH_HOME: %w", err)
	}
	return HomeAt(dir), nil
}

// HomeAt returns the home that keeps everything under dir.
func HomeAt(dir string) Home { return newHome(dir, dir) }

// newHome picks Run from the home's path alone, so that cron, SSH and the desktop agree on it.
func newHome(config, state string) Home {
	run := filepath.Join(Resolve(state), "run")
	if len(run) > maxRunDir {
		sum := sha256.Sum256([]byte(run))
		run = filepath.Join(shortTempDir(), fmt.Sprintf("perch-%x", sum[:8]))
	}
	return Home{Config: config, State: state, Run: run}
}

// Resolve follows the symbolic links in as much of path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// CheckFolder says why path is no folder, if it is not.
func CheckFolder(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %s does not exist", path)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is not a folder", path)
	}
	return err
}

// Make creates the folders that are missing.
func (h Home) Make() error {
	for _, dir := range []string{h.Config, h.State, h.Run} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fmt.Errorf("make Perch's home: %w", err)
		}
	}
	return h.CheckRun()
}

// CheckRun fails unless Run is the user's alone, since its sockets lead to their terminals.
func (h Home) CheckRun() error { return checkPrivate(h.Run) }
