package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"perch/internal/tool/git"
)

// CopyIncluded gives the worktree the ignored files that .worktreeinclude names in its Source. It replaces
// no file, and follows no link out of either folder. It copies what it can, and the error names the rest.
func (w Worktree) CopyIncluded(ctx context.Context, program git.Program) (copied int, err error) {
	names, err := program.Included(ctx, w.Source)
	if err != nil || len(names) == 0 {
		return 0, err
	}
	from, err := os.OpenRoot(w.Source)
	if err != nil {
		return 0, err
	}
	defer from.Close()
	to, err := os.OpenRoot(w.Dir)
	if err != nil {
		return 0, err
	}
	defer to.Close()
	var failures []error
	for _, name := range names {
		if ctx.Err() != nil {
			return copied, ctx.Err()
		}
		if err := copyFile(from, to, filepath.FromSlash(name)); err != nil {
			failures = append(failures, err)
		} else {
			copied++
		}
	}
	return copied, errors.Join(failures...)
}

func copyFile(from, to *os.Root, name string) error {
	if _, err := to.Lstat(name); err == nil {
		return nil
	}
	info, err := from.Stat(name)
	if target, notLink := from.Readlink(name); notLink == nil && (err != nil || !info.Mode().IsRegular()) {
		return &fs.PathError{Op: "copy", Path: name, Err: errors.New("it is a link to " + target + ", which is no file in the repository")}
	}
	if err != nil || !info.Mode().IsRegular() { // a pipe would never end
		return err
	}
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := to.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	target, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Close()); err != nil {
		return errors.Join(err, to.Remove(name))
	}
	return nil
}
