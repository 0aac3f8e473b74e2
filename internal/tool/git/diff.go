package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"perch/internal/tool/diff"
)

// Since is where a checkout's changes are taken from. They always reach to the working tree.
type Since int

// The starting points.
const (
	LastCommit Since = iota
	// BranchPoint is where Status counts lines from.
	BranchPoint
	// LastPrompt is a snapshot, which Snapshots.Changes compares with.
	LastPrompt
)

// Changes is how a working tree differs, untracked files included.
type Changes struct {
	// Branch is as in Status.
	Branch string
	Patch  []byte
	// LeftOut counts the untracked files that are too large, too many or unreadable.
	LeftOut int
}

// Changes reads a checkout's changes as a patch of at most diff.MaxBytes, with so many lines around each.
func (p Program) Changes(ctx context.Context, c Checkout, since Since, around int) (Changes, error) {
	r, err := p.read(ctx, c)
	if err != nil {
		return Changes{}, err
	}
	defer r.close()
	tree, err := r.tree(ctx)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Branch: tree.label()}
	if err := changes.add(ctx, r, tree, since, around, ""); err != nil {
		return Changes{}, err
	}
	err = p.readSubmodules(ctx, r, "", func(r reader, prefix string) error {
		tree, err := r.tree(ctx)
		if err != nil || !tree.dirty {
			return err
		}
		return changes.add(ctx, r, tree, LastCommit, around, prefix)
	})
	return changes, err
}

// add appends the changes of one checkout, with prefix before each name.
func (c *Changes) add(ctx context.Context, r reader, t tree, since Since, around int, prefix string) error {
	base, err := r.base(ctx, t, since)
	if err != nil {
		return err
	}
	renames := "--find-renames"
	if prefix != "" {
		renames = "--no-renames" // git names the two sides of one without the prefix
	}
	patch, err := r.patch(ctx, diffFrom(base, unified(around), renames, "--src-prefix=a/"+prefix, "--dst-prefix=b/"+prefix)...)
	if err != nil {
		return err
	}
	c.Patch = append(c.Patch, patch...)
	if len(c.Patch) > diff.MaxBytes {
		return diff.ErrTooLarge
	}
	c.LeftOut += len(t.unlisted)
	for _, name := range t.untracked {
		if created, ok := creation(filepath.Join(r.dir, name), prefix+name); ok && len(c.Patch)+len(created) <= diff.MaxBytes {
			c.Patch = append(c.Patch, created...)
		} else {
			c.LeftOut++
		}
	}
	return nil
}

// unified asks for a patch with so many lines around each change, and at least git's usual three.
func unified(around int) string { return "--unified=" + strconv.Itoa(max(around, 3)) }

// patch stops git at the limit. A huge file is called binary, so that it does not take all the room.
func (r runner) patch(ctx context.Context, args ...string) ([]byte, error) {
	var out limitedPatch
	if err := r.with("-c", "core.bigFileThreshold=8m").runTo(ctx, &out, args...); err != nil {
		return nil, cmp.Or(out.err, err)
	}
	return out.bytes, out.err
}

// limitedPatch refuses what is over the limit, which closes git's pipe and so ends it.
type limitedPatch struct {
	bytes []byte
	err   error
}

func (p *limitedPatch) Write(more []byte) (int, error) {
	if len(p.bytes)+len(more) > diff.MaxBytes {
		p.bytes, p.err = nil, diff.ErrTooLarge
		return 0, p.err
	}
	p.bytes = append(p.bytes, more...)
	return len(more), nil
}

// creation is the patch that would add an untracked file. Asking git would take a process for each.
func creation(path, name string) (patch string, ok bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", false
	}
	file := gitdiff.File{NewName: name, IsNew: true, NewMode: 0o100644}
	var content []byte
	if target, err := os.Readlink(path); err == nil {
		file.NewMode, content = 0o120000, []byte(target)
	} else {
		content = readSmall(path, maxUntrackedSize)
		if content == nil {
			return "", false
		}
		if info.Mode()&0o100 != 0 {
			file.NewMode = 0o100755
		}
	}
	file.IsBinary = isBinary(content)
	if !file.IsBinary && len(content) > 0 {
		all := &gitdiff.TextFragment{NewPosition: 1, NewLines: int64(countLines(content))}
		for line := range strings.Lines(string(content)) {
			all.Lines = append(all.Lines, gitdiff.Line{Op: gitdiff.OpAdd, Line: line})
		}
		file.TextFragments = append(file.TextFragments, all)
	}
	return file.String(), true
}
