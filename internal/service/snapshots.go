package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"perch/internal/base/keylock"
	"perch/internal/base/latest"
	"perch/internal/feature/evidence"
	"perch/internal/tool/git"
	"perch/sessions"
)

const (
	// editSettle lets a burst of edits end before it is looked at.
	editSettle = 100 * time.Millisecond
	// After a snapshot a checkout is left alone for snapshotCooldown times as long, unless a turn begins or ends.
	snapshotCooldown = 5
	// What no snapshot has used for snapshotLife is deleted, at most once in pruneEvery.
	snapshotLife = 30 * 24 * time.Hour
	pruneEvery   = 24 * time.Hour
)

// place is where a session's commands run. Its checkout is zero outside a repository.
type place struct {
	dir      string
	checkout git.Checkout
}

func placeOf(s sessions.Session) place {
	p := place{dir: commandFolder(s.Dir, s.Status.Cwd)}
	if !s.Unplaced {
		p.checkout, _ = git.Find(p.dir)
	}
	return p
}

// snapshotKey is what is known of a session whose change means that its files may have changed.
type snapshotKey struct {
	changeKey
	commit         string
	dirty          bool
	added, removed int
}

// followedCheckout is one that has a session.
type followedCheckout struct {
	due  chan struct{}
	stop context.CancelFunc
	// watcher is set while a check's result depends on the files, if they can be watched. The checkout's lock guards it.
	watcher *git.Watcher
	// watched says that the watcher sees every edit.
	watched atomic.Bool
}

func (f *followedCheckout) refresh() {
	select {
	case f.due <- struct{}{}:
	default:
	}
}

func (f *followedCheckout) unwatch() {
	if f.watcher != nil {
		f.watcher.Close()
		f.watcher = nil
	}
}

// snapshotter keeps a recent snapshot of each session's checkout. At rest it does nothing.
type snapshotter struct {
	state    *State
	dir      string
	accounts *Accounts
	monitor  *git.Monitor
	records  latest.Reader[evidence.Records]
	log      *slog.Logger

	places   latest.Value[map[sessions.ID]place]
	followed latest.Value[map[git.Checkout]*followedCheckout]
	// current has a zero snapshot for a checkout that could not be read.
	current      latest.Value[map[git.Checkout]git.Snapshot]
	publishing   sync.Mutex // keeps changes to current in order
	watches      git.WatchBudget
	watchChanged latest.Value[struct{}] // set whenever a checkout's watched changes
	locks        keylock.Map            // one snapshot at a time of each checkout, so that an older one never replaces a newer
}

func (t *snapshotter) store() (git.Snapshots, error) {
	program, err := t.accounts.git()
	return git.Snapshots{Program: program, Dir: t.dir}, err
}

func (t *snapshotter) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		var keys map[sessions.ID]snapshotKey
		var pruned time.Time
		slots := make(chan struct{}, maxReaders)
		for range latest.Changes(ctx, t.state.Sessions, t.state.Focused, t.state.Stats) {
			if time.Since(pruned) > pruneEvery {
				pruned = time.Now()
				if err := (git.Snapshots{Dir: t.dir}).Prune(pruned.Add(-snapshotLife)); err != nil {
					t.log.Warn("old snapshots not deleted", "error", err)
				}
			}
			keys = t.follow(keys, func(c git.Checkout) *followedCheckout {
				ctx, stop := context.WithCancel(ctx)
				f := &followedCheckout{due: make(chan struct{}, 1), stop: stop}
				group.Go(func() { t.keepFresh(ctx, c, f, slots) })
				return f
			})
		}
	})
}

// follow refreshes the checkouts of the sessions that have moved on since they had some keys, and returns the new keys.
func (t *snapshotter) follow(was map[sessions.ID]snapshotKey, start func(git.Checkout) *followedCheckout) map[sessions.ID]snapshotKey {
	keys, places, followed := map[sessions.ID]snapshotKey{}, map[sessions.ID]place{}, map[git.Checkout]*followedCheckout{}
	before := t.followed.Get()
	for _, s := range t.state.Sessions.Get() {
		stats, p := t.state.Stats.Get()[s.ID], t.places.Get()[s.ID]
		keys[s.ID] = snapshotKey{changeKeyOf(s, t.state.Focused.Get()), stats.Position.Commit, stats.Dirty, stats.Added, stats.Removed}
		moved := keys[s.ID] != was[s.ID]
		if moved {
			p = placeOf(s)
		}
		places[s.ID] = p
		if p.checkout.Root == "" {
			continue
		}
		f := cmp.Or(followed[p.checkout], before[p.checkout])
		if f == nil {
			f = start(p.checkout)
		}
		followed[p.checkout] = f
		if moved {
			defer f.refresh()
		}
	}
	if !maps.Equal(places, t.places.Get()) {
		t.followed.Set(followed)
		t.places.Set(places)
	}
	for c, f := range before {
		if followed[c] == nil {
			f.stop()
		}
	}
	return keys
}

