package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perch/persist"
)

// ConflictError says that a merge was not made, and that no file has changed for it.
type ConflictError struct {
	// With is the branch, as it is given to git merge.
	With  string   `json:"with"`
	Files []string `json:"files"`
}

func (c *ConflictError) Error() string {
	return fmt.Sprintf("the branch conflicts with %s in %s, so that was not merged", c.With, listFiles(c.Files))
}

// Sync fetches the base and merges it into the branch. Unless remoteOnly, that includes commits which only the local base has.
// A merge that fails is undone.
func (w Work) Sync(ctx context.Context, remoteOnly bool) error {
	r := w.runner()
	t, base, err := w.start(ctx)
	if err != nil {
		return err
	}
	if base.upstream.Remote != "" {
		if err := r.withLimit(fetchTimeout).fetch(ctx, base.upstream.Remote, "+"+base.upstream.Ref+":"+base.tracking); err != nil {
			w.Print(fmt.Sprintf(WarningPrefix+"using %s as it was last fetched: %v", shortName(base.tracking), err))
		}
	}
	refs := base.known
	switch {
	case len(refs) == 1:
	case remoteOnly:
		refs = refs[:1]
	case r.contains(ctx, base.local, base.tracking):
		refs = refs[1:]
	}
	merged := false
	for _, ref := range refs {
		if r.contains(ctx, "HEAD", ref) {
			continue
		}
		if err := w.merge(ctx, ref); err != nil {
			return err
		}
		merged = true
	}
	if !merged {
		w.Print(fmt.Sprintf("%s is up to date with %s.", t.branch, shortName(refs[0])))
	}
	return nil
}

