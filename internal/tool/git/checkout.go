// Package git reads a checkout's status, adds and removes worktrees, and commits, merges and pushes, by running the user's git.
//
// Reading takes no lock, so it cannot make the user's or an agent's git fail, and runs
// no program that a repository's configuration names. The rest are things
// that the user asked for, and run hooks and filters as the user's own command would.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"perch/persist"
)

const maxPointer = 8 << 10

// Checkout is a working tree.
type Checkout struct {
	Root string
	// gitDir holds its HEAD and index.
	gitDir string
}

// Find returns the checkout that holds dir. It runs no program, so a folder outside
// any repository never sets off the offer to install git that macOS makes.
func Find(dir string) (Checkout, bool) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Checkout{}, false
	}
	return enclosing(dir)
}

func enclosing(dir string) (Checkout, bool) {
	for filepath.IsAbs(dir) {
		if gitDir, ok := gitDirOf(dir); ok {
			return Checkout{Root: dir, gitDir: gitDir}, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			break
		}
		dir = parent
	}
	return Checkout{}, false
}

// Repository returns the folder that all worktrees of c's repository share.
func (c Checkout) Repository() string {
	common, _ := pointer(c.gitDir, "commondir", "")
	return persist.Resolve(common)
}

// Main returns the checkout that c is a linked worktree of, where the folders alone tell, or else c.
// They do not when the repository is bare, a submodule's, or kept apart from its checkout.
func (c Checkout) Main() Checkout {
	common := c.Repository()
	if gitDir, ok := gitDirOf(filepath.Dir(common)); ok && gitDir == common && common != c.gitDir {
		return Checkout{Root: filepath.Dir(common), gitDir: common}
	}
	return c
}

// Locate returns the checkout that holds path, and path's place in it. The path need not exist.
func Locate(path string) (c Checkout, relative string, ok bool) {
	path = persist.Resolve(path)
	c, ok = enclosing(path)
	relative, _ = filepath.Rel(c.Root, path) // it is below the root
	return c, relative, ok
}

// gitDirOf follows the file that stands for .git in a linked worktree or a submodule.
func gitDirOf(root string) (string, bool) {
	dotGit := filepath.Join(root, ".git")
	if _, err := os.Lstat(filepath.Join(dotGit, "HEAD")); err == nil {
		return dotGit, true
	}
	return pointer(root, ".git", "gitdir: ")
}

// pointer returns the path that a file in dir gives after prefix, or else dir.
func pointer(dir, file, prefix string) (string, bool) {
	target, ok := strings.CutPrefix(string(readSmall(filepath.Join(dir, file), maxPointer)), prefix)
	target = strings.TrimRight(target, "\r\n")
	if !ok || target == "" {
		return dir, false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return filepath.Clean(target), true
}

// readSmall returns nothing for a link, a pipe or a file over the limit.
func readSmall(path string, limit int64) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	content, _ := os.ReadFile(path) // it may have just gone
	return content
}
