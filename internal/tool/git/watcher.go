package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"

	"perch/internal/base/fswatch"
)

const (
	// defaultWatches is for a system that states no limit of its own.
	defaultWatches = 5000
	// maxWatchedOnMac counts a checkout's files too, as macOS takes a descriptor for each.
	maxWatchedOnMac = 2000
)

var errTooLargeToWatch = errors.New("it has too many files to watch")

// WatchBudget is how many folders its Watchers may watch between them. It is safe for concurrent use.
type WatchBudget struct {
	// Folders is half of what the system allows the user, unless it is set.
	Folders int

	used atomic.Int64
}

func (b *WatchBudget) total() int {
	if b.Folders > 0 {
		return b.Folders
	}
	allowed, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches") // only Linux has it
	if n, err := strconv.Atoi(strings.TrimSpace(string(allowed))); err == nil {
		return n / 2
	}
	return defaultWatches
}

// Watcher notices edits in the folders of a checkout that are not ignored. One goroutine at a time may use it.
type Watcher struct {
	checkout Checkout
	events   *fsnotify.Watcher
	budget   *WatchBudget
	// share is the part of the budget that it holds.
	share int
	// edited says that a file may have changed since Reset.
	edited atomic.Bool
}

// NewWatcher returns a Watcher that calls notify at each edit. It watches nothing until Reset.
func NewWatcher(c Checkout, budget *WatchBudget, notify func()) (*Watcher, error) {
	events, err := fswatch.New()
	if err != nil {
		return nil, err
	}
	w := &Watcher{checkout: c, events: events, budget: budget}
	note := func() {
		w.edited.Store(true)
		notify()
	}
	go func() {
		for range events.Errors { // events were lost
			note()
		}
	}()
	go func() {
		for event := range events.Events {
			if filepath.Base(event.Name) != ".git" {
				note()
			}
		}
	}()
	return w, nil
}

// Quiet reports whether nothing was edited since Reset.
func (w *Watcher) Quiet() bool { return !w.edited.Load() }

// Reset forgets the edits so far, and watches the folders that are new. After an error, edits may be missed.
func (w *Watcher) Reset(ctx context.Context, p Program) error {
	w.edited.Store(false)
	limit := w.budget.total()
	for added := true; added; { // a new folder may gain another before it is watched
		folders, err := p.folders(ctx, w.checkout, limit)
		if err != nil {
			return err
		}
		if w.hold(len(folders)) > limit {
			return errTooLargeToWatch
		}
		for _, watched := range w.events.WatchList() {
			delete(folders, watched)
		}
		before := len(w.events.WatchList())
		for folder := range folders {
			if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		added = len(w.events.WatchList()) > before
	}
	return nil
}

// hold changes its share, and returns how much of the budget is then in use.
func (w *Watcher) hold(share int) int {
	more := share - w.share
	w.share = share
	return int(w.budget.used.Add(int64(more)))
}

// Close stops the watch.
func (w *Watcher) Close() {
	w.events.Close()
	w.hold(0)
}

// folders returns those in which a new or changed file would not be ignored.
func (p Program) folders(ctx context.Context, c Checkout, limit int) (map[string]bool, error) {
	r := p.at(c.Root).readOnly()
	out, err := r.run(ctx, "ls-files", "-z", "--cached", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	folders, files := map[string]bool{c.Root: true}, 0
	full := func() bool {
		return len(folders) > limit || runtime.GOOS == "darwin" && files > maxWatchedOnMac
	}
	for name := range records(out) {
		files++
		for dir := filepath.Dir(filepath.Join(c.Root, name)); filepath.IsLocal(name) && !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
		if !strings.HasSuffix(name, "/") {
			continue
		}
		// Git does not list what is in an untracked folder.
		err = cmp.Or(err, filepath.WalkDir(filepath.Join(c.Root, name), func(path string, entry fs.DirEntry, _ error) error {
			files++
			switch {
			case full():
				return errTooLargeToWatch
			case entry == nil || !entry.IsDir(): // it is nil if the folder has just gone
			case exists(filepath.Join(path, ".git")):
				return filepath.SkipDir
			default:
				folders[path] = true
			}
			return nil
		}))
	}
	if err == nil && c.declaresSubmodules() {
		var found []submodule
		found, err = r.submodules(ctx)
		for _, sub := range found {
			inner, innerErr := p.folders(ctx, sub.Checkout, limit)
			maps.Copy(folders, inner)
			err = cmp.Or(err, innerErr)
		}
	}
	if full() {
		return nil, errTooLargeToWatch
	}
	return folders, err
}
