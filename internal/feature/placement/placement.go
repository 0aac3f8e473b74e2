// Package placement remembers where each session's terminal window was.
package placement

import (
	"context"
	"image"
	"path/filepath"
	"slices"
	"time"

	"perch/persist"
)

const (
	// saveAfter lets a drag end first.
	saveAfter = 300 * time.Millisecond
	// maxWindows is where those that are not open begin to lose their places.
	maxWindows = 100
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
type Store struct{ table persist.Table[content] }

// NewStore returns the store of a home, empty until Load.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.table.File = persist.File[content]{Path: filepath.Join(home.State, "windows.json"), Version: 1}
	s.table.Merge = func(saved, edited content) content {
		for _, w := range edited.Windows {
			saved.Windows = put(saved.Windows, w)
		}
		return saved
	}
	return s
}

// Load reads the file. The store works whatever the error.
func (s *Store) Load() error { return s.table.Load() }

// Save writes each change and reports the result, until ctx ends.
func (s *Store) Save(ctx context.Context, saved func(error)) { s.table.Save(ctx, saveAfter, saved) }

// Windows returns the windows, from the back to the front.
func (s *Store) Windows() []Window { return s.table.Current().Get().Windows }

// Put notes how a window is now. It never blocks.
func (s *Store) Put(w Window) {
	s.table.Edit(func(before content) content { return content{put(slices.Clone(before.Windows), w)} })
}

func put(windows []Window, w Window) []Window {
	i := slices.IndexFunc(windows, func(other Window) bool { return other.Session == w.Session })
	switch {
	case i < 0:
		windows = append(windows, w)
	case w.Focused:
		windows = append(slices.Delete(windows, i, i+1), w)
	default:
		windows[i] = w
	}
	if oldest := slices.IndexFunc(windows, func(w Window) bool { return !w.Open }); oldest >= 0 && len(windows) > maxWindows {
		windows = slices.Delete(windows, oldest, oldest+1)
	}
	return windows
}
