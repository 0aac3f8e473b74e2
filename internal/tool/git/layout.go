package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
)

// Open returns the checkout that holds dir and dir's place in it, or else the bare repository that dir is.
func (p Program) Open(ctx context.Context, dir string) (c Checkout, relative string, err error) {
	dir = persist.Resolve(dir)
	if exists(filepath.Join(dir, "HEAD")) && exists(filepath.Join(dir, "objects")) && p.at(dir).bare(ctx) {
		return Checkout{Root: dir, gitDir: dir}, ".", nil
	}
	c, relative, ok := Locate(dir)
	if !ok {
		return c, "", fmt.Errorf("%s is not in a git repository, so it can have no worktree", dir)
	}
	return c, relative, nil
}

func (r runner) bare(ctx context.Context) bool {
	out, _ := r.run(ctx, "rev-parse", "--is-bare-repository") // it fails outside a repository
	return out == "true"
}

// Source returns the folder that stands for c's repository: its main checkout, or the repository if that is bare.
// For a git folder that is kept apart not even git knows the main checkout, and the answer is c's own.
func (p Program) Source(ctx context.Context, c Checkout) (string, error) {
	repository := c.Repository()
	if main := c.Main(); main.gitDir == repository {
		return main.Root, nil
	}
	r := p.within(repository)
	if r.bare(ctx) {
		return repository, nil
	}
	root, err := r.lookUp(ctx, "config", "core.worktree") // which a submodule's repository has
	switch {
	case root == "":
		return c.Root, err
	case !filepath.IsAbs(root):
		root = filepath.Join(repository, root)
	}
	return root, nil
}

// WorktreePrefix returns what the path of a new worktree begins with, given its Source. It is in no checkout of that repository or of its superprojects.
func (p Program) WorktreePrefix(ctx context.Context, source string) string {
	r := p.at(source)
	if r.bare(ctx) {
		if _, holdsRepository := gitDirOf(source); holdsRepository { // the folder is there to hold worktrees
			return source + string(filepath.Separator)
		}
		return strings.TrimSuffix(source, ".git") + "-"
	}
	// Adding the worktree reports a git that fails.
	if outer, _ := r.run(ctx, "rev-parse", "--show-superproject-working-tree"); outer != "" {
		return p.WorktreePrefix(ctx, filepath.Clean(outer)) + filepath.Base(source) + "-"
	}
	return source + "-"
}

// Counterparts returns, for a folder in a linked worktree, the same place in the main checkout. It runs no program. The folders
// do not always tell where that is, so it is also sought among the known ones. In a bare repository any known checkout counts.
func Counterparts(dir string, known []string) []string {
	c, relative, ok := Locate(dir)
	if !ok || !c.isLinked() {
		return nil
	}
	repository := c.Repository()
	roots := []string{repository}
	if main := c.Main(); main != c {
		roots[0] = main.Root
	}
	bare := !exists(filepath.Join(repository, "index"))
	for _, folder := range known {
		other, _, ok := Locate(folder)
		if ok && other != c && other.Repository() == repository && (bare || !other.isLinked()) && !slices.Contains(roots, other.Root) {
			roots = append(roots, other.Root)
		}
	}
	for i, root := range roots {
		roots[i] = filepath.Join(root, relative)
	}
	return roots
}

func (c Checkout) isLinked() bool { return c.Repository() != persist.Resolve(c.gitDir) }
