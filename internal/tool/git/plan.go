package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// fetchTimeout is for all that a Plan asks of remotes. What was last fetched stands in after it.
const fetchTimeout = 45 * time.Second

// Plan is how a worktree gets its branch.
type Plan struct {
	Branch string
	// Base is what to create the branch from. It is empty for a branch that exists.
	Base string
	// CountFrom, if set, is a base besides the default branch from which the worktree's changes are counted.
	CountFrom string
	// Upstream, unless zero, is the remote's branch that it stands for.
	Upstream Upstream
	// Checkout is the folder that has the branch checked out, if one does.
	Checkout string
	// FetchErr is why a remote could not be asked, if it could not. Base is then as it was last fetched.
	FetchErr error
	// LeftOut is the commits that only the local default branch has.
	LeftOut LeftOut
}

// LeftOut counts the commits of the local Branch that are not on Base.
type LeftOut struct {
	Commits      int
	Branch, Base string
}

// PlanBranch finds the branch of that name, here or in a remote. Failing that it plans a new one, from base or else from
// the default branch. It fetches what that needs, and moves no local branch.
func (p Program) PlanBranch(ctx context.Context, c Checkout, name, base string) (Plan, error) {
	return p.plan(ctx, c, name, base, false)
}

// PlanNewBranch is PlanBranch for a branch that must be new. It numbers a name that is taken, here or in a remote.
func (p Program) PlanNewBranch(ctx context.Context, c Checkout, name, base string) (Plan, error) {
	return p.plan(ctx, c, name, base, true)
}

func (p Program) plan(ctx context.Context, c Checkout, name, base string, numbered bool) (Plan, error) {
	r := p.at(c.Root)
	if err := CheckBranchName(name); err != nil {
		return Plan{}, err
	}
	remotes, err := r.run(ctx, "remote")
	if err != nil {
		return Plan{}, err
	}
	network, cancel := withTimeLimit(ctx, fetchTimeout)
	defer cancel()
	n := planner{runner: r.withLimit(fetchTimeout), network: network, remotes: lines(remotes), heads: map[string]string{}, failed: map[string]error{}}
	n.known, err = r.refs(ctx)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	if numbered {
		name = firstFree(name, func(name string) bool {
			return r.hasName(ctx, name) || len(n.remotesWith(ctx, name, n.remotes, []string{n.mainRemote()})) > 0
		})
	} else {
		plan, err = n.existing(ctx, name)
	}
	switch {
	case err != nil:
	case plan.Branch != "" && base != "":
		err = fmt.Errorf("the branch %s exists already, so it cannot be created from %s; choose another name, or leave out the base", name, base)
	case plan.Branch != "":
	case r.hasRef(ctx, "refs/tags/"+name):
		err = fmt.Errorf("there is a tag called %s; choose another name for the branch, and give the tag as its base", name)
	case base != "":
		plan, err = n.fromChosen(ctx, name, base)
	default:
		plan, err = n.fromDefault(ctx, name)
	}
	plan.FetchErr = n.fetchErr
	return plan, err
}

// planner makes one Plan.
type planner struct {
	runner
	// network ends sooner than the context of the Plan.
	network context.Context
	remotes []string
	known   refs
	// heads has the default branch of each remote that was asked, or "" if it named none.
	heads map[string]string
	// failed has the reason for each that did not answer.
	failed   map[string]error
	fetchErr error
}

// mainRemote is origin, or else the first. It is "" if there are none.
func (n *planner) mainRemote() string {
	if len(n.remotes) == 0 {
		return ""
	}
	return n.remotes[max(0, slices.Index(n.remotes, "origin"))]
}

// existing returns the zero Plan if there is no such branch.
func (n *planner) existing(ctx context.Context, name string) (Plan, error) {
	var upstream Upstream
	var err error
	if !n.known.has(local + name) {
		upstream, err = n.findRemote(ctx, name)
		if upstream == (Upstream{}) {
			return Plan{}, err
		}
		name = strings.TrimPrefix(upstream.Ref, local)
	}
	if !n.known.has(local + name) {
		return Plan{Branch: name, Base: upstream.tracking(), Upstream: upstream}, nil
	}
	dir, err := n.run(ctx, "for-each-ref", "--format=%(worktreepath)", local+name)
	return Plan{Branch: name, Checkout: dir}, err
}

// findRemote fetches the branch that BRANCH or REMOTE/BRANCH names. It returns the zero Upstream if no remote has one.
func (n *planner) findRemote(ctx context.Context, name string) (Upstream, error) {
	found := n.remotesWith(ctx, name, n.remotes, []string{n.mainRemote(), n.known.defaultBranch().upstream.Remote})
	for _, from := range n.remotes {
		if branch, named := strings.CutPrefix(name, from+"/"); named && len(found) == 0 {
			found = n.remotesWith(ctx, branch, []string{from}, []string{from})
		}
	}
	if len(found) == 0 {
		return Upstream{}, nil
	}
	chosen := 0
	if len(found) > 1 {
		preferred, err := n.lookUp(ctx, "config", "checkout.defaultRemote")
		chosen = slices.IndexFunc(found, func(u Upstream) bool { return u.Remote == preferred })
		if chosen < 0 {
			return Upstream{}, cmp.Or(err, fmt.Errorf("several remotes have a branch %s; name one, such as %s or %s",
				name, shortName(found[0].tracking()), shortName(found[1].tracking())))
		}
	}
	u := found[chosen]
	n.update(u, u.tracking())
	if !n.hasRef(ctx, u.tracking()) {
		return Upstream{}, fmt.Errorf("%s cannot be fetched: %w", shortName(u.tracking()), n.fetchErr)
	}
	return u, nil
}

