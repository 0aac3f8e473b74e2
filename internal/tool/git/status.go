package git

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/plain"
)

const (
	maxBranch = 200
	shortHash = 7
	detached  = "(detached)"
	// Beyond these, untracked files are build output that nobody has ignored yet.
	maxUntracked     = 500
	maxUntrackedSize = 1 << 20
	// Looking inside a submodule would run git under that one's configuration.
	skipSubmodules = "--ignore-submodules=dirty"
)

// Status is a checkout's branch and changes.
type Status struct {
	// Branch is one printable line: the branch's name, or the short hash of a detached HEAD.
	Branch string
	// Dirty says that something is not committed.
	Dirty bool
	// Added and Removed count lines from where HEAD left its base to the
	// working tree, untracked files included.
	Added, Removed int
	Position       Position
}

// Status reads a checkout. If only the lines cannot be counted, the rest comes with the error.
func (p Program) Status(ctx context.Context, c Checkout) (Status, error) {
	paths := p.workPaths()
	r, err := p.read(ctx, c)
	if err != nil {
		return Status{}, err
	}
	defer r.close()
	tree, err := r.tree(ctx, paths...)
	if err != nil {
		return Status{}, err
	}
	status := Status{Branch: tree.label(), Dirty: tree.dirty}
	status.Position, err = r.position(ctx, c, tree)
	if err := cmp.Or(r.count(ctx, tree, BranchPoint, &status, paths...), err); err != nil {
		return status, err
	}
	err = p.readSubmodules(ctx, r, "", func(r reader, _ string) error {
		tree, err := r.tree(ctx)
		if err != nil || !tree.dirty {
			return err
		}
		status.Dirty = true
		return r.count(ctx, tree, LastCommit, &status)
	})
	return status, err
}

// count adds a checkout's lines to status.
func (r reader) count(ctx context.Context, t tree, since Since, status *Status, paths ...string) error {
	base, err := r.base(ctx, t, since)
	if err != nil {
		return err
	}
	out, err := r.run(ctx, append(diffFrom(base, "--numstat", "--find-renames"), paths...)...)
	if err != nil {
		return err
	}
	added, removed := sumNumstat(out)
	for _, name := range t.untracked {
		added += countLines(readSmall(filepath.Join(r.dir, name), maxUntrackedSize))
	}
	status.Added, status.Removed = status.Added+added, status.Removed+removed
	return nil
}

// diffFrom compares base with the working tree. It is not git diff, which rewrites the index even under --no-optional-locks.
func diffFrom(base string, options ...string) []string {
	return slices.Concat([]string{"diff-index", "--no-ext-diff", "--no-textconv", skipSubmodules}, options, []string{base, "--"})
}

// tree is what git status says.
type tree struct {
	commit, branch string
	dirty          bool
	untracked      []string
	// unlisted are the untracked files beyond the limit.
	unlisted []string
	// modified and deleted are the files that differ from the index.
	modified, deleted []string
}

func (r runner) tree(ctx context.Context, paths ...string) (tree, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", skipSubmodules, "--"}
	out, err := r.run(ctx, append(args, paths...)...)
	return parseTree(out), err
}

func (t tree) unborn() bool { return t.commit == "(initial)" }

func parseTree(out string) (t tree) {
	for record := range records(out) {
		if commit, ok := strings.CutPrefix(record, "# branch.oid "); ok {
			t.commit = commit
		} else if branch, ok := strings.CutPrefix(record, "# branch.head "); ok {
			t.branch = branch
		} else if name, ok := strings.CutPrefix(record, "? "); ok && len(t.untracked) < maxUntracked {
			t.untracked = append(t.untracked, name)
		} else if ok {
			t.unlisted = append(t.unlisted, name)
		} else {
			t.addChange(record)
		}
		t.dirty = t.dirty || record[0] != '#'
	}
	return t
}

// addChange reads the record of a changed file, or of an unmerged one, which has two more fields.
func (t *tree) addChange(record string) {
	modeAt, nameAt := 5, 8
	if record[0] == 'u' {
		modeAt, nameAt = 6, 10
	}
	switch f := strings.SplitN(record, " ", nameAt+1); {
	case len(f) <= nameAt || strings.HasSuffix(f[1], "."):
	case f[modeAt] == "000000":
		t.deleted = append(t.deleted, f[nameAt])
	default:
		t.modified = append(t.modified, f[nameAt])
	}
}

func (t tree) label() string {
	if t.branch == detached {
		return t.commit[:min(len(t.commit), shortHash)]
	}
	return plain.Line(t.branch, maxBranch)
}

// base returns what to count lines from.
func (r reader) base(ctx context.Context, t tree, since Since) (string, error) {
	if t.unborn() {
		return r.run(ctx, "hash-object", "-t", "tree", "--stdin") // the empty tree, whatever the hash function
	}
	if since == LastCommit {
		return t.commit, nil
	}
	bases, err := r.baseCommits(ctx, r.checkout.gitDir, t.branch)
	if err != nil || len(bases) == 0 {
		return t.commit, err
	}
	base, err := r.lookUp(ctx, append([]string{"merge-base", t.commit}, bases...)...)
	return cmp.Or(base, t.commit), err
}

func sumNumstat(out string) (added, removed int) {
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			plus, _ := strconv.Atoi(fields[0]) // a binary file has dashes
			minus, _ := strconv.Atoi(fields[1])
			added, removed = added+plus, removed+minus
		}
	}
	return added, removed
}

// countLines counts as git would once the file was added.
func countLines(content []byte) int {
	if len(content) == 0 || isBinary(content) {
		return 0
	}
	return bytes.Count(content[:len(content)-1], []byte("\n")) + 1
}

func isBinary(content []byte) bool {
	const sniff = 8000 // how far git looks
	return bytes.IndexByte(content[:min(len(content), sniff)], 0) >= 0
}

// records yields the parts of NUL-terminated output.
func records(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}
