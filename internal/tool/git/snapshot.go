package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// What is beyond these is left out of a snapshot's tree.
const (
	maxSnapshotFile  = 8 << 20
	maxSnapshotBytes = 256 << 20
	maxSnapshotFiles = 10_000
)

// Snapshot is a checkout's files at one moment: committed, changed and untracked, but not ignored.
type Snapshot struct {
	// Head is the commit that was checked out, and is empty before the first one.
	Head string
	// Tree is a git tree of the files. Its new objects are in the Snapshots, not in the repository.
	Tree string
	// ID differs whenever the files do, but for those set Aside. It also covers what Tree lacks: huge files, those that
	// git is told not to look at, and changes in submodules.
	ID string
	// LeftOut counts the changed files that are too large, too many or unreadable.
	LeftOut int

	branch string
}

// Snapshots keeps the objects of snapshots in a folder of its own, so that nothing is written to a repository.
type Snapshots struct {
	Program Program
	Dir     string
}

func (s Snapshots) objects() string { return filepath.Join(s.Dir, "objects") }

// redirect makes r write objects to s, and read c's too.
func (s Snapshots) redirect(r runner, c Checkout) runner {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(c.Repository(), "objects"))
	return r.withEnv("GIT_OBJECT_DIRECTORY="+s.objects(), `GIT_ALTERNATE_OBJECT_DIRECTORIES="`+quoted+`"`)
}

// Take makes a snapshot, on a copy of the index.
func (s Snapshots) Take(ctx context.Context, c Checkout) (Snapshot, error) {
	if err := os.MkdirAll(s.objects(), 0o700); err != nil {
		return Snapshot{}, err
	}
	r, err := s.Program.read(ctx, c)
	if err != nil {
		return Snapshot{}, err
	}
	defer func() { r.close() }()
	if err := r.copyIndex(); err != nil {
		return Snapshot{}, err
	}
	r.runner = s.redirect(r.runner, c).with("-c", "core.safecrlf=false")
	t, err := r.tree(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	stored, leftOut := r.splitBySize(slices.Concat(t.modified, t.untracked, t.unlisted))
	if err := cmp.Or(r.updateIndex(ctx, t.deleted, "--force-remove"), r.updateIndex(ctx, stored, "--add", "--remove", "--replace")); err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{LeftOut: len(leftOut), branch: t.branch}
	if !t.unborn() {
		snapshot.Head = t.commit
	}
	if snapshot.Tree, err = r.run(ctx, "write-tree", "--missing-ok"); err != nil {
		return Snapshot{}, err
	}
	if snapshot.ID, err = s.identify(ctx, r, snapshot.Tree, leftOut); err != nil {
		return Snapshot{}, err
	}
	return snapshot, nil
}

// splitBySize parts the files that a snapshot stores from those that it leaves out. A repository within the checkout is in neither.
func (r reader) splitBySize(names []string) (stored, leftOut []string) {
	var total int64
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			continue
		}
		size, ok := storableSize(filepath.Join(r.dir, name))
		if !ok || size > maxSnapshotFile || total+size > maxSnapshotBytes || len(stored) == maxSnapshotFiles {
			leftOut = append(leftOut, name)
			continue
		}
		stored, total = append(stored, name), total+size
	}
	return stored, leftOut
}

func storableSize(path string) (size int64, ok bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, false
	}
	if !info.Mode().IsRegular() {
		return 0, info.IsDir() || info.Mode()&fs.ModeSymlink != 0
	}
	file, err := os.Open(path)
	return info.Size(), err == nil && file.Close() == nil
}

// identify returns a snapshot's ID. Files that are not in its tree count by their size and time.
func (s Snapshots) identify(ctx context.Context, r reader, tree string, leftOut []string) (string, error) {
	index, err := r.run(ctx, "ls-files", "-z", "-v")
	if err != nil {
		return "", err
	}
	var aside []string
	for record := range records(index) {
		switch tag, name, _ := strings.Cut(record, " "); {
		case s.Program.isAside(name):
			aside = append(aside, name)
		case tag != "H" && tag != "M" && !r.assumed[name]: // assume-unchanged or skip-worktree
			leftOut = append(leftOut, name)
		}
	}
	if len(aside) > 0 {
		if err := r.updateIndex(ctx, aside, "--force-remove"); err != nil {
			return "", err
		}
		if tree, err = r.run(ctx, "write-tree", "--missing-ok"); err != nil {
			return "", err
		}
	}
	id := sha256.New()
	fmt.Fprintln(id, tree)
	for _, name := range leftOut {
		if info, err := os.Lstat(filepath.Join(r.dir, name)); err == nil {
			fmt.Fprintf(id, "%q %d %d %v\n", name, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	if r.checkout.declaresSubmodules() {
		found, err := r.submodules(ctx)
		if err != nil {
			return "", err
		}
		for _, sub := range found {
			inner, err := s.Take(ctx, sub.Checkout)
			if err != nil {
				return "", fmt.Errorf("in the submodule %s: %w", sub.name, err)
			}
			fmt.Fprintf(id, "%q %s\n", sub.name, inner.ID)
		}
	}
	return hex.EncodeToString(id.Sum(nil)), nil
}

// Changes reads how a checkout differs from the tree of an earlier snapshot, as a patch of at most diff.MaxBytes.
func (s Snapshots) Changes(ctx context.Context, c Checkout, from string, around int) (Changes, error) {
	now, err := s.Take(ctx, c)
	if err != nil {
		return Changes{}, err
	}
	r := s.redirect(s.Program.at(c.Root).readOnly(), c)
	patch, err := r.patch(ctx, "diff-tree", unified(around), "--find-renames", "--no-ext-diff", "--no-textconv", "--end-of-options", from, now.Tree, "--")
	if err != nil {
		return Changes{}, err
	}
	at := tree{commit: now.Head, branch: now.branch}
	return Changes{Branch: at.label(), Patch: patch, LeftOut: now.LeftOut}, nil
}

// Prune deletes the objects that no snapshot has used since a time.
func (s Snapshots) Prune(before time.Time) error {
	paths, err := fs.Glob(os.DirFS(s.objects()), "??/*")
	for _, path := range paths {
		path = filepath.Join(s.objects(), path)
		if info, statErr := os.Lstat(path); statErr == nil && info.ModTime().Before(before) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
