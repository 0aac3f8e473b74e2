package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"perch/persist"
)

const (
	// markFile tells a worktree from a later one that git gives the same name.
	markFile         = "perch-id"
	submoduleTimeout = 5 * time.Minute
	defaultHookWait  = 30 * time.Second
	hookPoll         = 250 * time.Millisecond
)

var (
	// ErrRemoved says that a worktree's repository can be read, and no longer has it.
	ErrRemoved = errors.New("git no longer knows the worktree")
	// ErrHookRunning says that a post-checkout hook was not waited for any longer.
	ErrHookRunning = errors.New("it is still running")
)

// Worktree is a linked worktree, known by the folder in which its repository keeps
// track of it. That stays put when the worktree is moved or its branch renamed.
type Worktree struct {
	GitDir string
	Mark   string
}

// Repository is as for a Checkout.
func (w Worktree) Repository() string { return filepath.Dir(filepath.Dir(w.GitDir)) }

// Checkout returns where the worktree is now. Any error but ErrRemoved means that this is unknown.
func (w Worktree) Checkout() (Checkout, error) {
	if _, err := os.Stat(filepath.Join(w.Repository(), "HEAD")); err != nil {
		return Checkout{}, fmt.Errorf("its repository cannot be read: %w", err)
	}
	mark, err := persist.ReadFile(filepath.Join(w.GitDir, markFile), maxPointer)
	if errors.Is(err, fs.ErrNotExist) || err == nil && string(mark) != w.Mark {
		return Checkout{}, ErrRemoved
	}
	dotGit, ok := pointer(w.GitDir, "gitdir", "")
	if err != nil || !ok {
		return Checkout{}, cmp.Or(err, fmt.Errorf("%s cannot be read", filepath.Join(w.GitDir, "gitdir")))
	}
	return Checkout{Root: filepath.Dir(dotGit), gitDir: w.GitDir}, nil
}

// Worktree returns c as the worktree with that mark, which it need not be.
func (c Checkout) Worktree(mark string) Worktree { return Worktree{GitDir: c.gitDir, Mark: mark} }

// Marked reports whether c is a worktree that AddWorktree made.
func (c Checkout) Marked() bool { return exists(filepath.Join(c.gitDir, markFile)) }

// Head is what a worktree has checked out.
type Head struct {
	// Branch is empty if the HEAD is detached.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Remote and Ref are what the branch pulls from, if anything.
	Remote string `json:"remote,omitempty"`
	Ref    string `json:"ref,omitempty"`
}

// Head reads a worktree's HEAD.
func (p Program) Head(ctx context.Context, w Worktree) (Head, error) {
	r := p.within(w.GitDir)
	branch, branchErr := r.branch(ctx)
	commit, commitErr := r.lookUp(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	settings, err := r.settings(ctx, branchSettings)
	return Head{branch, commit, settings["branch."+branch+".remote"], settings["branch."+branch+".merge"]}, cmp.Or(branchErr, commitErr, err)
}

// branch returns "" for a detached HEAD.
func (r runner) branch(ctx context.Context) (string, error) {
	ref, err := r.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, local), err
}

// HasBranch reports whether there is a local branch of that name.
func (p Program) HasBranch(ctx context.Context, c Checkout, name string) bool {
	return p.at(c.Root).hasRef(ctx, local+name)
}

// HasCommit reports whether the repository still has a commit.
func (p Program) HasCommit(ctx context.Context, c Checkout, commit string) bool {
	_, err := p.at(c.Root).run(ctx, "cat-file", "-e", "--", commit)
	return err == nil
}

// Added is a worktree that has all its files.
type Added struct {
	Worktree
	// HookErr is why its post-checkout hook did not succeed, and KeysErr why it could not be given git-crypt's keys.
	HookErr, KeysErr error
}

// AddWorktree carries out a plan in dir, an empty folder. A plan with no branch leaves
// the HEAD detached at its base. If it fails, the folder is gone, and so is a branch
// that it created.
func (p Program) AddWorktree(ctx context.Context, c Checkout, dir string, plan Plan, mark string) (Added, error) {
	whatever, cuts := context.WithoutCancel(ctx), plan.Base != "" && plan.Branch != ""
	var err error
	if cuts {
		// With the base for its upstream, a bare push could go to the default branch.
		if _, err = p.at(c.Root).run(whatever, "branch", "--no-track", "--", plan.Branch, plan.Base); err != nil {
			return Added{}, errors.Join(err, os.Remove(dir))
		}
	}
	if plan.Upstream != (Upstream{}) {
		err = p.at(c.Root).setUpstream(ctx, plan.Branch, plan.Upstream)
	}
	var added Added
	if err == nil {
		added, err = p.add(ctx, c, dir, plan, mark)
	}
	if err == nil {
		return added, nil
	}
	if gitDir, registered := gitDirOf(dir); registered {
		err = errors.Join(err, os.RemoveAll(gitDir))
	}
	if err = errors.Join(err, os.RemoveAll(dir)); cuts {
		err = errors.Join(err, p.DeleteBranch(whatever, c.Repository(), plan.Branch))
	}
	return Added{}, err
}

func (p Program) add(ctx context.Context, c Checkout, dir string, plan Plan, mark string) (added Added, err error) {
	r, keys, err := p.at(c.Root).withCryptKeys(ctx, c)
	if err != nil {
		return added, err
	}
	start := cmp.Or(plan.Branch, plan.Base)
	// Git's exit status is the hook's, so only the worktree itself tells how the checkout went.
	hookErr := r.addAndWait(ctx, dir, start, cmp.Or(p.HookWait, defaultHookWait))
	if ctx.Err() != nil || !checkedOut(dir) {
		return added, cmp.Or(ctx.Err(), hookErr, fmt.Errorf("git left no worktree in %s", dir))
	}
	if said, ok := errors.AsType[commandError](hookErr); ok {
		hookErr = said // the words are the hook's, and not git's
	}
	added, err = r.finishAdding(ctx, dir, keys, plan, mark)
	added.HookErr = hookErr
	return added, err
}

