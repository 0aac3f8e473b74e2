package service

import (
	"context"

	"perch/internal/tool/git"
)

// snapshotter takes snapshots of checkouts.
type snapshotter struct {
	dir      string
	accounts *Accounts
}

func (t *snapshotter) store() (git.Snapshots, error) {
	program, err := t.accounts.git()
	return git.Snapshots{Program: program, Dir: t.dir}, err
}

func (t *snapshotter) take(ctx context.Context, c git.Checkout) (git.Snapshot, error) {
	store, err := t.store()
	if err != nil {
		return git.Snapshot{}, err
	}
	return store.Take(ctx, c)
}