// remotesWith returns the remotes' branches of that name. Only some remotes are worth asking; the rest count as last fetched.
func (n *planner) remotesWith(ctx context.Context, name string, remotes, toAsk []string) (found []Upstream) {
	for _, from := range remotes {
		u := Upstream{Remote: from, Ref: local + name}
		if n.hasRef(ctx, u.tracking()) || slices.Contains(toAsk, from) && n.failed[from] == nil && n.ask(u) {
			found = append(found, u)
		}
	}
	return found
}

// ask reports whether a remote has u, and notes its default branch on the way.
func (n *planner) ask(u Upstream) bool {
	out, err := n.run(n.network, "ls-remote", "--symref", "--", u.Remote, "HEAD", u.Ref)
	n.heads[u.Remote] = ""
	if target, symbolic := strings.CutPrefix(out, "ref: "+local); symbolic {
		n.heads[u.Remote], _, _ = strings.Cut(target, "\t")
	}
	if err != nil {
		n.failed[u.Remote] = err
	}
	return strings.Contains(out+"\n", "\t"+u.Ref+"\n")
}

// update fetches u, unless its remote has just failed to answer.
func (n *planner) update(u Upstream, tracking string) {
	n.fetchErr = n.failed[u.Remote]
	if n.fetchErr == nil {
		n.fetchErr = n.fetch(n.network, u.Remote, "+"+u.Ref+":"+tracking)
	}
}

func (n *planner) fromChosen(ctx context.Context, name, base string) (Plan, error) {
	resolve := func(options ...string) string { // git fails in several ways at a name that it does not know
		out, _ := n.run(ctx, slices.Concat([]string{"rev-parse", "--quiet", "--verify"}, options)...)
		return out
	}
	if strings.HasPrefix(base, "-") {
		return Plan{}, fmt.Errorf("the base %q is not a branch, tag or commit", base)
	}
	plan, commit := Plan{Branch: name}, resolve(base+"^{commit}")
	plan.Base = cmp.Or(resolve("--symbolic-full-name", base), commit)
	if commit == "" || strings.HasPrefix(plan.Base, remote) {
		upstream, err := n.findRemote(ctx, cmp.Or(shortName(plan.Base), base))
		switch {
		case upstream != (Upstream{}):
			plan.Base = upstream.tracking()
		case commit == "":
			return Plan{}, cmp.Or(err, fmt.Errorf("the base %q is not a branch, tag or commit", base))
		}
	}
	if !strings.HasPrefix(plan.Base, "refs/") { // a detached HEAD, which would mean another commit in the worktree
		plan.Base = commit
	}
	plan.CountFrom = plan.Base
	return plan, nil
}

// fromDefault falls back on the local default branch, and then on HEAD.
func (n *planner) fromDefault(ctx context.Context, name string) (Plan, error) {
	d, from := n.known.defaultBranch(), n.mainRemote()
	if head := n.heads[from]; head != "" {
		d = n.known.defaultOf(from, head)
	}
	if d.tracking == "" {
		n.fetchErr = n.failed[from]
	} else {
		n.update(d.upstream, d.tracking)
	}
	plan := Plan{Branch: name, Base: d.local}
	var err error
	if n.hasRef(ctx, d.tracking) {
		plan.Base = d.tracking
		plan.LeftOut, err = n.leftOut(ctx, d)
	} else if plan.Base == "" {
		plan.Base, err = n.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
		if foundNothing(err) {
			return plan, fmt.Errorf("%s has no commit to start a branch from; make one first", n.dir)
		}
	}
	// Later readings cannot ask the remote, and would count from what they take for the default branch.
	if d.tracking != n.known.defaultBranch().tracking || !strings.HasPrefix(plan.Base, "refs/") {
		plan.CountFrom = plan.Base
	}
	return plan, err
}

func (r runner) leftOut(ctx context.Context, d defaultBranch) (LeftOut, error) {
	if d.local == "" {
		return LeftOut{}, nil
	}
	out, err := r.run(ctx, "rev-list", "--count", d.local, "--not", d.tracking, "--")
	commits, _ := strconv.Atoi(out) // it is empty only with an error
	return LeftOut{commits, shortName(d.local), shortName(d.tracking)}, err
}

// hasRef leaves it to the command that comes next to report a git that fails.
func (r runner) hasRef(ctx context.Context, name string) bool {
	_, err := r.run(ctx, "show-ref", "--verify", "--quiet", name)
	return err == nil
}

// FreeBranch returns name, numbered if a branch or a tag has it.
func (p Program) FreeBranch(ctx context.Context, c Checkout, name string) string {
	return firstFree(name, func(name string) bool { return p.at(c.Root).hasName(ctx, name) })
}

func firstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

// hasName reports whether a branch, a remote's branch or a tag has the name. Creating the branch reports a git that fails.
func (r runner) hasName(ctx context.Context, name string) bool {
	taken, _ := r.run(ctx, "for-each-ref", "--count=1", local+name, remote+"*/"+name, remote+name, "refs/tags/"+name)
	return taken != ""
}
