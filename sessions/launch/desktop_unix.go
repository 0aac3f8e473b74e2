//go:build unix

package launch

import (
	"path/filepath"
	"slices"
	"strings"
)

// Desktop returns e as a desktop launcher would have it, with nothing of the project that a shell
// was in. Its PATH has the system's folders, and after them those where Perch's programs were found.
func (e Env) Desktop() Env {
	path := append(slices.DeleteFunc(e.Path(), func(dir string) bool { return !ofSystem(dir) }), "/usr/bin", "/bin")
	wanted := []string{"perch"}
	for _, p := range programs {
		wanted = append(wanted, p.Name, e.Get(p.Override))
	}
	for _, program := range append(wanted, e.Get("PERCH_GH"), e.Get("PERCH_BROWSER")) {
		if found, err := e.Find(program, ""); err == nil && !strings.Contains(program, "/") {
			path = append(path, filepath.Dir(found))
		}
	}
	return e.desktopVariables().With("PATH=" + joinPath(path))
}

// ofSystem reports whether a folder of programs is the system's or its package manager's.
func ofSystem(dir string) bool {
	prefixes := []string{"/", "/usr", "/usr/local", "/opt/homebrew", "/opt/local", "/snap", "/run/wrappers", "/run/current-system/sw"}
	dir = filepath.Clean(dir)
	return slices.Contains(prefixes, filepath.Dir(dir)) && slices.Contains([]string{"bin", "sbin", "games"}, filepath.Base(dir))
}