func (t *snapshotter) keepFresh(ctx context.Context, c git.Checkout, f *followedCheckout, slots chan struct{}) {
	defer func() {
		unlock, _ := t.locks.Lock(context.WithoutCancel(ctx), c.Root) // it fails only with its context
		defer unlock()
		f.unwatch()
	}()
	for received(ctx, f.due) && received(ctx, time.After(editSettle)) {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		began := time.Now()
		if _, err := t.take(ctx, c); err != nil {
			t.log.Debug("no snapshot", "root", c.Root, "error", err)
		}
		<-slots
		received(ctx, time.After(snapshotCooldown*time.Since(began)))
	}
}

// received reports whether the signal came before ctx ended.
func received[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}

// take makes a new snapshot, and publishes it.
func (t *snapshotter) take(ctx context.Context, c git.Checkout) (git.Snapshot, error) {
	return t.read(ctx, c, false)
}

// confirm is take, unless the checkout is watched and nothing was edited since the last snapshot.
func (t *snapshotter) confirm(ctx context.Context, c git.Checkout) (git.Snapshot, error) {
	return t.read(ctx, c, true)
}

func (t *snapshotter) read(ctx context.Context, c git.Checkout, trustWatch bool) (git.Snapshot, error) {
	if c.Root == "" {
		return git.Snapshot{}, errors.New("it is not in a git repository")
	}
	store, err := t.store()
	if err != nil {
		return git.Snapshot{}, err
	}
	unlock, err := t.locks.Lock(ctx, c.Root)
	if err != nil {
		return git.Snapshot{}, err
	}
	defer unlock()
	if f := t.followed.Get()[c]; f != nil {
		if last := t.current.Get()[c]; trustWatch && last.ID != "" && f.watcher != nil && f.watcher.Quiet() {
			return last, nil
		}
		select {
		case <-f.due: // this snapshot answers it too
		default:
		}
		t.watch(ctx, store.Program, c, f)
		defer func() {
			if ctx.Err() != nil {
				f.refresh()
			}
		}()
	}
	snapshot, err := store.Take(ctx, c)
	t.publish(c, snapshot)
	return snapshot, err
}

// watch has a checkout's files watched from now on, if one of its sessions has had a check.
func (t *snapshotter) watch(ctx context.Context, program git.Program, c git.Checkout, f *followedCheckout) {
	defer func() {
		if watched := f.watcher != nil; f.watched.Swap(watched) != watched {
			t.watchChanged.Set(struct{}{})
		}
	}()
	wanted := false
	for id, p := range t.places.Get() {
		wanted = wanted || p.checkout == c && t.records.Get().Runs[string(id)].State != ""
	}
	if !wanted {
		f.unwatch()
		return
	}
	var err error
	if f.watcher == nil {
		f.watcher, err = git.NewWatcher(c, &t.watches, f.refresh)
	}
	if err == nil {
		err = f.watcher.Reset(ctx, program)
	}
	if err != nil {
		t.log.Debug("edits show only when a session works or is looked at", "root", c.Root, "error", err)
		f.unwatch()
	}
}

// watched reports whether an edit in a checkout would be noticed. It does no I/O.
func (t *snapshotter) watched(c git.Checkout) bool {
	f := t.followed.Get()[c]
	return f != nil && f.watched.Load()
}

func (t *snapshotter) publish(c git.Checkout, snapshot git.Snapshot) {
	t.publishing.Lock()
	defer t.publishing.Unlock()
	all := map[git.Checkout]git.Snapshot{}
	for followed := range t.followed.Get() {
		all[followed] = t.current.Get()[followed]
	}
	if all[c].ID != snapshot.ID && t.watched(c) { // the edit may be the user's own, of which no hook tells
		t.monitor.RefreshCheckout(c)
	}
	all[c] = snapshot
	if !maps.Equal(all, t.current.Get()) {
		t.current.Set(all)
	}
}
