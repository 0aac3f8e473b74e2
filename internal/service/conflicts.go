package service

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/tool/git"
	"perch/sessions"
)

// WithBase stands for a session's base in a Conflict.
const WithBase = "base"

// Conflict is a trial merge that fails.
type Conflict struct {
	// With is WithBase, or another session's id.
	With  string   `json:"with"`
	Files []string `json:"files"`
}

// trialKey is all that a checkout's trial depends on. Its position changes when its base moves.
type trialKey struct {
	checkout git.Checkout
	snapshot git.Snapshot
	position git.Position
}

// conflictFinder merges each session's work, on trial, with its base and with the other sessions of its repository.
type conflictFinder struct {
	state     *State
	snapshots *snapshotter

	bySession latest.Value[map[sessions.ID][]Conflict]
	// failures has, for a session with a trial merge that git could not make, the first cause.
	failures latest.Value[map[sessions.ID]string]
	// trials and merges are the results of the last round, so that a change in one checkout repeats only its own.
	trials map[trialKey]outcome[git.Trial]
	merges map[[2]trialKey]outcome[[]string]
}

// outcome is a result, or why there is none.
type outcome[T any] struct {
	value T
	err   error
}

func (f *conflictFinder) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		var last map[sessions.ID]trialKey
		for range latest.Changes(ctx, &f.snapshots.current, &f.snapshots.places, f.state.Stats) {
			keys := f.keys()
			if maps.Equal(keys, last) {
				continue
			}
			last = keys
			found, failures := f.find(ctx, keys)
			if !reflect.DeepEqual(found, f.bySession.Get()) {
				f.bySession.Set(found)
			}
			if !maps.Equal(failures, f.failures.Get()) {
				f.failures.Set(failures)
			}
		}
	})
}

func (f *conflictFinder) keys() map[sessions.ID]trialKey {
	keys, snapshots, stats := map[sessions.ID]trialKey{}, f.snapshots.current.Get(), f.state.Stats.Get()
	for id, p := range f.snapshots.places.Get() {
		if snapshot := snapshots[p.checkout]; snapshot.Head != "" {
			keys[id] = trialKey{p.checkout, snapshot, stats[id].Position}
		}
	}
	return keys
}

func (f *conflictFinder) find(ctx context.Context, keys map[sessions.ID]trialKey) (found map[sessions.ID][]Conflict, failures map[sessions.ID]string) {
	found, failures = map[sessions.ID][]Conflict{}, map[sessions.ID]string{}
	trials, merges := map[trialKey]outcome[git.Trial]{}, map[[2]trialKey]outcome[[]string]{}
	store, err := f.snapshots.store()
	if err != nil {
		return found, failures
	}
	add := func(id sessions.ID, with string, files []string, err error) {
		if len(files) > 0 {
			found[id] = append(found[id], Conflict{with, files})
		}
		if err != nil && failures[id] == "" {
			failures[id] = err.Error()
		}
	}
	ids := slices.Sorted(maps.Keys(keys))
	for _, id := range ids {
		key := keys[id]
		trial, err := reuse(f.trials, trials, key, func() (git.Trial, error) { return store.Try(ctx, key.checkout, key.snapshot) })
		add(id, WithBase, trial.WithBase, err)
	}
	for i, id := range ids {
		for _, other := range ids[i+1:] {
			a, b := keys[id], keys[other]
			files, err := reuse(f.merges, merges, [2]trialKey{a, b}, func() ([]string, error) {
				if a.checkout == b.checkout || a.checkout.Repository() != b.checkout.Repository() {
					return nil, nil
				}
				return store.Conflicts(ctx, a.checkout, trials[a].value, trials[b].value)
			})
			add(id, string(other), files, err)
			add(other, string(id), files, err)
		}
	}
	f.trials, f.merges = trials, merges
	return found, failures
}

// reuse returns the result for a key from this round or the last, or else computes it. It keeps even a failure, which would only recur.
func reuse[K comparable, V any](last, this map[K]outcome[V], key K, compute func() (V, error)) (V, error) {
	result, found := this[key]
	if !found {
		result, found = last[key]
	}
	if !found {
		result.value, result.err = compute()
	}
	this[key] = result
	return result.value, result.err
}
