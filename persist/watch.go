package persist

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"perch/internal/base/fswatch"
	"perch/internal/base/latest"
)

// Watched is a Store or a Table of any content.
type Watched interface {
	Path() string
	Reread() error
	Err() latest.Reader[error]
	Warning() latest.Reader[error]
}

// Retry rereads a file while it has an error, until ctx ends. The fix, such as freeing
// disk space, may not touch the file itself.
func Retry(ctx context.Context, file Watched) {
	for ctx.Err() == nil {
		fault, changed := file.Err().Next()
		var retry <-chan time.Time
		if fault != nil {
			retry = time.After(retryAfter)
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-retry:
			_ = file.Reread() // Err reports it
		}
	}
}

// Watch rereads the files whenever one changes, until ctx ends.
func Watch(ctx context.Context, files ...Watched) error {
	watcher, err := fswatch.New()
	if err != nil {
		return err
	}
	defer watcher.Close()
	for {
		// Editors replace a file, which may be or become a link into a dotfiles repository.
		var paths []string
		for _, file := range files {
			own := filepath.Join(Resolve(filepath.Dir(file.Path())), filepath.Base(file.Path()))
			if err := watcher.Add(filepath.Dir(own)); err != nil {
				return err
			}
			target := Resolve(own)
			_ = watcher.Add(filepath.Dir(target)) // the other files are still worth watching
			paths = append(paths, own, target)
			_ = file.Reread() // Err reports it
		}
		if !awaitChange(ctx, watcher, paths) {
			return nil
		}
	}
}

func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, paths []string) bool {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-watcher.Errors: // events were dropped
			return true
		case event := <-watcher.Events:
			if slices.Contains(paths, event.Name) {
				settled = time.After(100 * time.Millisecond) // some editors empty it first
			}
		case <-settled:
			return true
		}
	}
}
