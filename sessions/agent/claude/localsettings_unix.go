//go:build !windows

package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"perch/persist"
)

// localSettingsRoot returns the main checkout of dir's repository, whose local settings outrank dir's own.
// Like Claude, it passes over the home folder and a checkout that is not the user's.
func localSettingsRoot(dir string) string {
	root := mainCheckout(dir)
	if home, _ := os.UserHomeDir(); root == "" || root == persist.Resolve(home) {
		return ""
	}
	for _, name := range []string{"", ".git", ".claude"} {
		info, err := os.Lstat(filepath.Join(root, name))
		if err != nil {
			return ""
		}
		if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() {
			return ""
		}
	}
	return root
}

// mainCheckout reads git's files, since running git would delay every redraw of the status line.
func mainCheckout(dir string) string {
	for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		marker := filepath.Join(dir, ".git")
		if _, err := os.Lstat(marker); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// A worktree and its entry in the repository name each other. Anything else is a checkout of its own.
		entry := pathIn(marker, "gitdir: ")
		if entry != "" && pathIn(filepath.Join(entry, "gitdir"), "") == persist.Resolve(marker) {
			if common := pathIn(filepath.Join(entry, "commondir"), ""); filepath.Base(common) == ".git" {
				return filepath.Dir(common)
			}
		}
		return dir
	}
	return ""
}

// pathIn returns the path that one of git's files has after a prefix, or nothing.
func pathIn(file, prefix string) string {
	data, err := persist.ReadFile(file, 16<<10)
	path, found := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if err != nil || !found {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return persist.Resolve(path)
}
