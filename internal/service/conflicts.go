package service

import (
	"context"
	"log/slog"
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
	log       *slog.Logger

	bySession latest.Value[map[sessions.ID][]Conflict]
	// trials and merges are the results of the last round, so that a change in one checkout repeats only its own.
	trials map[trialKey]git.Trial
	merges map[[2]trialKey][]string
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
			if found := f.find(ctx, keys); !reflect.DeepEqual(found, f.bySession.Get()) {
				f.bySession.Set(found)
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

func (f *conflictFinder) find(ctx context.Context, keys map[sessions.ID]trialKey) map[sessions.ID][]Conflict {
	found, trials, merges := map[sessions.ID][]Conflict{}, map[trialKey]git.Trial{}, map[[2]trialKey][]string{}
	store, err := f.snapshots.store()
	if err != nil {
		return found
	}
	add := func(id sessions.ID, with string, files []string) {
		if len(files) > 0 {
			found[id] = append(found[id], Conflict{with, files})
		}
	}
	ids := slices.Sorted(maps.Keys(keys))
	for _, id := range ids {
		key := keys[id]
		trial, err := reuse(f.trials, trials, key, func() (git.Trial, error) { return store.Try(ctx, key.checkout, key.snapshot) })
		f.logFailure(key, err)
		add(id, WithBase, trial.WithBase)
	}
	for i, id := range ids {
		for _, other := range ids[i+1:] {
			a, b := keys[id], keys[other]
			files, err := reuse(f.merges, merges, [2]trialKey{a, b}, func() ([]string, error) {
				if a.checkout == b.checkout || a.checkout.Repository() != b.checkout.Repository() {
					return nil, nil
				}
				return store.Conflicts(ctx, a.checkout, trials[a], trials[b])
			})
			f.logFailure(a, err)
			add(id, string(other), files)
			add(other, string(id), files)
		}
	}
	f.trials, f.merges = trials, merges
	return found
}

func (f *conflictFinder) logFailure(key trialKey, err error) {
	if err != nil {
		f.log.Debug("no trial merge", "root", key.checkout.Root, "error", err)
	}
}

// reuse returns the value for a key from this round or the last, or else computes it. It keeps even a failure's, which would only recur.
func reuse[K comparable, V any](last, this map[K]V, key K, compute func() (V, error)) (value V, err error) {
	value, found := this[key]
	if !found {
		value, found = last[key]
	}
	if !found {
		value, err = compute()
	}
	this[key] = value
	return value, err
}
