package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// submodule is one that is checked out.
type submodule struct {
	Checkout
	// name is its path from the checkout that holds it, with slashes.
	name string
}

func (c Checkout) declaresSubmodules() bool { return exists(filepath.Join(c.Root, ".gitmodules")) }

// submodules returns those that are directly in r's folder.
func (r runner) submodules(ctx context.Context) (found []submodule, err error) {
	index, err := r.run(ctx, "ls-files", "-z", "--stage")
	for record := range records(index) {
		about, name, _ := strings.Cut(record, "\t")
		if !strings.HasPrefix(about, "160000 ") || !filepath.IsLocal(name) {
			continue
		}
		root := filepath.Join(r.dir, name)
		// Find follows links, so one that leads elsewhere is left out.
		if c, ok := Find(root); ok && c.Root == root && root != r.dir {
			found = append(found, submodule{c, name})
		}
	}
	return slices.Compact(found), err // one in conflict is listed for each side
}

// readSubmodules calls visit for every submodule below r's checkout, with its path from there and a slash.
// Each gets a reader of its own: git would look inside under that one's configuration.
func (p Program) readSubmodules(ctx context.Context, r reader, prefix string, visit func(r reader, prefix string) error) error {
	if !r.checkout.declaresSubmodules() {
		return nil
	}
	found, err := r.submodules(ctx)
	for _, s := range found {
		inner, err := p.read(ctx, s.Checkout)
		if err == nil {
			err = errors.Join(visit(inner, prefix+s.name+"/"), p.readSubmodules(ctx, inner, prefix+s.name+"/", visit))
			inner.close()
		}
		if err != nil {
			return fmt.Errorf("in the submodule %s: %w", s.name, err)
		}
	}
	return err
}

// HasSubmodules reports whether the worktree's files name any.
func (w Worktree) HasSubmodules() bool {
	c, err := w.Checkout()
	return err == nil && c.declaresSubmodules()
}

// FillSubmodules checks out a worktree's submodules, and theirs.
func (p Program) FillSubmodules(ctx context.Context, dir string) error {
	return p.at(dir).withLimit(submoduleTimeout).runWithHooks(ctx, "submodule", "--quiet", "update", "--init", "--recursive")
}

// relinkSubmodules fixes what git worktree repair does not: the paths between the
// submodules in root and their repositories, which are below the git folder of the
// worktree that holds them.
func (p Program) relinkSubmodules(ctx context.Context, w Worktree, root string) error {
	found, err := p.at(root).submodules(ctx)
	for _, s := range found {
		_, below, ours := strings.Cut(filepath.ToSlash(s.gitDir), "/worktrees/"+filepath.Base(w.GitDir)+"/")
		if !ours {
			continue
		}
		gitDir := filepath.Join(w.GitDir, below)
		_, setErr := p.at(root).run(ctx, "config", "--file", filepath.Join(gitDir, "config"), "core.worktree", s.Root)
		err = errors.Join(err, setErr, writeDotGit(s.Root, gitDir), p.relinkSubmodules(ctx, w, s.Root))
	}
	return err
}

func writeDotGit(root, gitDir string) error {
	return os.WriteFile(filepath.Join(root, ".git"), []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o666)
}
