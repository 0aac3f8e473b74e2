package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"perch/internal/base/confine"
	"perch/internal/base/plain"
	"perch/internal/tool/git"
	"perch/persist"
)

// maxSlug keeps a folder's name within 255 bytes in any script.
const maxSlug = 40

// Request asks for a worktree. The zero Request asks for none.
type Request struct {
	// Branch is a branch that exists, here or in a remote, or else one to create.
	Branch string `json:"branch,omitempty"`
	// Numbered says that the branch must be new, and gets a number if its name is taken.
	Numbered bool `json:"numbered,omitempty"`
	// Base, if set, is the branch, tag or commit to start it from, in place of the default branch.
	Base string `json:"base,omitempty"`
	// For, if set, is the lasting id of a card or an issue. The worktree that was created
	// for it before is used again, whatever Branch its present title gives.
	For string `json:"for,omitempty"`
	// Follow, if set, is the remote branch to work on, in place of a new one from the default branch. A
	// local branch that stands for it is used, and so is any checkout that has that one, whoever made it.
	Follow git.Upstream `json:"-"`
	// Foreign says that the branch to follow is a stranger's.
	Foreign bool `json:"-"`
	// Session and Workspace are those that ask. A session that asks again gets the same worktree.
	Session, Workspace string `json:"-"`
	// Folder, if set, is where a new worktree goes, instead of beside the repository.
	Folder string `json:"-"`
}

// Created is the answer to a Request.
type Created struct {
	Worktree
	// Start is the folder in it that matches the one that it was asked for from.
	Start string
	// Reused says that it was there already.
	Reused bool
	// FetchErr is why its branch or base could not be fetched first, if it could not.
	FetchErr error
	// LeftOut is the commits on the local default branch that it lacks.
	LeftOut git.LeftOut
	// HookErr, SubmodulesErr and KeysErr are why its post-checkout hook, filling its submodules, and sharing git-crypt's keys did not succeed.
	HookErr, SubmodulesErr, KeysErr error
	// CommitLost says that it was made again without its old commit, which git no longer has.
	CommitLost bool
}

// Create makes a worktree of the repository that holds dir, whose checkouts are left as
// they are. If Created fails, there is no new folder or branch. No removal can take the
// worktree until release is called.
func (s *Store) Create(ctx context.Context, program git.Program, dir string, request Request) (created Created, release func(), err error) {
	if err := persist.CheckFolder(dir); err != nil {
		return created, nil, err
	}
	source, relative, err := program.Open(ctx, dir)
	if err != nil {
		return created, nil, err
	}
	end, err := s.repoLocks.Lock(ctx, source.Repository())
	if err != nil {
		return created, nil, err
	}
	defer end()
	if err := s.Refresh(); err != nil {
		return created, nil, err
	}
	list := s.list.Get()
	if i := slices.IndexFunc(list, func(w Worktree) bool {
		same := request.For != "" && w.For == request.For || request.Session != "" && w.Session == request.Session
		return same && w.inGit().Repository() == source.Repository()
	}); i >= 0 {
		created, release, err = s.reuse(ctx, program, list[i])
		if err == nil && created.NeedsSetup && created.Session == request.Session { // a crash may have come first
			created.SubmodulesErr = created.fillSubmodules(ctx, program)
		}
	} else if request.Follow != (git.Upstream{}) {
		created, release, err = s.follow(ctx, program, source, request)
	} else {
		created, release, err = s.onBranch(ctx, program, source, request)
	}
	created.Start = filepath.Join(created.Dir, relative)
	if !exists(created.Start) {
		created.Start = created.Dir
	}
	return created, release, err
}

// reuse checks a worktree out again if its folder was deleted, as its branch may hold work.
func (s *Store) reuse(ctx context.Context, program git.Program, w Worktree) (Created, func(), error) {
	created := Created{Worktree: w, Reused: true}
	release, err := s.Acquire(w.Dir)
	if err != nil || !missing(w.Dir) {
		return created, release, err
	}
	if _, err = w.inGit().Checkout(); err == nil {
		err = s.edit(w.ID, func(w *Worktree) { w.NeedsSetup = true })
	}
	if err == nil {
		err = program.RestoreWorktree(ctx, w.inGit(), w.Dir)
	}
	if err != nil {
		release()
		return Created{}, nil, fmt.Errorf("the worktree at %s is gone, and cannot be put back: %w", w.Dir, err)
	}
	created.SubmodulesErr = w.fillSubmodules(ctx, program)
	return created, release, nil
}

func (w Worktree) fillSubmodules(ctx context.Context, program git.Program) error {
	switch {
	case !w.inGit().HasSubmodules():
		return nil
	case w.Foreign:
		return errors.New("their addresses come from someone else's fork, so check .gitmodules first")
	}
	return program.FillSubmodules(ctx, w.Dir)
}

func (s *Store) onBranch(ctx context.Context, program git.Program, source git.Checkout, request Request) (Created, func(), error) {
	planBranch := program.PlanBranch
	if request.Numbered {
		planBranch = program.PlanNewBranch
	}
	plan, err := planBranch(ctx, source, request.Branch, request.Base)
	if err != nil {
		return Created{}, nil, err
	}
	if plan.Checkout == "" {
		return s.make(ctx, program, source, request, plan)
	}
	if w, ours := s.Containing(filepath.Clean(plan.Checkout)); ours && w.Dir == filepath.Clean(plan.Checkout) {
		return s.reuse(ctx, program, w)
	}
	if missing(plan.Checkout) {
		return Created{}, nil, fmt.Errorf("the branch %s is checked out in %s, which is gone; run git worktree prune", plan.Branch, plan.Checkout)
	}
	return Created{}, nil, fmt.Errorf("the branch %s is checked out in %s already; start the session there, or choose another name", plan.Branch, plan.Checkout)
}