// contains is false if git cannot tell.
func (r runner) contains(ctx context.Context, tip, commit string) bool {
	_, err := r.run(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

func (w Work) merge(ctx context.Context, ref string) error {
	r := w.runner()
	if r.contains(ctx, ref, "HEAD") {
		return w.fastForward(ctx, w.Checkout, ref)
	}
	t, _, err := w.start(ctx)
	if err != nil || t.dirty {
		return cmp.Or(err, errors.New("commit the changes first, as a merge that fails could not be undone without risk to them"))
	}
	result, err := r.mergeTree(ctx, ref, t.commit)
	if err != nil {
		return err
	}
	if err := cmp.Or(r.checkIgnored(ctx, result), w.CheckIdle(w.Checkout), ctx.Err()); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // half a merge is worse than either end
	err = w.show(ctx, r, "merge", "--no-edit", "--ff", "--commit", "--no-squash", "--no-autostash",
		"--message", fmt.Sprintf("Merge %s into %s", shortName(ref), t.branch), ref)
	if err == nil || w.Checkout.unfinished() != "merge" {
		return err
	}
	if _, undoErr := r.run(ctx, "merge", "--abort"); undoErr != nil {
		return fmt.Errorf("%s is left half merged; finish that, or run git merge --abort: %w", w.Checkout.Root, errors.Join(err, undoErr))
	}
	return fmt.Errorf("the merge was undone: %w", err)
}

// mergeTree returns the tree that a merge would have, and touches no checkout.
func (r runner) mergeTree(ctx context.Context, base, commit string) (string, error) {
	tree, files, err := r.withLimit(checkoutTimeout).mergeInMemory(ctx, base, commit)
	switch {
	case err != nil:
		return "", fmt.Errorf("the merge cannot be worked out: %w", err)
	case tree == "":
		return "", &ConflictError{With: shortName(base), Files: files}
	}
	return tree, nil
}

// checkIgnored refuses a tree that has a file where an ignored one is now, which a true merge overwrites without a word.
func (r runner) checkIgnored(ctx context.Context, tree string) error {
	added, err := r.run(ctx, "diff-tree", "-r", "--name-only", "--no-renames", "--diff-filter=A", "-z", "HEAD", tree)
	var present []string
	for name := range records(added) {
		for path := name; path != "."; path = filepath.Dir(path) {
			if info, err := os.Lstat(filepath.Join(r.dir, path)); err == nil && (path == name || !info.IsDir()) {
				present = append(present, "./"+path)
			}
		}
	}
	if len(present) == 0 {
		return err
	}
	ignored, err := r.withInput(strings.Join(present, "\x00")).lookUp(ctx, "check-ignore", "--stdin", "-z")
	if ignored != "" {
		return fmt.Errorf("the merge would overwrite the ignored %s; move that away first", listFiles(slices.Collect(records(ignored))))
	}
	return err
}

// fastForward moves a checkout up to a commit. Git refuses, and changes nothing, if unsaved work is in the way.
func (w Work) fastForward(ctx context.Context, c Checkout, commit string) error {
	if err := cmp.Or(c.checkFinished(), w.CheckIdle(c), ctx.Err()); err != nil {
		return err
	}
	err := w.show(context.WithoutCancel(ctx), w.Program.at(c.Root), "merge", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", commit)
	if err != nil {
		return fmt.Errorf("%s was not updated: %w", c.Root, err)
	}
	return nil
}

// Land merges the branch into the local base. With a squash message, its changes become one commit there.
// The result is worked out first, so the base only ever moves forward in one step. A commit that it makes must pass the user's hooks.
func (w Work) Land(ctx context.Context, squashMessage string) error {
	r := w.runner()
	t, base, err := w.start(ctx)
	switch {
	case err != nil:
		return err
	case t.branch == base.name():
		return fmt.Errorf("%s is the base itself", t.branch)
	case !slices.Contains(base.known, base.local):
		return fmt.Errorf("there is no local branch %s to land on", base.name())
	case t.dirty:
		return errors.New("commit the changes first, or they would be left out")
	case r.contains(ctx, base.local, t.commit):
		return fmt.Errorf("%s has no commits that %s lacks", t.branch, base.name())
	}
	result := t.commit
	switch {
	case squashMessage != "":
		result, err = w.squash(ctx, base, t.commit, squashMessage)
	case !r.contains(ctx, t.commit, base.local):
		result, err = w.mergeCommit(ctx, base.local, t.commit, fmt.Sprintf("Merge branch '%s'", t.branch))
	}
	if err == nil {
		err = w.advance(ctx, base.local, result)
	}
	if err != nil {
		return err
	}
	w.Print(fmt.Sprintf("%s has landed on %s.", t.branch, base.name()))
	_ = os.WriteFile(filepath.Join(w.Checkout.gitDir, landedFile), []byte(t.commit), 0o600) // it only picks the next step
	return nil
}

func (w Work) mergeCommit(ctx context.Context, base, commit, message string) (string, error) {
	r := w.runner()
	onto, err := r.run(ctx, "rev-parse", "--verify", base)
	if err != nil {
		return "", err
	}
	tree, err := r.mergeOnto(ctx, base, onto, commit)
	if err != nil {
		return "", err
	}
	message, err = w.runCommitHooks(ctx, commit, "pre-merge-commit", "merge", message)
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, tree, message, "-p", onto, "-p", commit)
}

// mergeOnto is mergeTree for the commit that base had, in case that moves meanwhile.
func (r runner) mergeOnto(ctx context.Context, base, onto, commit string) (string, error) {
	tree, err := r.mergeTree(ctx, onto, commit)
	if conflict, ok := errors.AsType[*ConflictError](err); ok {
		conflict.With = shortName(base)
	}
	return tree, err
}

func (w Work) squash(ctx context.Context, base target, commit, message string) (string, error) {
	r := w.runner()
	onto, err := r.run(ctx, "rev-parse", "--verify", base.local)
	if err != nil {
		return "", err
	}
	// The branch may have begun at commits that were fetched and never pulled. Those are not its own to squash.
	switch fork, err := r.run(ctx, "merge-base", base.known[0], commit); {
	case err != nil:
		return "", err
	case r.contains(ctx, fork, onto):
		onto = fork
	case !r.contains(ctx, onto, fork):
		return "", fmt.Errorf("%s and %s have diverged; pull there first", base.name(), shortName(base.tracking))
	}
	tree, err := r.mergeOnto(ctx, base.local, onto, commit)
	if err != nil {
		return "", err
	}
	if before, err := r.run(ctx, "rev-parse", onto+"^{tree}"); err != nil || before == tree {
		return "", cmp.Or(err, fmt.Errorf("%s has these changes already", base.name()))
	}
	message, err = w.runCommitHooks(ctx, commit, "pre-commit", "message", message)
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, tree, message, "-p", onto)
}

func (r runner) commitTree(ctx context.Context, tree, message string, options ...string) (string, error) {
	sign, err := r.lookUp(ctx, "config", "--type=bool", "commit.gpgSign") // which commit-tree does not read
	if err != nil {
		return "", err
	}
	if sign == "true" {
		options = append(options, "--gpg-sign")
	}
	return r.withLimit(checkoutTimeout).withInput(strings.TrimSpace(message)+"\n").run(ctx, slices.Concat([]string{"commit-tree"}, options, []string{tree})...)
}

// advance moves a branch forward, with the checkout that has it, if one does.
func (w Work) advance(ctx context.Context, branch, commit string) error {
	r := w.runner()
	dir, err := r.run(ctx, "for-each-ref", "--format=%(worktreepath)", branch)
	if err != nil {
		return err
	}
	c, found := Find(dir)
	if !found || c.Root != persist.Resolve(dir) {
		return r.fetch(ctx, ".", commit+":"+branch) // git refuses one that is being rebased, or whose checkout is missing
	}
	return w.fastForward(ctx, c, commit)
}
