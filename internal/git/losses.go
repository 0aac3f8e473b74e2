package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Losses is what exists only in one worktree. The names are as git has them: pass them through plain to show them.
type Losses struct {
	// Uncommitted are files that are changed, staged or new.
	Uncommitted []string `json:"uncommitted"`
	// Unpushed are commits, as hash and subject, that no remote and no other branch has.
	Unpushed []string `json:"unpushed"`
	// Ignored are files and whole folders, the latter ending in a slash.
	Ignored []string `json:"ignored"`
	// Submodules are checked out, and may hold work of their own.
	Submodules []string `json:"submodules"`
	// Digest changes when any of these does. It is empty when there are none.
	Digest string `json:"digest"`
}

// None reports whether removing the worktree loses nothing.
func (l Losses) None() bool { return l.Digest == "" }

// Losses reads what would go with a worktree.
func (p Program) Losses(ctx context.Context, w Worktree) (l Losses, err error) {
	c, ok := w.Checkout()
	if !ok {
		return l, errors.New("git no longer knows the worktree")
	}
	if l.Unpushed, err = p.unpushed(ctx, w); err != nil {
		return l, err
	}
	if _, err := os.Lstat(c.Root); !errors.Is(err, fs.ErrNotExist) {
		if err := p.readFiles(ctx, c, &l); err != nil {
			return l, err
		}
	}
	l.Digest = l.digest(c.Root)
	return l, nil
}

func (p Program) unpushed(ctx context.Context, w Worktree) ([]string, error) {
	args := []string{"rev-list", "--oneline", "HEAD", "--not", "--remotes"}
	if branch := p.Branch(ctx, w); branch != "" {
		args = append(args, "--exclude="+branch)
	}
	out, err := p.within(w.GitDir).run(ctx, append(args, "--branches", "--")...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

func (p Program) readFiles(ctx context.Context, c Checkout, l *Losses) error {
	// Git would otherwise answer for whichever repository is around the folder.
	if found, _ := Find(c.Root); found.gitDir != c.gitDir {
		return fmt.Errorf("%s is no longer this worktree; git worktree repair may mend it", c.Root)
	}
	r, err := p.in(ctx, c)
	if err != nil {
		return err
	}
	changes, err := r.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", skipSubmodules)
	if err != nil {
		return err
	}
	for record := range records(changes) {
		if name, ignored := strings.CutPrefix(record, "!! "); ignored {
			l.Ignored = append(l.Ignored, name)
		} else {
			l.Uncommitted = append(l.Uncommitted, record[len("XY "):])
		}
	}
	index, err := r.run(ctx, "ls-files", "-z", "-v", "--stage")
	for record := range records(index) {
		about, name, _ := strings.Cut(record, "\t")
		switch tag := about[0]; {
		case strings.HasPrefix(about[1:], " 160000 "):
			if exists(filepath.Join(c.Root, name, ".git")) {
				l.Submodules = append(l.Submodules, name)
			}
		case tag == 'S' || tag >= 'a': // git was told not to look at it, so status cannot vouch for it
			if exists(filepath.Join(c.Root, name)) {
				l.Uncommitted = append(l.Uncommitted, name)
			}
		}
	}
	slices.Sort(l.Uncommitted)
	l.Uncommitted = slices.Compact(l.Uncommitted)
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (l Losses) digest(root string) string {
	files := slices.Concat(l.Uncommitted, l.Ignored, l.Submodules)
	if len(files)+len(l.Unpushed) == 0 {
		return ""
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q", l.Unpushed, files)
	for _, name := range files {
		const most = 20_000 // of each folder, so that node_modules does not take seconds
		seen := 0
		_ = filepath.Walk(filepath.Join(root, name), func(_ string, info os.FileInfo, err error) error {
			if seen++; seen > most {
				return filepath.SkipAll
			}
			if err == nil { // what has gone is no loss
				fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}
