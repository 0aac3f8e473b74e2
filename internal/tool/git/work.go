package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"perch/internal/base/plain"
)

// hookTimeout is for a command whose hooks may run a whole test suite.
const hookTimeout = time.Hour

// WarningPrefix begins each line that Work prints about something which it had to leave out.
const WarningPrefix = "perch: "

// Work is a checkout in which to commit, merge or push, as the user's own git would. Nothing that it does is forced.
type Work struct {
	Program  Program
	Checkout Checkout
	// Print gets each line that git and its hooks write, on the caller's goroutine.
	Print func(line string)
	// CheckIdle is asked just before a checkout's files change, and can refuse.
	CheckIdle func(Checkout) error
}

func (w Work) runner() runner { return w.Program.at(w.Checkout.Root) }

// show runs a command that may have hooks, and prints its output as it comes.
func (w Work) show(ctx context.Context, r runner, args ...string) error {
	from, to := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- r.withLimit(hookTimeout).exec(ctx, to, to, args)
		to.Close()
	}()
	for output := bufio.NewReader(from); ; {
		line, _, err := output.ReadLine() // a long one comes in parts
		if err != nil {
			break
		}
		w.Print(withoutCredentials(string(line)))
	}
	if err := <-done; err != nil {
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	return nil
}

// start reads the checkout and its base, and refuses one that git is in the middle of something in.
func (w Work) start(ctx context.Context) (tree, target, error) {
	if err := w.Checkout.checkFinished(); err != nil {
		return tree{}, target{}, err
	}
	t, err := w.runner().tree(ctx, w.Program.workPaths()...)
	if err != nil {
		return t, target{}, err
	}
	base, err := w.runner().target(ctx, w.Checkout, t.branch)
	switch {
	case err != nil:
	case t.unborn():
		err = errors.New("the branch has no commits yet")
	case t.branch == detached:
		err = errors.New("no branch is checked out; create one with git switch -c NAME")
	case len(base.known) == 0:
		err = fmt.Errorf("the branch %s has no base", t.branch)
	}
	return t, base, err
}

func (c Checkout) checkFinished() error {
	if what := c.unfinished(); what != "" {
		return fmt.Errorf("a %s is unfinished in %s; finish or abort that first", what, c.Root)
	}
	return nil
}

// Commit commits every change, untracked files included. If that fails, the index is as it was.
func (w Work) Commit(ctx context.Context, message string) error {
	r := w.runner()
	if strings.TrimSpace(message) == "" {
		return errors.New("a commit needs a message")
	}
	merging := w.Checkout.unfinished() == "merge"
	if err := w.Checkout.checkFinished(); err != nil && !merging {
		return err
	}
	// Adding these would count their conflict markers as the resolution.
	if files, err := r.unresolved(ctx); err != nil || len(files) > 0 {
		return cmp.Or(err, fmt.Errorf("resolve the conflicts in %s and git add them first", listFiles(files)))
	}
	if t, err := r.tree(ctx); err != nil || !t.dirty && !merging {
		return cmp.Or(err, errors.New("there is nothing to commit"))
	}
	if err := w.CheckIdle(w.Checkout); err != nil {
		return err
	}
	before, err := r.lookUp(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	staged, stagedErr := r.run(ctx, "write-tree")
	if err := cmp.Or(err, stagedErr); err != nil {
		return err
	}
	if err = w.show(ctx, r, "add", "--all"); err == nil {
		err = w.show(ctx, r.withInput(message), "commit", "--cleanup=whitespace", "--file=-")
	}
	if err == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if now, headErr := r.lookUp(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); headErr != nil || now != before {
		return fmt.Errorf("the commit may have been made, but %w", err)
	}
	_, undoErr := r.run(ctx, "reset", "--quiet", staged, "--", ".")
	return errors.Join(fmt.Errorf("nothing was committed: %w", err), undoErr)
}

func (r runner) unresolved(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "diff-files", "--name-only", "--diff-filter=U", "-z")
	return slices.Compact(slices.Collect(records(out))), err
}

func listFiles(names []string) string {
	const most = 10
	list := plain.Visible(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// Pushed is a branch as Push left it in a remote.
type Pushed struct {
	Remote, Branch, Commit string
	// Base is the name of its base there.
	Base string
}

// Push sends the branch to one of the same name in its remote. It never pushes the base.
func (w Work) Push(ctx context.Context) (Pushed, error) {
	r := w.runner()
	t, base, err := w.start(ctx)
	if err != nil {
		return Pushed{}, err
	}
	subjects, err := r.subjects(ctx, base)
	settings, settingsErr := r.settings(ctx, `^(branch\..*\.(remote|pushremote|merge)|remote\.(pushdefault|origin\.url))$`)
	own, ref := "branch."+t.branch, local+t.branch
	switch {
	case cmp.Or(err, settingsErr) != nil:
		return Pushed{}, cmp.Or(err, settingsErr)
	case ref == base.local || ref == base.upstream.Ref:
		return Pushed{}, fmt.Errorf("%s is the base itself; put the work on a branch with git switch -c NAME", t.branch)
	case base.upstream.Remote == "":
		return Pushed{}, fmt.Errorf("its base, %s, is in no remote; push that first", base.name())
	case len(subjects) == 0:
		return Pushed{}, fmt.Errorf("%s has no commits that %s lacks", t.branch, base.name())
	}
	to := base.upstream.Remote
	if settings[own+".merge"] == ref {
		to = settings[own+".remote"]
	} else if settings["remote.origin.url"] != "" {
		to = "origin"
	}
	to = cmp.Or(settings[own+".pushremote"], settings["remote.pushdefault"], to)
	if t.dirty {
		w.Print(WarningPrefix + "uncommitted changes are left out")
	}
	pushed := Pushed{Remote: to, Branch: t.branch, Commit: t.commit, Base: shortName(base.upstream.Ref)}
	return pushed, w.show(ctx, r, "push", "--set-upstream", "--", to, ref+":"+ref)
}

// Subjects returns those of the branch's own commits, oldest first.
func (w Work) Subjects(ctx context.Context) ([]string, error) {
	_, base, err := w.start(ctx)
	if err != nil {
		return nil, err
	}
	return w.runner().subjects(ctx, base)
}

func (r runner) subjects(ctx context.Context, base target) ([]string, error) {
	out, err := r.run(ctx, slices.Concat([]string{"rev-list", "--no-merges", "--reverse", "--no-commit-header", "--format=%s", "HEAD", "--not"}, base.known, []string{"--"})...)
	return lines(out), err
}
