package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

const changesTimeLimit = 30 * time.Second

// Checkouts works on the git checkout that a session is in now, which need not be the one that it started in.
type Checkouts struct {
	state     *State
	accounts  *Accounts
	worktrees *Worktrees
	turns     *turnLog
}

// ChangesQuery says which of a session's changes to read.
type ChangesQuery struct {
	Session sessions.ID `json:"session"`
	Since   git.Since   `json:"since"`
	// Context is how many unchanged lines go on each side of a change. Zero is the usual three.
	Context int `json:"context,omitempty"`
}

// Changes reads the changes in a session's checkout.
func (c *Checkouts) Changes(ctx context.Context, r ChangesQuery) (git.Changes, error) {
	dir, err := c.workingFolder(r.Session)
	if err != nil {
		return git.Changes{}, err
	}
	checkout, ok := git.Find(dir)
	if !ok {
		return git.Changes{}, fmt.Errorf("%s is not in a git repository", dir)
	}
	program, err := c.accounts.git()
	if err != nil {
		return git.Changes{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, changesTimeLimit)
	defer cancel()
	if r.Since == git.LastPrompt {
		return c.turns.changes(ctx, r.Session, checkout, r.Context)
	}
	return program.Changes(ctx, checkout, r.Since, r.Context)
}

// workingFolder follows a worktree that has moved since the session last said where it is.
func (c *Checkouts) workingFolder(id sessions.ID) (string, error) {
	was, err := c.state.Session(id)
	dir := cmp.Or(was.Status.Cwd, was.Dir)
	if err != nil || persist.CheckFolder(dir) == nil {
		return dir, err
	}
	refreshErr := c.worktrees.store.Refresh()
	now, err := c.state.Session(id)
	if _, inWorktree := c.worktrees.store.Containing(now.Dir); inWorktree {
		dir = now.Dir
	}
	if err := cmp.Or(err, persist.CheckFolder(dir)); err != nil {
		return "", errors.Join(err, refreshErr)
	}
	return dir, nil
}
