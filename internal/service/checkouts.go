package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"sync/atomic"
	"time"

	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

const changesTimeLimit = 30 * time.Second

// Checkouts works on a session's git checkout, which need not be the one that it started in.
type Checkouts struct {
	state     *State
	accounts  *Accounts
	worktrees *Worktrees
	turns     *turnLog
	monitor   *git.Monitor

	lastPatch atomic.Uint32 // the checksum of the last that was read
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
	dir, err := c.Top(ctx, r.Session)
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
	var changes git.Changes
	if r.Since == git.LastPrompt {
		changes, err = c.turns.changes(ctx, r.Session, checkout, r.Context)
	} else {
		changes, err = program.Changes(ctx, checkout, r.Since, r.Context)
	}
	if sum := crc32.ChecksumIEEE(changes.Patch); c.lastPatch.Swap(sum) != sum { // so that the tile and the main button agree with the diff
		c.monitor.RefreshCheckout(checkout)
	}
	return changes, err
}

// Top returns the top of a session's checkout or, outside a repository, its folder.
func (c *Checkouts) Top(_ context.Context, id sessions.ID) (string, error) {
	_, top, err := c.folders(id)
	return top, err
}

// folders returns a session's working folder, and its Top. It follows a worktree that has moved since the session last said where it is.
func (c *Checkouts) folders(id sessions.ID) (working, top string, err error) {
	s, err := c.state.Session(id)
	if err != nil {
		return "", "", err
	}
	working = cmp.Or(s.Status.Cwd, s.Dir)
	if persist.CheckFolder(working) != nil {
		refreshErr := c.worktrees.store.Refresh()
		s, err = c.state.Session(id)
		if _, inWorktree := c.worktrees.store.Containing(s.Dir); inWorktree {
			working = s.Dir
		}
		if err := cmp.Or(err, persist.CheckFolder(working)); err != nil {
			return "", "", errors.Join(err, refreshErr)
		}
	}
	return working, checkoutRoot(gitFolder(s.Dir, working)), nil
}

// commandFolder is where a session's commands run: its own folder, unless its agent has gone to another worktree of the same repository.
func commandFolder(own, working string) string {
	first, inRepository := git.Find(own)
	if now, found := git.Find(working); inRepository && found && now.Root != first.Root && now.Repository() == first.Repository() {
		return now.Root
	}
	return own
}

// gitFolder is where a session's changes are shown and committed from. That is its commandFolder, whatever submodule or
// other repository its agent looks into. Only a session that began in no repository is followed into one.
func gitFolder(own, working string) string {
	if _, inRepository := git.Find(own); inRepository {
		return commandFolder(own, working)
	}
	return cmp.Or(working, own)
}

// checkoutRoot returns the top of dir's checkout, or dir if it is in none.
func checkoutRoot(dir string) string {
	if c, found := git.Find(dir); found {
		return c.Root
	}
	return persist.Resolve(dir)
}
