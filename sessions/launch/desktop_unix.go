//go:build unix

package launch

import (
	"path/filepath"
	"slices"
)

// Desktop returns e as a desktop launcher would have it, with nothing of the project that a shell
// was in. Its PATH has the system's folders, and after them those where Perch's programs were found.
func (e Env) Desktop() Env {
	path := append(slices.DeleteFunc(e.Path(), func(dir string) bool { return !ofSystem(dir) }), "/usr/bin", "/bin")
	return e.desktopVariables().With("PATH=" + joinPath(append(path, e.programFolders()...)))
}

// ofSystem reports whether a folder of programs is the system's or its package manager's.
func ofSystem(dir string) bool {
	prefixes := []string{"/", "/usr", "/usr/local", "/opt/homebrew", "/opt/local", "/snap", "/run/wrappers", "/run/current-system/sw"}
	dir = filepath.Clean(dir)
	return slices.Contains(prefixes, filepath.Dir(dir)) && slices.Contains([]string{"bin", "sbin", "games"}, filepath.Base(dir))
}
