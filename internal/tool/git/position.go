package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
)

// landedFile, in a checkout's git folder, has the commit that Land last merged from there.
const landedFile = "perch-landed"

// Position is where a checkout stands against its base.
type Position struct {
	// Commit is that of HEAD, and is empty before the first.
	Commit string
	// Base names the branch that the work goes back to, if there is one. Ahead and Behind count commits against it, here and as last fetched.
	Base          string
	Ahead, Behind int
	// OnBranch says that a branch other than the base is checked out.
	OnBranch bool
	// Host is that of the base's remote. It and Unpushed, the commits that no remote has, are read only when it is ahead.
	Host     string
	Unpushed int
	// Landed says that Land has merged this very commit, which a squash leaves ahead.
	Landed bool
	// Unfinished names a merge, a rebase or the like that was begun.
	Unfinished string
}

// target is the branch that a checkout's work goes back to.
type target struct {
	defaultBranch
	// known has those of its two refs that exist, the remote's first, less the checkout's own branch.
	known []string
}

func (t target) name() string { return shortName(cmp.Or(t.local, t.upstream.Ref)) }

// target returns the branch that was chosen as the worktree's base, while that exists, or else the default one.
func (r runner) target(ctx context.Context, c Checkout, branch string) (target, error) {
	all, err := r.refs(ctx)
	t := target{defaultBranch: all.defaultBranch()}
	_, chosen, _ := strings.Cut(strings.TrimSpace(string(readSmall(filepath.Join(c.gitDir, baseFile), maxPointer))), "\n")
	if rest, isRemote := strings.CutPrefix(chosen, remote); isRemote && r.hasRef(ctx, chosen) {
		from, name, _ := strings.Cut(rest, "/")
		t.defaultBranch = defaultBranch{local: local + name, tracking: chosen, upstream: Upstream{Remote: from, Ref: local + name}}
	} else if all.has(chosen) && chosen != t.local {
		t.defaultBranch = defaultBranch{local: chosen}
		if all[chosen].upstream.Ref == chosen { // else it follows the branch that it was created from
			t.defaultBranch = all.tracked(t.defaultBranch)
		}
	}
	if t.tracking != "" && (all.has(t.tracking) || r.hasRef(ctx, t.tracking)) {
		t.known = append(t.known, t.tracking)
	}
	if all.has(t.local) && t.local != local+branch {
		t.known = append(t.known, t.local)
	}
	return t, err
}

func (r runner) position(ctx context.Context, c Checkout, t tree) (Position, error) {
	if t.unborn() {
		return Position{}, nil
	}
	base, err := r.target(ctx, c, t.branch)
	at := Position{
		Commit: t.commit, Base: plain.Line(base.name(), maxBranch), Unfinished: c.unfinished(),
		OnBranch: len(base.known) > 0 && t.branch != detached && t.branch != base.name(),
		Landed:   string(readSmall(filepath.Join(c.gitDir, landedFile), maxPointer)) == t.commit,
	}
	if err != nil || len(base.known) == 0 {
		return at, err
	}
	var errs [4]error
	at.Ahead, errs[0] = r.countCommits(ctx, slices.Concat([]string{t.commit, "--not"}, base.known)...)
	at.Behind, errs[1] = r.countCommits(ctx, slices.Concat(base.known, []string{"--not", t.commit})...)
	if at.Ahead > 0 && base.upstream.Remote != "" {
		var url string
		at.Unpushed, errs[2] = r.countCommits(ctx, t.commit, "--not", "--remotes")
		url, errs[3] = r.lookUp(ctx, "config", "--get", "remote."+base.upstream.Remote+".url")
		if repo, ok := gh.RepoOf(url); ok && !strings.Contains(repo.Host, "/") { // else it is a folder
			at.Host = repo.Host
		}
	}
	return at, cmp.Or(errs[:]...)
}

func (r runner) countCommits(ctx context.Context, revisions ...string) (int, error) {
	out, err := r.run(ctx, slices.Concat([]string{"rev-list", "--count"}, revisions, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// unfinished names what git was left in the middle of, if anything.
func (c Checkout) unfinished() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if exists(filepath.Join(c.gitDir, sign[0])) {
			return sign[1]
		}
	}
	return ""
}
