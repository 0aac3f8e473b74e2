package demo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"perch/internal/base/confine"
	"perch/internal/base/environ"
	"perch/internal/feature/settings"
	"perch/persist"
	"perch/sessions/pty"
)

const (
	scratchPrefix = "perch-demo-"
	grace         = 5 * time.Second
)

// scratch is the folder that holds all of a demo, and is its HOME.
type scratch string

func (s scratch) path(names ...string) string {
	return filepath.Join(append([]string{string(s)}, names...)...)
}

func (s scratch) home() persist.Home { return persist.HomeAt(s.path(".perch")) }

func (s scratch) program(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return s.path(".bin", name)
}

// environment keeps of the user's only what puts windows on their desktop.
func (s scratch) environment(git string) []string {
	var env []string
	for name := range strings.FieldsSeq(`DISPLAY WAYLAND_DISPLAY XAUTHORITY XMODIFIERS DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR
		XDG_SESSION_TYPE XDG_CURRENT_DESKTOP LANG TZ FYNE_THEME FYNE_SCALE SystemRoot`) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	if home, err := os.UserHomeDir(); err == nil && environ.Get(env, "XAUTHORITY") == "" {
		env = environ.With(env, "XAUTHORITY="+filepath.Join(home, ".Xauthority")) // where X11 would have looked
	}
	path := s.path(".bin") // with nothing on it that opens files or links
	if runtime.GOOS == "windows" {
		path = filepath.Dir(git) // which does not run from elsewhere
	}
	for _, name := range []string{confine.Variable, "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TMP"} {
		env = append(env, name+"="+string(s))
	}
	return append(env, "PATH="+path, "SHELL="+s.path(".bin", "shell"), "PERCH_HOME="+s.home().State,
		"PERCH_CLAUDE="+s.program(roleClaude), "PERCH_GH="+s.program(roleGH), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file")
}

// install adds the programs and settings, and returns the environment of the demo's processes.
func (s scratch) install() (env []string, git string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	git, err = exec.LookPath("git")
	if err != nil {
		return nil, "", fmt.Errorf("the demo needs git: %w", err)
	}
	link := os.Symlink
	if runtime.GOOS == "windows" { // where symbolic links take a privilege
		link = persist.CopyProgram
	}
	// Perch asks the login shell for its environment. This one reads no profile, the system's included.
	const shell = "#!/bin/sh\nshift $(($# - 1))\neval \"$1\"\n"
	return s.environment(git), git, errors.Join(
		s.home().Make(), os.Mkdir(s.path(".bin"), 0o700), os.WriteFile(s.path(".bin", "shell"), []byte(shell), 0o700),
		link(git, s.program("git")), link(self, s.program(roleApp)), link(self, s.program(roleClaude)), link(self, s.program(roleGH)),
		settings.NewStore(s.home()).Update(func(s *settings.Settings) {
			s.Hotkey, s.CardHotkey, s.CheckForUpdates = "", "", false // a real Perch may hold the keys
		}),
	)
}

// remove ends the demo's other processes, and deletes its files.
func (s scratch) remove() error {
	if !strings.HasPrefix(filepath.Base(string(s)), scratchPrefix) {
		return fmt.Errorf("%s is not a demo's folder", s)
	}
	pty.EndMarked(confine.Variable+"="+string(s), grace)
	return errors.Join(os.RemoveAll(s.home().Run), os.RemoveAll(string(s)))
}
