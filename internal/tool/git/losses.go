package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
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
	// Unpushed are commits, as hash and subject, that no remote and no other branch has, and that were not squashed or rebased onto the base.
	Unpushed []string `json:"unpushed"`
	// Ignored are files and whole folders, the latter ending in a slash.
	Ignored []string `json:"ignored"`
	// Submodules hold files or commits that exist nowhere else.
	Submodules []string `json:"submodules"`
	// Digest changes when any of these does, and is empty when there are none. It counts what is ignored by name alone,
	// or a worktree in which a server writes its log could never be confirmed.
	Digest string `json:"digest"`
	// FullDigest also changes with what the ignored files hold.
	FullDigest string `json:"-"`
}

// Matches reports whether nothing would be lost, or only what one of the two digests stood for.
func (l Losses) Matches(digest string) bool {
	return l.None() || digest != "" && (digest == l.Digest || digest == l.FullDigest)
}

// Exceeds reports whether l names work that an earlier reading did not. Ignored files do not count, as programs that end write those.
func (l Losses) Exceeds(earlier Losses) bool {
	gained := func(before, now []string) bool {
		return slices.ContainsFunc(now, func(name string) bool { return !slices.Contains(before, name) })
	}
	return gained(earlier.Uncommitted, l.Uncommitted) || gained(earlier.Unpushed, l.Unpushed) || gained(earlier.Submodules, l.Submodules)
}

// None reports whether removing the worktree loses nothing.
func (l Losses) None() bool { return l.Digest == "" }

// Losses reads what would go with a worktree.
func (p Program) Losses(ctx context.Context, w Worktree) (l Losses, err error) {
	c, err := w.Checkout()
	if err != nil {
		return l, err
	}
	r := p.within(w.GitDir).readOnly()
	l.Unpushed, err = r.unpushed(ctx, w)
	if err != nil {
		return l, err
	}
	switch _, err = os.Lstat(c.Root); {
	case errors.Is(err, fs.ErrNotExist):
		err = r.readDeleted(ctx, c, &l)
	case err != nil:
	case !c.intact():
		err = fmt.Errorf("%s is no longer this worktree; git worktree repair may fix it", c.Root)
	default:
		err = p.readFiles(ctx, c, &l)
	}
	if err != nil {
		return l, err
	}
	l.Digest, l.FullDigest = l.digests(c.Root)
	return l, nil
}

func (r runner) unpushed(ctx context.Context, w Worktree) ([]string, error) {
	branch, err := r.branch(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, "rev-list", "--oneline", "HEAD", "--not", "--remotes", "--exclude="+branch, "--branches", "--")
	if out == "" {
		return nil, err
	}
	bases, err := r.baseCommits(ctx, w.GitDir, branch)
	if len(bases) == 0 {
		return lines(out), err
	}
	return r.unmerged(ctx, lines(out), bases), nil
}

// HasOwnCommits reports whether a worktree has commits that its base lacks, pushed or not.
func (p Program) HasOwnCommits(ctx context.Context, w Worktree) (bool, error) {
	r := p.within(w.GitDir).readOnly()
	branch, branchErr := r.branch(ctx)
	bases, basesErr := r.baseCommits(ctx, w.GitDir, branch)
	out, err := r.run(ctx, slices.Concat([]string{"rev-list", "--max-count=1", "HEAD", "--not"}, bases, []string{"--"})...)
	return out != "", cmp.Or(branchErr, basesErr, err)
}

// readDeleted reads what git still holds of a worktree whose folder was deleted: its index, and its submodules' repositories.
func (r runner) readDeleted(ctx context.Context, c Checkout, l *Losses) error {
	if err := checkDeleted(c.Root); err != nil {
		return err
	}
	modules, _ := os.ReadDir(filepath.Join(c.gitDir, "modules")) // most have none
	for _, module := range modules {
		l.Submodules = append(l.Submodules, module.Name())
	}
	out, err := r.run(ctx, "diff-index", "--cached", "--name-only", "-z", "HEAD", "--")
	l.Uncommitted = slices.Collect(records(out))
	return err
}

func (p Program) readFiles(ctx context.Context, c Checkout, l *Losses) error {
	r, err := p.read(ctx, c)
	if err != nil {
		return err
	}
	defer r.close()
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
	index, err := p.at(c.Root).readOnly().run(ctx, "ls-files", "-z", "-v", "--stage") // the checkout's own, and not the reader's
	for record := range records(index) {
		about, name, _ := strings.Cut(record, "\t")
		switch tag := about[0]; {
		case strings.HasPrefix(about[1:], " 160000 "):
			if p.holdsWork(ctx, filepath.Join(c.Root, name), c) {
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

// holdsWork reports whether a submodule's folder may have anything that filling it again would not bring back.
func (p Program) holdsWork(ctx context.Context, dir string, parent Checkout) bool {
	if entries, err := os.ReadDir(dir); len(entries) == 0 {
		return err != nil && !errors.Is(err, fs.ErrNotExist)
	}
	c, _ := Find(dir)
	if c.Root != dir || !strings.HasPrefix(c.gitDir, filepath.Join(parent.gitDir, "modules")) {
		return true
	}
	commit, err := p.at(dir).readOnly().run(ctx, "rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes", "--")
	var inner Losses
	return err != nil || commit != "" || p.readFiles(ctx, c, &inner) != nil || len(inner.Uncommitted)+len(inner.Ignored)+len(inner.Submodules) > 0
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (l Losses) digests(root string) (digest, full string) {
	files := slices.Concat(l.Uncommitted, l.Ignored, l.Submodules)
	if len(files)+len(l.Unpushed) == 0 {
		return "", ""
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q", l.Unpushed, files)
	add := func(names []string) string {
		for _, name := range names {
			writeSizesAndTimes(hash, filepath.Join(root, name))
		}
		return fmt.Sprintf("%.6x", hash.Sum(nil))
	}
	digest = add(slices.Concat(l.Uncommitted, l.Submodules))
	return digest, add(l.Ignored)
}

func writeSizesAndTimes(to io.Writer, path string) {
	const most = 20_000 // of each folder, so that node_modules does not take seconds
	seen := 0
	_ = filepath.Walk(path, func(_ string, info os.FileInfo, err error) error {
		seen++
		if seen > most {
			return filepath.SkipAll
		}
		if err == nil { // what has gone is no loss
			fmt.Fprintln(to, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
}
