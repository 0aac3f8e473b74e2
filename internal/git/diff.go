package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"perch/internal/console"
	"perch/internal/diff"
)

// Since is where a checkout's changes are taken from. They always reach to the working tree.
type Since int

// The starting points.
const (
	LastCommit Since = iota
	// BranchPoint is where Status counts lines from.
	BranchPoint
)

// Changes is how a working tree differs, untracked files included.
type Changes struct {
	// Branch is as in Status.
	Branch string
	Patch  []byte
	// LeftOut counts the untracked files that are too large, too many or unreadable.
	LeftOut int
}

// Changes reads a checkout's changes as a patch of at most diff.MaxBytes.
func (p Program) Changes(ctx context.Context, c Checkout, since Since) (Changes, error) {
	r, err := p.in(ctx, c)
	if err != nil {
		return Changes{}, err
	}
	tree, err := r.tree(ctx)
	if err != nil {
		return Changes{}, err
	}
	base := tree.commit
	if since == BranchPoint || tree.unborn() {
		if base, err = r.base(ctx, tree); err != nil {
			return Changes{}, err
		}
	}
	patch, err := r.patch(ctx, diffFrom(base, "--patch")...)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Branch: tree.label(), Patch: patch, LeftOut: tree.unlisted}
	for _, name := range tree.untracked {
		if created, ok := creation(c.Root, name); ok && len(changes.Patch)+len(created) <= diff.MaxBytes {
			changes.Patch = append(changes.Patch, created...)
		} else {
			changes.LeftOut++
		}
	}
	return changes, nil
}

// patch stops git at the limit. A huge file is called binary, so that it does not take all the room.
func (r runner) patch(ctx context.Context, args ...string) ([]byte, error) {
	cmd := console.Command(ctx, r.path, r.env, r.dir, slices.Concat(r.options, []string{"-c", "core.bigFileThreshold=8m"}, args)...)
	var out limitedPatch
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Stderr = stderr.Bytes()
	}
	if err != nil && out.err == nil {
		return nil, fmt.Errorf("git %s: %w", args[0], cmp.Or(ctx.Err(), explained(err)))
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
func creation(root, name string) (patch string, ok bool) {
	path := filepath.Join(root, name)
	info, err := os.Lstat(path)
	if err != nil {
		return "", false
	}
	file := gitdiff.File{NewName: name, IsNew: true, NewMode: 0o100644}
	var content []byte
	if target, err := os.Readlink(path); err == nil {
		file.NewMode, content = 0o120000, []byte(target)
	} else if content = readSmall(path, maxUntrackedSize); content == nil {
		return "", false
	} else if info.Mode()&0o100 != 0 {
		file.NewMode = 0o100755
	}
	if file.IsBinary = isBinary(content); !file.IsBinary && len(content) > 0 {
		all := &gitdiff.TextFragment{NewPosition: 1, NewLines: int64(countLines(content))}
		for line := range strings.Lines(string(content)) {
			all.Lines = append(all.Lines, gitdiff.Line{Op: gitdiff.OpAdd, Line: line})
		}
		file.TextFragments = append(file.TextFragments, all)
	}
	return file.String(), true
}
