package claude

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"perch/internal/base/fswatch"
)

// watchFolder calls changed with each file that changes in a folder, which need not exist yet, until ctx ends.
// An empty path stands for any file. While the folder cannot be watched, that comes after each pause.
func watchFolder(ctx context.Context, dir string, pause time.Duration, changed func(path string)) {
	for ctx.Err() == nil {
		followFolder(ctx, dir, changed)
		changed("")
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// followFolder returns when the folder has come or gone, or cannot be watched.
func followFolder(ctx context.Context, dir string, changed func(path string)) {
	watcher, err := fswatch.New()
	if err != nil {
		return
	}
	defer watcher.Close()
	// Until Claude has made the folder, the one above stands in to tell when it does.
	watched, awaited := dir, dir
	for err = watcher.Add(watched); errors.Is(err, fs.ErrNotExist) && watched != filepath.Dir(watched); err = watcher.Add(watched) {
		watched, awaited = filepath.Dir(watched), watched
	}
	if _, missing := os.Stat(awaited); err != nil || watched != awaited && missing == nil {
		return
	}
	changed("")
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Errors:
			return
		case event := <-watcher.Events:
			if event.Name == watched || event.Name == awaited {
				return
			}
			if watched == dir {
				changed(event.Name)
			}
		}
	}
}
