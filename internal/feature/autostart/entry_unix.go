//go:build unix

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"perch/persist"
)

// file returns where the entry goes, and what it says.
func (e Entry) file() (path, content string, err error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", e.name()+".plist"), e.launchAgent(), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", e.name()+".desktop"), e.desktopEntry(), err
}

// Enabled reports whether the system has the entry.
func (e Entry) Enabled() bool {
	path, _, err := e.file()
	if err != nil {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && !switchedOff(string(content))
}

// switchedOff reports whether a desktop's settings have disabled a desktop entry, which they do in place.
func switchedOff(entry string) bool {
	lines := strings.Fields(entry)
	return slices.Contains(lines, "Hidden=true") || slices.Contains(lines, "X-GNOME-Autostart-enabled=false")
}

func (e Entry) add() error {
	path, content, err := e.file()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return persist.WriteFile(path, []byte(content))
}

func (e Entry) remove() error {
	path, _, err := e.file()
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
