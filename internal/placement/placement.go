// Package placement remembers where each session's terminal window was.
package placement

import (
	"context"
	"image"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"perch/internal/latest"
	"perch/persist"
)

const (
	// saveAfter lets a drag end first.
	saveAfter = 300 * time.Millisecond
	// maxClosed is how many windows that are not open keep their place.
	maxClosed = 100
)

// Window is one session's window.
type Window struct {
	Session string `json:"session"`
	// Frame is in the screen's pixels.
	Frame   image.Rectangle `json:"frame"`
	Open    bool            `json:"open"`
	Focused bool            `json:"focused"`
}

type content struct {
	// Windows are in the order that they last had the focus, the latest last.
	Windows []Window `json:"windows"`
}

// Store is safe for concurrent use.
type Store struct {
	file    persist.File[content]
	editing sync.Mutex // makes Put one step
	windows latest.Value[[]Window]
}

// NewStore returns the store of a home, empty until Load.
func NewStore(home persist.Home) *Store {
	return &Store{file: persist.File[content]{Path: filepath.Join(home.State, "windows.json"), Version: 1}}
}

// Load reads the file. The store works whatever the error.
func (s *Store) Load() error {
	saved, err := s.file.Load()
	s.windows.Set(saved.Windows)
	return err
}

// Windows returns the windows, from the back to the front.
func (s *Store) Windows() []Window { return s.windows.Get() }

// Put notes how a window is now. It never blocks.
func (s *Store) Put(w Window) {
	s.editing.Lock()
	defer s.editing.Unlock()
	windows := slices.Clone(s.windows.Get())
	i := slices.IndexFunc(windows, func(other Window) bool { return other.Session == w.Session })
	switch {
	case i < 0:
		windows = append(windows, w)
	case w.Focused:
		windows = append(slices.Delete(windows, i, i+1), w)
	default:
		windows[i] = w
	}
	if oldest := slices.IndexFunc(windows, func(w Window) bool { return !w.Open }); oldest >= 0 && len(windows) > maxClosed {
		windows = slices.Delete(windows, oldest, oldest+1)
	}
	s.windows.Set(windows)
}

// Save writes each change, and passes on how that went, until ctx ends.
func (s *Store) Save(ctx context.Context, saved func(error)) {
	for _, changed := s.windows.Next(); ; {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(saveAfter):
		case <-ctx.Done():
		}
		var windows []Window
		windows, changed = s.windows.Next()
		saved(s.file.Save(content{windows}))
	}
}
