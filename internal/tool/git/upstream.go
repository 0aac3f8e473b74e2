package git

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// upstreamTimeout is generous, as nothing stale can stand in for what is fetched.
const upstreamTimeout = 5 * time.Minute

const branchSettings = `^branch\..*\.(remote|merge)$`

// Upstream is a ref in a remote, such as refs/heads/topic or refs/pull/7/head.
type Upstream struct {
	Remote, Ref string
	// Also is another name for the same branch, by which a local one may know it: a fork's own.
	Also Alias
}

// Alias is a ref in a remote that is known by its name or its address.
type Alias struct{ Remote, Ref string }

// tracking is among the remote's branches even for a pull request's ref, so that its commits count as pushed.
func (u Upstream) tracking() string {
	return remote + u.Remote + "/" + strings.TrimPrefix(strings.TrimPrefix(u.Ref, local), "refs/")
}

// LocalBranch is a branch of the repository itself.
type LocalBranch struct {
	Name string
	// Checkout is the folder that has it checked out, if one does.
	Checkout string
}

// TrackingBranch returns the local branch that stands for u, if there is one: that of the
// given name, or one that follows a ref which is no branch of the remote's. Many may
// follow a branch that they were created from.
func (p Program) TrackingBranch(ctx context.Context, c Checkout, u Upstream, name string) (LocalBranch, error) {
	r := p.at(c.Root)
	if _, err := r.run(ctx, "check-ref-format", "--branch", name); err != nil {
		return LocalBranch{}, fmt.Errorf("%q cannot be a branch's name here", name)
	}
	settings, err := r.settings(ctx, branchSettings)
	if err != nil {
		return LocalBranch{}, err
	}
	out, err := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2) %(worktreepath)%00", local)
	var found LocalBranch
	for record := range records(out) {
		branch, dir, _ := strings.Cut(strings.TrimPrefix(record, "\n"), " ")
		from, ref := settings["branch."+branch+".remote"], settings["branch."+branch+".merge"]
		follows := from == u.Remote && ref == u.Ref && !strings.HasPrefix(ref, local) ||
			ref != "" && ref == u.Also.Ref && strings.EqualFold(strings.TrimSuffix(from, ".git"), u.Also.Remote)
		if (branch == name || follows) && found.Checkout == "" {
			found = LocalBranch{branch, dir}
		}
	}
	if _, present := gitDirOf(found.Checkout); found.Checkout != "" && !present {
		return LocalBranch{}, fmt.Errorf("the branch %s is checked out in %s, which is gone; run git worktree prune", found.Name, found.Checkout)
	}
	return found, err
}

// FetchUpstream fetches u, with any other commits that are named, and returns the ref that has it. It moves no local branch.
func (p Program) FetchUpstream(ctx context.Context, c Checkout, u Upstream, commits ...string) (string, error) {
	return u.tracking(), p.at(c.Root).withLimit(upstreamTimeout).fetch(ctx, u.Remote, append(commits, "+"+u.Ref+":"+u.tracking())...)
}

// fetch leaves FETCH_HEAD alone, which the user may be about to merge.
func (r runner) fetch(ctx context.Context, from string, refspecs ...string) error {
	_, err := r.run(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", from}, refspecs...)...)
	return err
}

// FastForward moves a branch that is not checked out up to ref. One with commits of its own stays where it is.
func (p Program) FastForward(ctx context.Context, c Checkout, branch, ref string) {
	_ = p.at(c.Root).fetch(ctx, ".", ref+":"+local+branch) // git refuses any other move
}

func (r runner) setUpstream(ctx context.Context, branch string, u Upstream) error {
	_, err := r.run(ctx, "config", "--", "branch."+branch+".remote", u.Remote)
	if err == nil {
		_, err = r.run(ctx, "config", "--", "branch."+branch+".merge", u.Ref)
	}
	return err
}

// Compare returns the unified diff from where the commit head left base, up to head. It has at most diff.MaxBytes.
func (p Program) Compare(ctx context.Context, c Checkout, base, head string, around int) ([]byte, error) {
	// Unlike diff, diff-tree ignores the user's settings for colour, prefixes and outside programs.
	return p.at(c.Root).withLimit(upstreamTimeout).patch(ctx, "diff-tree", unified(around), "--find-renames", "--merge-base", base, head, "--")
}
