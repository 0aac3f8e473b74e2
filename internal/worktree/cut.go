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

	"perch/internal/git"
	"perch/internal/plain"
	"perch/persist"
)

// maxSlug keeps a folder's name within 255 bytes in any script.
const maxSlug = 40

// Request asks for a worktree. The zero Request asks for none.
type Request struct {
	// Branch is the name of the branch to cut.
	Branch string `json:"branch,omitempty"`
	// For, if set, is the lasting id of a card or an issue. The worktree that was cut for
	// it before is used again, whatever Branch its present title gives.
	For string `json:"for,omitempty"`
	// Follow, if set, is the remote branch to work on, in place of a new one from the default branch. A
	// local branch that stands for it is used, and so is any checkout that has that one, whoever made it.
	Follow git.Upstream `json:"-"`
	// Foreign says that the branch to follow is a stranger's.
	Foreign bool `json:"-"`
}

// Cut is the answer to a Request.
type Cut struct {
	Worktree
	// Start is the folder in it that matches the one that it was asked for from.
	Start string
	// Reused says that it was there already.
	Reused bool
	// Stale is why the default branch could not be fetched first, if it could not.
	Stale error
}

// Cut makes a worktree beside the checkout that holds dir, on a new branch from the up-to-date
// default one. That checkout is left as it is. If Cut fails, there is no new folder or branch.
// No removal can take the worktree until leave is called.
func (s *Store) Cut(ctx context.Context, program git.Program, dir string, request Request) (cut Cut, leave func(), err error) {
	if err := persist.CheckFolder(dir); err != nil {
		return cut, nil, err
	}
	source, relative, ok := git.Locate(dir)
	if !ok {
		return cut, nil, fmt.Errorf("%s is not in a git repository, so it can have no worktree", dir)
	}
	end, err := s.cuts.Take(ctx, source.Repository())
	if err != nil {
		return cut, nil, err
	}
	defer end()
	if err := s.Refresh(); err != nil {
		return cut, nil, err
	}
	list := s.list.Get()
	if i := slices.IndexFunc(list, func(w Worktree) bool {
		return request.For != "" && w.For == request.For && w.Source == source.Main().Root
	}); i >= 0 {
		cut, leave, err = s.reuse(ctx, program, list[i])
	} else if request.Follow != (git.Upstream{}) {
		cut, leave, err = s.follow(ctx, program, source, request)
	} else {
		cut, leave, err = s.branchOff(ctx, program, source, request)
	}
	if cut.Start = filepath.Join(cut.Dir, relative); !exists(cut.Start) {
		cut.Start = cut.Dir
	}
	return cut, leave, err
}

// reuse checks a worktree out again if its folder was deleted, as its branch may hold work.
func (s *Store) reuse(ctx context.Context, program git.Program, w Worktree) (Cut, func(), error) {
	leave, err := s.Enter(w.Dir)
	if err == nil && !exists(w.Dir) {
		if err = program.RestoreWorktree(ctx, w.inGit(), w.Dir); err != nil {
			leave()
			return Cut{}, nil, fmt.Errorf("the worktree at %s is gone, and cannot be put back: %w", w.Dir, err)
		}
	}
	return Cut{Worktree: w, Reused: true}, leave, err
}

func (s *Store) branchOff(ctx context.Context, program git.Program, source git.Checkout, request Request) (Cut, func(), error) {
	if err := program.CheckNewBranch(ctx, source, request.Branch); err != nil {
		return Cut{}, nil, err
	}
	base, err := program.FetchBase(ctx, source)
	if err != nil {
		return Cut{}, nil, err
	}
	cut, leave, err := s.make(ctx, program, source, request, base.Ref)
	cut.Stale = base.Stale
	return cut, leave, err
}

func (s *Store) follow(ctx context.Context, program git.Program, source git.Checkout, request Request) (Cut, func(), error) {
	own, err := program.Follower(ctx, source, request.Follow, request.Branch)
	if err != nil {
		return Cut{}, nil, err
	}
	if own.Checkout != "" {
		leave, err := s.Enter(own.Checkout)
		return Cut{Worktree: Worktree{Dir: own.Checkout, Branch: own.Name}, Reused: true}, leave, err
	}
	base, err := program.FetchUpstream(ctx, source, request.Follow)
	if err != nil {
		return Cut{}, nil, err
	}
	if own.Name != "" {
		program.FastForward(ctx, source, own.Name, base)
		request.Branch = own.Name
		return s.make(ctx, program, source, request, "")
	}
	cut, leave, err := s.make(ctx, program, source, request, base)
	if err != nil {
		return Cut{}, nil, err
	}
	if err := program.SetUpstream(ctx, source, cut.Branch, request.Follow); err != nil {
		leave()
		return Cut{}, nil, errors.Join(err, s.Undo(ctx, program, cut))
	}
	return cut, leave, nil
}

// make cuts the branch from base or, without one, borrows the branch that exists.
func (s *Store) make(ctx context.Context, program git.Program, source git.Checkout, request Request, base string) (_ Cut, leave func(), err error) {
	w := Worktree{
		ID: ID(persist.NewID(8)), Branch: request.Branch, Borrowed: base == "", Source: source.Main().Root, For: request.For, Foreign: request.Foreign,
	}
	if w.Dir, err = makeFolder(w.Source + "-" + cmp.Or(plain.Slug(w.Branch, maxSlug), "worktree")); err != nil {
		return Cut{}, nil, fmt.Errorf("make a folder for the worktree: %w", err)
	}
	made, err := program.AddWorktree(ctx, source, w.Dir, w.Branch, base, string(w.ID))
	if err != nil {
		return Cut{}, nil, err
	}
	w.GitDir = made.GitDir
	leave, err = s.Enter(w.Dir)
	if err == nil {
		if err = s.change(func(list []Worktree) []Worktree { return append(list, w) }); err != nil {
			leave()
		}
	}
	if err != nil {
		return Cut{}, nil, errors.Join(err, s.erase(ctx, program, w, true))
	}
	return Cut{Worktree: w}, leave, nil
}

// Undo takes back a Cut whose session never started.
func (s *Store) Undo(ctx context.Context, program git.Program, cut Cut) error {
	if cut.Reused {
		return nil
	}
	return s.erase(ctx, program, cut.Worktree, true)
}

// makeFolder numbers the name if it is taken.
func makeFolder(name string) (string, error) {
	for dir, n := name, 2; ; dir, n = fmt.Sprintf("%s-%d", name, n), n+1 {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
