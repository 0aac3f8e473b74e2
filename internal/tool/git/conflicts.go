package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/environ"
)

// usageStatus is how git exits at arguments that it does not know.
const usageStatus = 129

// Trial is a snapshot made ready for trial merges. One from before the first commit is zero, and conflicts with nothing.
type Trial struct {
	// Commit has the snapshot's tree, on top of its Head.
	Commit string
	// WithBase are the files in which it conflicts with its base, here or as last fetched.
	WithBase []string
	// changed are the files that differ from where it left its base. It is nil if there is no base.
	changed map[string]bool
}

func (t Trial) mayChange(file string) bool { return t.changed == nil || t.changed[file] }

func (t Trial) empty() bool { return t.Commit == "" || t.changed != nil && len(t.changed) == 0 }

// merger returns a runner for an empty repository that borrows c's objects and attributes. It has no
// configuration, so there is no merge driver to run.
func (s Snapshots) merger(ctx context.Context, c Checkout, commit string) (runner, error) {
	format := "sha1"
	if len(commit) == 2*sha256.Size {
		format = "sha256"
	}
	gitDir := filepath.Join(s.Dir, format+".git")
	r := s.Program.at(c.Root).readOnly()
	r.env = environ.Without(r.env, "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS")
	r = r.withEnv("GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
	if !exists(filepath.Join(gitDir, "objects")) {
		if _, err := r.run(ctx, "init", "--bare", "--template=", "--object-format="+format, gitDir); err != nil {
			return r, err
		}
	}
	return s.redirect(r, c).with("--git-dir", gitDir, "--work-tree", c.Root).withEnv("GIT_SHALLOW_FILE=" + filepath.Join(c.Repository(), "shallow")), nil
}

// Try merges a snapshot of c with its base, on trial. It needs git 2.38.
func (s Snapshots) Try(ctx context.Context, c Checkout, snapshot Snapshot) (t Trial, err error) {
	if snapshot.Head == "" {
		return t, nil
	}
	merger, err := s.merger(ctx, c, snapshot.Head)
	if err != nil {
		return t, err
	}
	// The same files always give the same commit.
	const nobody = "Perch <> 0 +0000"
	commit := fmt.Sprintf("tree %s\nparent %s\nauthor %s\ncommitter %[3]s\n\nSnapshot\n", snapshot.Tree, snapshot.Head, nobody)
	if t.Commit, err = merger.withInput(commit).run(ctx, "hash-object", "-t", "commit", "-w", "--stdin"); err != nil {
		return Trial{}, err
	}
	r := s.Program.at(c.Root).readOnly()
	base, err := r.target(ctx, c, snapshot.branch)
	if err != nil || base.name() == "" {
		return t, err
	}
	var tips []string
	fork := snapshot.Head
	if len(base.known) > 0 {
		out, listErr := r.run(ctx, slices.Concat([]string{"rev-list", "--no-walk"}, base.known, []string{"--"})...)
		common, err := r.lookUp(ctx, append([]string{"merge-base", snapshot.Head}, base.known...)...)
		if err := cmp.Or(listErr, err); err != nil {
			return Trial{}, err
		}
		tips, fork = lines(out), cmp.Or(common, fork)
	}
	names, err := merger.run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", fork, snapshot.Tree, "--")
	if err != nil {
		return Trial{}, err
	}
	t.changed = map[string]bool{}
	for name := range records(names) {
		t.changed[name] = true
	}
	for _, tip := range tips {
		if tip == fork || t.empty() {
			continue
		}
		files, err := merger.conflicts(ctx, t.Commit, tip)
		if err != nil {
			return Trial{}, err
		}
		t.WithBase = slices.Compact(slices.Sorted(slices.Values(append(t.WithBase, files...))))
	}
	return t, nil
}

// Conflicts returns the files in which two checkouts of c's repository conflict. It leaves out those
// in which one of them only carries what the other's base has.
func (s Snapshots) Conflicts(ctx context.Context, c Checkout, a, b Trial) ([]string, error) {
	if a.empty() || b.empty() {
		return nil, nil
	}
	merger, err := s.merger(ctx, c, a.Commit)
	if err != nil {
		return nil, err
	}
	files, err := merger.conflicts(ctx, a.Commit, b.Commit)
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.Contains(a.WithBase, file) && !b.mayChange(file) || slices.Contains(b.WithBase, file) && !a.mayChange(file)
	}), err
}

// conflicts returns the files in which two commits conflict.
func (r runner) conflicts(ctx context.Context, a, b string) ([]string, error) {
	_, files, err := r.mergeInMemory(ctx, a, b)
	return files, err
}

// mergeInMemory returns the merged tree, or else the files that conflict.
func (r runner) mergeInMemory(ctx context.Context, a, b string) (tree string, files []string, err error) {
	var out strings.Builder
	err = r.runTo(ctx, &out, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", a, b)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == usageStatus {
		return "", nil, errors.New("this needs git 2.38 or later")
	}
	if !foundNothing(err) || out.Len() == 0 { // it exits with 1 for conflicts, and for some errors
		return strings.TrimRight(out.String(), "\x00"), nil, err
	}
	files = slices.Collect(records(out.String()))[1:] // after the merged tree
	for i, file := range files {
		// A file that is in a folder's way is named after its side.
		files[i] = strings.TrimSuffix(strings.TrimSuffix(file, "~"+a), "~"+b)
	}
	return "", slices.Compact(files), nil
}
