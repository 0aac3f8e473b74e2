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

// Changes reads the changes in the checkout that a session is in now, which need not be the one that it started in.
func (a *Actions) Changes(ctx context.Context, id sessions.ID, since git.Since) (git.Changes, error) {
	dir, err := a.workingFolder(id)
	if err != nil {
		return git.Changes{}, err
	}
	checkout, ok := git.Find(dir)
	if !ok {
		return git.Changes{}, fmt.Errorf("%s is not in a git repository", dir)
	}
	program, err := FindGit(a.config.Env())
	if err != nil {
		return git.Changes{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, changesTimeLimit)
	defer cancel()
	return program.Changes(ctx, checkout, since)
}

// workingFolder follows a worktree that has moved since the session last said where it is.
func (a *Actions) workingFolder(id sessions.ID) (string, error) {
	was, err := a.Find(string(id))
	dir := cmp.Or(was.Status.Cwd, was.Dir)
	if err != nil || persist.CheckFolder(dir) == nil {
		return dir, err
	}
	refreshErr := a.config.Worktrees.Refresh()
	now, err := a.Find(string(id))
	if _, inWorktree := a.config.Worktrees.Holding(now.Dir); inWorktree {
		dir = now.Dir
	}
	if err = cmp.Or(err, persist.CheckFolder(dir)); err != nil {
		return "", errors.Join(err, refreshErr)
	}
	return dir, nil
}
