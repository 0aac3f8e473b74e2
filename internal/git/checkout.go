// Package git tells how a checkout stands, by running the user's git.
//
// It only ever reads: it takes no lock, so it cannot make the user's or an agent's
// git fail, and it runs no program that a repository's configuration names.
package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Checkout is a working tree.
type Checkout struct {
	Root string
	// gitDir holds its HEAD and index.
	gitDir string
}

// find returns the checkout that holds dir. It runs no program, so a folder outside
// any repository never sets off the offer to install git that macOS makes.
func find(dir string) (Checkout, bool) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return Checkout{}, false
	}
	for {
		if gitDir, ok := gitDirOf(dir); ok {
			return Checkout{Root: dir, gitDir: gitDir}, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Checkout{}, false
		}
		dir = parent
	}
}

// gitDirOf follows the file that stands for .git in a linked worktree or a submodule.
func gitDirOf(root string) (string, bool) {
	const maxPointer = 8 << 10
	dotGit := filepath.Join(root, ".git")
	if _, err := os.Lstat(filepath.Join(dotGit, "HEAD")); err == nil {
		return dotGit, true
	}
	target, ok := strings.CutPrefix(string(readSmall(dotGit, maxPointer)), "gitdir: ")
	if target = strings.TrimRight(target, "\r\n"); !filepath.IsAbs(target) {
		target = filepath.Join(root, target)
	}
	return filepath.Clean(target), ok
}

// readSmall returns nothing for a link, a pipe or a file over the limit.
func readSmall(path string, limit int64) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	content, _ := os.ReadFile(path) // it may have just gone
	return content
}
