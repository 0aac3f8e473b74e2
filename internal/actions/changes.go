package actions

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"perch/internal/git"
	"perch/sessions"
)

const changesTimeLimit = 30 * time.Second

// Changes reads the changes in the checkout that a session is in now, which need not be the one that it started in.
func (a *Actions) Changes(ctx context.Context, id sessions.ID, since git.Since) (git.Changes, error) {
	s, err := a.Find(string(id))
	if err != nil {
		return git.Changes{}, err
	}
	dir := cmp.Or(s.Status.Cwd, s.Dir)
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
