package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	fetchLimit = 45 * time.Second
	// markFile tells a worktree from a later one that git gives the same name.
	markFile = "perch-id"
)

// Worktree is a linked worktree, known by the folder in which its repository keeps
// track of it. That stays put when the worktree is moved or its branch renamed.
type Worktree struct {
	GitDir string
	Mark   string
}

// Checkout returns where the worktree is now. It fails once git has forgotten it.
func (w Worktree) Checkout() (Checkout, bool) {
	dotGit, ok := pointer(w.GitDir, "gitdir", "")
	return Checkout{Root: filepath.Dir(dotGit), gitDir: w.GitDir},
		ok && string(readSmall(filepath.Join(w.GitDir, markFile), maxBranch)) == w.Mark
}

// Branch returns the branch that the worktree is on, or "" if its HEAD is detached.
func (p Program) Branch(ctx context.Context, w Worktree) string {
	ref, _ := p.within(w.GitDir).run(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails for a detached one
	return strings.TrimPrefix(ref, local)
}

// within returns a runner that needs no working tree.
func (p Program) within(gitDir string) runner {
	r := p.at(gitDir)
	r.options = []string{"--git-dir", gitDir}
	return r
}

// CheckNewBranch says why no branch of that name can be made.
func (p Program) CheckNewBranch(ctx context.Context, c Checkout, name string) error {
	r := p.at(c.Root)
	_, err := r.run(ctx, "check-ref-format", local+name)
	if foundNothing(err) || strings.ContainsRune(name, 0) || strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" {
		return fmt.Errorf(`%q cannot be a branch's name: leave out spaces, "..", any of ~^:?*[\ and a leading dash or dot`, name)
	}
	if err != nil {
		return err
	}
	taken, err := r.namesake(ctx, name)
	if taken != "" {
		return fmt.Errorf("the branch %s exists already; choose another name", taken)
	}
	return err
}

// namesake returns a ref that a branch of that name would clash with, if there is one.
func (r runner) namesake(ctx context.Context, name string) (string, error) {
	return r.run(ctx, "for-each-ref", "--count=1", "--format=%(refname:short)", local+name, "refs/remotes/*/"+name, "refs/remotes/"+name, "refs/tags/"+name)
}

// FreeBranch returns name, numbered if it is taken.
func (p Program) FreeBranch(ctx context.Context, c Checkout, name string) string {
	for free, n := name, 2; ; free, n = fmt.Sprintf("%s-%d", name, n), n+1 {
		if taken, _ := p.at(c.Root).namesake(ctx, free); taken == "" { // cutting the branch reports a git that fails
			return free
		}
	}
}

// Base is what a new branch starts from.
type Base struct {
	Ref string
	// Stale is why the remote could not be asked, if it could not. Ref is then as it was last fetched.
	Stale error
}

// FetchBase brings the remote's default branch up to date. It moves no local branch.
// With no remote the base is the local default branch, or failing that HEAD.
func (p Program) FetchBase(ctx context.Context, c Checkout) (base Base, err error) {
	r := p.at(c.Root)
	out, err := r.run(ctx, "remote")
	if err != nil {
		return base, err
	}
	if remotes := strings.Fields(out); len(remotes) > 0 {
		remote := remotes[max(0, slices.Index(remotes, "origin"))]
		if base.Ref, base.Stale = r.fetchDefault(ctx, remote); base.Ref != "" {
			return base, nil
		}
	}
	tips, err := r.defaultBranch(ctx)
	if err != nil {
		return base, err
	}
	if len(tips) > 0 {
		base.Ref = tips[len(tips)-1]
	} else if base.Ref, err = r.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); foundNothing(err) {
		return base, fmt.Errorf("%s has no commit to cut a branch from; make one first", c.Root)
	}
	return base, err
}

// fetchDefault returns no ref for a remote that is still empty.
func (r runner) fetchDefault(ctx context.Context, remote string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	out, err := r.run(ctx, "ls-remote", "--symref", "--", remote, "HEAD")
	target, symbolic := strings.CutPrefix(out, "ref: "+local)
	if !symbolic {
		return "", err
	}
	name, _, _ := strings.Cut(target, "\t")
	ref := "refs/remotes/" + remote + "/" + name
	if err := r.fetch(ctx, remote, "+"+local+name+":"+ref); err != nil {
		return "", err
	}
	return ref, nil
}

func (r runner) fetch(ctx context.Context, remote string, refspecs ...string) error {
	_, err := r.run(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote}, refspecs...)...)
	return err
}

// AddWorktree cuts a branch and checks it out in dir, an empty folder. If it fails, neither remains.
// Without a base, the branch is one that exists, and stays.
func (p Program) AddWorktree(ctx context.Context, c Checkout, dir, branch, base, mark string) (Worktree, error) {
	r, whatever := p.at(c.Root), context.WithoutCancel(ctx)
	// With an upstream, a bare push could go to the default branch.
	if base != "" {
		if _, err := r.run(whatever, "branch", "--no-track", "--", branch, base); err != nil {
			return Worktree{}, errors.Join(err, os.Remove(dir))
		}
	}
	_, err := r.run(ctx, "worktree", "add", "--quiet", "--", dir, branch)
	gitDir, registered := gitDirOf(dir)
	if err == nil {
		err = os.WriteFile(filepath.Join(gitDir, markFile), []byte(mark), 0o600)
	}
	if err == nil {
		return Worktree{GitDir: gitDir, Mark: mark}, nil
	}
	if registered { // as after a hook that failed
		err = errors.Join(err, os.RemoveAll(gitDir))
	}
	if err = errors.Join(err, os.RemoveAll(dir)); base != "" {
		err = errors.Join(err, p.DeleteBranch(whatever, c.Repository(), branch))
	}
	return Worktree{}, err
}

// RestoreWorktree makes a worktree's deleted folder again, with what was committed or staged there.
// Unlike adding it afresh, that keeps its HEAD and its index.
func (p Program) RestoreWorktree(ctx context.Context, w Worktree, dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	err := os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+filepath.ToSlash(w.GitDir)+"\n"), 0o666)
	if err == nil {
		_, err = p.at(dir).run(ctx, "checkout-index", "--all", "--index")
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

// RemoveWorktree deletes a worktree with all that is in it, unless the user has locked it.
func (p Program) RemoveWorktree(ctx context.Context, c Checkout) error {
	_, err := p.within(c.Repository()).run(ctx, "worktree", "remove", "--force", "--", c.Root)
	return err
}

// DeleteBranch deletes a branch of a Repository, whatever is on it.
func (p Program) DeleteBranch(ctx context.Context, repository, branch string) error {
	_, err := p.within(repository).run(ctx, "branch", "--quiet", "-D", "--", branch)
	return err
}
