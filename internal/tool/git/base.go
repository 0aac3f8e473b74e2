package git

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const (
	local  = "refs/heads/"
	remote = "refs/remotes/"
	// baseFile, in a worktree's git folder, has the base that the user chose for it: the commit, and the ref if it was one.
	baseFile = "perch-base"
)

// ref is what for-each-ref says of one.
type ref struct {
	// target is where a symbolic one points.
	target string
	// tracking is the ref here for the upstream of a local branch.
	tracking string
	upstream Upstream
}

// refs has the local branches, and those of the remotes that could be the default one.
type refs map[string]ref

func usualDefaults() []string { return []string{"main", "master", "trunk"} }

func (r runner) refs(ctx context.Context) (refs, error) {
	args := []string{"for-each-ref", "--format=%(refname) %(symref) %(upstream) %(upstream:remoteref) %(upstream:remotename)", local}
	for _, name := range append(usualDefaults(), "HEAD") {
		args = append(args, remote+"*/"+name)
	}
	out, err := r.run(ctx, args...)
	all := refs{}
	for _, line := range lines(out) {
		if f := strings.SplitN(line, " ", 5); len(f) == 5 {
			all[f[0]] = ref{target: f[1], tracking: f[2], upstream: Upstream{Ref: f[3], Remote: f[4]}}
		}
	}
	return all, err
}

// mainRemote is origin, or else the first remote that has a default branch here.
func (all refs) mainRemote() (first string) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if rest, ok := strings.CutPrefix(name, remote); ok && (first == "" || strings.HasPrefix(rest, "origin/")) {
			first, _, _ = strings.Cut(rest, "/")
		}
	}
	return first
}

// defaultBranch is the branch that work starts from and goes back to. Either of its refs may be behind, or empty.
type defaultBranch struct {
	local, tracking string
	upstream        Upstream
}

// defaultBranch works it out from what was last fetched.
func (all refs) defaultBranch() defaultBranch {
	from := all.mainRemote()
	if name, ok := strings.CutPrefix(all[remote+from+"/HEAD"].target, remote+from+"/"); ok {
		return all.defaultOf(from, name)
	}
	for _, name := range usualDefaults() {
		if all.has(remote + from + "/" + name) {
			return all.defaultOf(from, name)
		}
		if all.has(local + name) {
			return all.tracked(defaultBranch{local: local + name})
		}
	}
	return defaultBranch{}
}

// defaultOf returns the default branch, given what a remote calls its own. What the local one tracks wins, as that remote may be a stale fork.
func (all refs) defaultOf(from, name string) defaultBranch {
	theirs := Upstream{Remote: from, Ref: local + name}
	d := defaultBranch{tracking: theirs.tracking(), upstream: theirs}
	for _, candidate := range append([]string{name}, usualDefaults()...) {
		own, found := all[local+candidate]
		if found && (candidate == name || own.upstream == theirs || own.tracksRemote() && own.upstream.Remote != from) {
			d.local = local + candidate
			return all.tracked(d)
		}
	}
	return d
}

func (all refs) tracked(d defaultBranch) defaultBranch {
	if own := all[d.local]; own.tracksRemote() {
		d.tracking, d.upstream = own.tracking, own.upstream
	}
	return d
}

func (r ref) tracksRemote() bool { return strings.HasPrefix(r.tracking, remote) }

func (all refs) has(name string) bool {
	_, found := all[name]
	return found
}

// baseCommits returns the commits that the work on a branch is measured against: the default
// branch's, and that of the base which was chosen for the worktree. The branch's own ref is left out,
// so on the default branch the work is what has not been pushed.
func (r runner) baseCommits(ctx context.Context, gitDir, branch string) ([]string, error) {
	all, err := r.refs(ctx)
	if err != nil {
		return nil, err
	}
	d := all.defaultBranch()
	names := append(strings.Fields(string(readSmall(filepath.Join(gitDir, baseFile), maxPointer))), d.local, d.tracking)
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || name == local+branch || name[0] == '-' })
	if len(names) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing"}, names, []string{"--"})...)
	return lines(out), err
}

// shortName is a ref as people write it.
func shortName(ref string) string { return strings.TrimPrefix(strings.TrimPrefix(ref, local), remote) }
