// Package placement remembers where the hub and each session's own window were.
package placement

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"slices"
	"time"

	"perch/internal/base/latest"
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

// Hub is the hub's window. Its Session is the one that it shows in full, if any.
type Hub struct {
	Window
	// Tab is the title of the tab that it shows, and Workspace the id of the one that is chosen.
	Tab       string `json:"tab"`
	Workspace string `json:"workspace"`
}

// Layout is all the windows. It is never modified once published.
type Layout struct {
	// Windows are in the order that they last had the focus, the latest last.
	Windows []Window `json:"windows"`
	Hub     Hub      `json:"hub,omitzero"`
}

// Own returns a session's own window, or the zero Window if it never had one.
func (l Layout) Own(session string) Window {
	for _, w := range l.Windows {
		if w.Session == session {
			return w
		}
	}
	return Window{}
}

// Showing returns the window that shows a session, or else the one that did.
func (l Layout) Showing(session string) Window {
	own := l.Own(session)
	if !own.Open && session != "" && l.Hub.Session == session {
		return l.Hub.Window
	}
	return own
}

// OpenFrames returns the frames of the windows that are open.
func (l Layout) OpenFrames() (frames []image.Rectangle) {
	for _, w := range append([]Window{l.Hub.Window}, l.Windows...) {
		if w.Open {
			frames = append(frames, w.Frame)
		}
	}
	return frames
}

// Store is safe for concurrent use.
type Store struct{ table persist.Table[Layout] }

// NewStore returns the store of a home, empty until Load.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.table.File = persist.File[Layout]{Path: filepath.Join(home.State, "windows.json"), Version: 1}
	s.table.Merge = func(saved, edited Layout) Layout {
		for _, w := range edited.Windows {
			saved.Windows = put(saved.Windows, w)
		}
		saved.Hub = cmp.Or(edited.Hub, saved.Hub)
		return saved
	}
	return s
}

// Load reads the file. The store works whatever the error.
func (s *Store) Load() error { return s.table.Load() }

// Save writes each change and reports the result, until ctx ends.
func (s *Store) Save(ctx context.Context, saved func(error)) { s.table.Save(ctx, saveAfter, saved) }

// Flush writes the layout now.
func (s *Store) Flush() error { return s.table.Flush() }

// Current returns the windows as they are.
func (s *Store) Current() latest.Reader[Layout] { return s.table.Current() }

// Put notes how a window is now. It never blocks.
func (s *Store) Put(w Window) {
	s.table.Edit(func(l Layout) Layout { return Layout{put(slices.Clone(l.Windows), w), l.Hub} })
}

// PutHub notes how the hub is now. It never blocks.
func (s *Store) PutHub(h Hub) {
	if h != s.Current().Get().Hub {
		s.table.Edit(func(l Layout) Layout { return Layout{l.Windows, h} })
	}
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