// finishAdding gives a worktree that git has checked out what Perch keeps in it.
func (r runner) finishAdding(ctx context.Context, dir, keys string, plan Plan, mark string) (added Added, err error) {
	gitDir, _ := gitDirOf(dir)
	added.Worktree = Worktree{GitDir: gitDir, Mark: mark}
	if keys != "" && !exists(filepath.Join(gitDir, cryptKeys)) {
		added.KeysErr = linkCryptKeys(keys, gitDir)
	}
	if plan.CountFrom != "" {
		// The commit outlasts a branch that is deleted. A worktree that is made again may find it deleted already.
		commit, _ := r.run(ctx, "rev-parse", "--verify", plan.CountFrom)
		err = os.WriteFile(filepath.Join(gitDir, baseFile), []byte(commit+"\n"+plan.CountFrom+"\n"), 0o600)
	}
	return added, errors.Join(err, os.WriteFile(filepath.Join(gitDir, markFile), []byte(mark), 0o600))
}

// RecoverWorktree deals with an AddWorktree that a crash cut short. If git went on to check the files out, it
// finishes the worktree. Otherwise it takes back what was begun, and returns the zero Worktree.
func (p Program) RecoverWorktree(ctx context.Context, c Checkout, dir string, plan Plan, mark string) (Worktree, error) {
	r, keys, err := p.at(c.Root).withCryptKeys(ctx, c)
	if err != nil {
		return Worktree{}, err
	}
	gitDir, registered := gitDirOf(dir)
	switch {
	case checkedOut(dir):
		added, err := r.finishAdding(ctx, dir, keys, plan, mark)
		return added.Worktree, err
	case registered && exists(filepath.Join(gitDir, "locked")): // as git has it until it is done
		if err := cmp.Or(os.RemoveAll(dir), os.RemoveAll(gitDir)); err != nil {
			return Worktree{}, err
		}
	default:
		_ = os.Remove(dir) // one that is not empty is someone else's
	}
	if plan.Base != "" && plan.Branch != "" && r.contains(ctx, plan.Base, local+plan.Branch) {
		_ = p.DeleteBranch(ctx, c.Repository(), plan.Branch) // git refuses one that has been checked out since
	}
	return Worktree{}, nil
}

// addAndWait runs git worktree add, and waits for all of it but a slow hook.
func (r runner) addAndWait(ctx context.Context, dir, start string, hookWait time.Duration) error {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	done := make(chan error, 1)
	go func() {
		defer stop()
		done <- r.withLimit(checkoutTimeout).runWithHooks(running, "worktree", "add", "--quiet", "--", dir, start)
	}()
	for waited := time.Duration(0); waited < hookWait; {
		select {
		case err := <-done:
			return err
		case <-time.After(hookPoll):
			if checkedOut(dir) {
				waited += hookPoll
			}
		}
	}
	return ErrHookRunning
}

// checkedOut relies on git writing the index after the files, and deleting a worktree that it could not finish.
func checkedOut(dir string) bool {
	gitDir, registered := gitDirOf(dir)
	return registered && exists(filepath.Join(gitDir, "index"))
}

// RestoreWorktree makes a worktree's deleted folder again, with what was committed or staged there.
// Unlike adding it afresh, that keeps its HEAD and its index.
func (p Program) RestoreWorktree(ctx context.Context, w Worktree, dir string) error {
	if err := checkDeleted(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	err := writeDotGit(dir, w.GitDir)
	if err == nil {
		_, err = p.at(dir).withLimit(checkoutTimeout).run(ctx, "checkout-index", "--all", "--index")
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

// checkDeleted returns an error if a missing folder may not really be deleted. A disk
// that is not mounted leaves an empty folder, or none.
func checkDeleted(dir string) error {
	if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) == 0 {
		return fmt.Errorf("%s may be on a disk that is not mounted; if it is gone for good, run git worktree prune", dir)
	}
	return nil
}

// RepairWorktree joins a worktree, which is now in dir, to its repository again after either has moved.
func (p Program) RepairWorktree(ctx context.Context, w Worktree, dir string) error {
	_, err := p.within(w.Repository()).run(ctx, "worktree", "repair", "--", dir)
	// Its exit status also speaks of the repository's other worktrees.
	if c, _ := w.Checkout(); c.Root != dir || !c.intact() {
		return cmp.Or(err, fmt.Errorf("git worktree repair did not fix %s", dir))
	}
	return p.relinkSubmodules(ctx, w, dir)
}

// intact reports whether c's folder leads to c's git folder. If not, git would answer for whichever repository is around it.
func (c Checkout) intact() bool {
	found, _ := Find(c.Root)
	return found.gitDir == c.gitDir
}

// RemoveWorktree deletes a worktree with all that is in it, unless the user has locked it.
func (p Program) RemoveWorktree(ctx context.Context, c Checkout) error {
	_, err := p.within(c.Repository()).withLimit(checkoutTimeout).run(ctx, "worktree", "remove", "--force", "--", c.Root)
	return err
}

// DeleteBranch deletes a branch of a Repository, whatever is on it.
func (p Program) DeleteBranch(ctx context.Context, repository, branch string) error {
	_, err := p.within(repository).run(ctx, "branch", "--quiet", "-D", "--", branch)
	return err
}
