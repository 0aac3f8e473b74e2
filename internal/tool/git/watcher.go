package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

const (
	// maxWatchedFolders leaves most of the system's watches to other programs.
	maxWatchedFolders = 5000
	// maxWatchedOnMac counts files too, as macOS takes a descriptor for each.
	maxWatchedOnMac = 2000
)

var errTooLargeToWatch = errors.New("it has too many files to watch")

// Watcher notices edits in the folders of a checkout that are not ignored. One goroutine at a time may use it.
type Watcher struct {
	checkout Checkout
	events   *fsnotify.Watcher
	// edited says that a file may have changed since Reset.
	edited atomic.Bool
}

// NewWatcher returns a Watcher that calls notify at each edit. It watches nothing until Reset.
func NewWatcher(c Checkout, notify func()) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{checkout: c, events: events}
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
	for added := true; added; { // a new folder may gain another before it is watched
		folders, err := p.folders(ctx, w.checkout)
		if err != nil {
			return err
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

// Close stops the watch.
func (w *Watcher) Close() { w.events.Close() }

// folders returns those in which a new or changed file would not be ignored.
func (p Program) folders(ctx context.Context, c Checkout) (map[string]bool, error) {
	r := p.at(c.Root).readOnly()
	out, err := r.run(ctx, "ls-files", "-z", "--cached", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	folders, files := map[string]bool{c.Root: true}, 0
	full := func() bool {
		return len(folders) > maxWatchedFolders || runtime.GOOS == "darwin" && files > maxWatchedOnMac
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
			inner, innerErr := p.folders(ctx, sub.Checkout)
			maps.Copy(folders, inner)
			err = cmp.Or(err, innerErr)
		}
	}
	if full() {
		return nil, errTooLargeToWatch
	}
	return folders, err
}
