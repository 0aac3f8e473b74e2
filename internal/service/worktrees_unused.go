package service

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/worktree"
	"perch/persist"
)

// followUnused keeps the list of unused worktrees up to date until ctx ends. It runs git only when one becomes unused.
func (svc *Worktrees) followUnused(ctx context.Context) {
	resolve := resolver() // sessions change far more often than their folders
	var unused []WorktreeDetails
	var outdated int
	for range latest.Changes(ctx, svc.state.Worktrees, svc.state.Sessions, &svc.outdated, leases{svc.store}) {
		if now := svc.outdated.Get(); now != outdated {
			unused, outdated = nil, now
		}
		unused = svc.findUnused(ctx, unused, resolve)
		if !reflect.DeepEqual(unused, svc.unused.Get()) {
			svc.unused.Set(unused)
		}
	}
}

// leases changes when a start or a close is done with a worktree.
type leases struct{ store *worktree.Store }

func (l leases) Changed() <-chan struct{} {
	_, released := l.store.Acquired()
	return released
}

// findUnused inspects only the worktrees that are not among the known.
func (svc *Worktrees) findUnused(ctx context.Context, known []WorktreeDetails, resolve func(string) string) (unused []WorktreeDetails) {
	report := func(err error) {
		svc.problems.report("worktrees", err, "Worktrees may be offered for removal when they need not be.")
	}
	trees := svc.state.Worktrees.Get()
	before, _ := svc.store.Acquired() // on both sides of the list, to miss neither a start nor a close
	list := svc.state.Sessions.Get()
	after, _ := svc.store.Acquired()
	here := sync.OnceValue(svc.locateSessions)
	for _, w := range trees {
		i := slices.IndexFunc(known, func(d WorktreeDetails) bool { return d.Worktree == w })
		switch occupied := len(occupants(w, list, resolve)) > 0; {
		case svc.manager.Unknown() != nil:
		case occupied && w.Kept:
			report(svc.store.Keep(w.ID, false))
		case occupied && persist.CheckFolder(w.Dir) != nil:
			report(svc.store.Refresh()) // its sessions follow it if it has moved
		case occupied || w.Kept || slices.ContainsFunc(slices.Concat(before, after), w.Contains):
		case i >= 0:
			unused = append(unused, known[i])
		case w.Vanished() || len(here().in(w)) > 0:
		default:
			report(svc.store.Refresh()) // the session may have moved or removed it
			if slices.Contains(svc.state.Worktrees.Get(), w) {
				unused = append(unused, svc.inspect(ctx, w, here()))
			}
		}
	}
	return unused
}