func (s *Store) follow(ctx context.Context, program git.Program, source git.Checkout, request Request) (Created, func(), error) {
	own, err := program.TrackingBranch(ctx, source, request.Follow, request.Branch)
	if err != nil {
		return Created{}, nil, err
	}
	if own.Checkout != "" {
		release, err := s.Acquire(own.Checkout)
		return Created{Worktree: Worktree{Dir: own.Checkout, Branch: own.Name}, Reused: true}, release, err
	}
	base, err := program.FetchUpstream(ctx, source, request.Follow)
	if err != nil {
		return Created{}, nil, err
	}
	if own.Name != "" {
		program.FastForward(ctx, source, own.Name, base)
		return s.make(ctx, program, source, request, git.Plan{Branch: own.Name})
	}
	return s.make(ctx, program, source, request, git.Plan{Branch: request.Branch, Base: base, Upstream: request.Follow})
}

// make gives a plan a new folder.
func (s *Store) make(ctx context.Context, program git.Program, source git.Checkout, request Request, plan git.Plan) (_ Created, release func(), err error) {
	w := Worktree{
		ID: ID(persist.NewID(8)), Branch: plan.Branch, ExistingBranch: plan.Base == "", Base: plan.CountFrom,
		For: request.For, Foreign: request.Foreign, Session: request.Session, Workspace: request.Workspace,
	}
	for _, r := range s.file.Current().Get().Removed { // a branch that was kept is still a stranger's
		w.Foreign = w.Foreign || w.ExistingBranch && r.Foreign && r.Head.Branch == w.Branch && r.inGit().Repository() == source.Repository()
	}
	w.Foreign = w.Foreign || s.isForeignBranch(source, plan.Base)
	if from, ours := s.Containing(source.Root); ours && from.Dir == source.Root && exists(from.Source) {
		w.Source = from.Source
	} else {
		w.Source, err = program.Source(ctx, source)
		if err != nil {
			return Created{}, nil, err
		}
	}
	prefix := program.WorktreePrefix(ctx, w.Source)
	if request.Folder != "" {
		prefix, err = prefixIn(request.Folder, w.Source)
	}
	if err == nil {
		w.Dir, err = s.makeFolder(prefix + cmp.Or(plain.Slug(w.Branch, maxSlug), "worktree"))
	}
	if err != nil {
		return Created{}, nil, fmt.Errorf("make a folder for the worktree: %w", err)
	}
	return s.add(ctx, program, source, w, plan)
}

// isForeignBranch reports whether ref is the branch of a worktree, present or removed, that has a stranger's files.
func (s *Store) isForeignBranch(source git.Checkout, ref string) bool {
	content := s.file.Current().Get()
	has := func(w Worktree) bool {
		return w.Foreign && "refs/heads/"+w.Branch == ref && w.inGit().Repository() == source.Repository()
	}
	return slices.ContainsFunc(content.Worktrees, has) || slices.ContainsFunc(content.Removed, func(r removed) bool { return has(r.Worktree) })
}

// add carries out a plan in w's folder, which is empty, and saves w.
func (s *Store) add(ctx context.Context, program git.Program, source git.Checkout, w Worktree, plan git.Plan) (_ Created, release func(), err error) {
	w.GitDir, w.NeedsSetup = "", true
	err = s.file.Change(func(content *saved) error {
		content.Adding = append(content.Adding, adding{w, plan.Base})
		return nil
	})
	if err != nil {
		return Created{}, nil, errors.Join(err, os.Remove(w.Dir))
	}
	added, err := program.AddWorktree(ctx, source, w.Dir, plan, string(w.ID))
	if err != nil {
		return Created{}, nil, errors.Join(err, s.endAdding(w))
	}
	w.GitDir = added.GitDir
	release, err = s.Acquire(w.Dir)
	if err != nil {
		return Created{}, nil, errors.Join(err, s.delete(ctx, program, w, plan.Base != ""))
	}
	created := Created{Worktree: w, FetchErr: plan.FetchErr, LeftOut: plan.LeftOut, HookErr: added.HookErr, KeysErr: added.KeysErr}
	// It is saved first, so that a crash during a long download leaves no worktree that Perch does not know.
	err = s.endAdding(w)
	if err == nil {
		created.SubmodulesErr = w.fillSubmodules(ctx, program)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		defer release()
		return Created{}, nil, errors.Join(err, s.delete(ctx, program, w, plan.Base != ""))
	}
	return created, release, nil
}

// Undo takes back a Created whose session never started.
func (s *Store) Undo(ctx context.Context, program git.Program, created Created) error {
	if created.Reused {
		return nil
	}
	return s.delete(ctx, program, created.Worktree, true)
}

// prefixIn makes the folder that the user chose for worktrees, and returns what their paths begin with.
// One that it makes inside the checkout is ignored, or git add would take the worktrees for submodules.
func prefixIn(folder, source string) (string, error) {
	folder = persist.Resolve(folder)
	isNew := missing(folder)
	err := confine.Check(folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o777)
	}
	if err == nil && isNew && contains(source, folder) {
		err = os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
	}
	return folder + string(filepath.Separator), err
}

// makeFolder numbers the name if it is taken.
func (s *Store) makeFolder(name string) (string, error) {
	for dir, n := name, 2; ; dir, n = fmt.Sprintf("%s-%d", name, n), n+1 {
		if slices.Contains(s.abandoned, dir) {
			continue
		}
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// missing is false for a path that cannot be read.
func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
