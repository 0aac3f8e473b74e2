package settings

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"perch/internal/latest"
	"perch/persist"
)

// Store keeps the settings and their file in step. It is safe for concurrent use.
type Store struct {
	file    persist.File[Settings]
	current latest.Value[Settings]
	fault   latest.Value[error]

	updating sync.Mutex // one read or rewrite of the file at a time
}

// NewStore returns the store of a home, holding the defaults until Read.
func NewStore(home persist.Home) *Store {
	s := &Store{file: persist.File[Settings]{
		Path: filepath.Join(home.Config, "settings.json"), Version: 1, Default: Default, Check: Settings.check,
	}}
	s.current.Set(Default())
	return s
}

func (s Settings) check() error {
	return errors.Join(s.Sidebar.check(), s.Hotkey.check(), s.CardHotkey.check(), s.Terminal.check())
}

// Path is where the file is.
func (s *Store) Path() string { return s.file.Path }

// Current is the settings in force.
func (s *Store) Current() latest.Reader[Settings] { return &s.current }

// Fault is what is wrong with the file, or nil.
func (s *Store) Fault() latest.Reader[error] { return &s.fault }

// Read takes in the file. One with a mistake in it is left for the user to mend,
// and the settings stay as they were.
func (s *Store) Read() error {
	s.updating.Lock()
	defer s.updating.Unlock()
	value, err := s.file.Read()
	if err == nil && !reflect.DeepEqual(value, s.current.Get()) {
		s.current.Set(value)
	}
	s.fault.Set(err)
	return err
}

// Update changes the settings as they are in the file now, so that an edit by hand
// is never lost. While the file cannot be read or saved, the change lasts only for this run.
func (s *Store) Update(change func(*Settings)) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	value, err := s.file.Read()
	if err != nil {
		value = s.current.Get()
		value.RecentFolders = slices.Clone(value.RecentFolders)
	}
	change(&value)
	if err := value.check(); err != nil {
		return err
	}
	s.current.Set(value)
	if err == nil {
		err = s.file.Save(value)
	}
	s.fault.Set(err)
	return nil
}

// Watch reads the file whenever it changes, until ctx ends.
func (s *Store) Watch(ctx context.Context) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	// Editors replace the file, which may be a link into a dotfiles repository.
	paths := []string{filepath.Join(persist.Resolve(filepath.Dir(s.file.Path)), filepath.Base(s.file.Path)), persist.Resolve(s.file.Path)}
	for _, path := range paths {
		if err := watcher.Add(filepath.Dir(path)); err != nil {
			return err
		}
	}
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors: // events were dropped
			_ = s.Read()
		case event := <-watcher.Events:
			if slices.Contains(paths, event.Name) {
				settled = time.After(100 * time.Millisecond) // some empty it first
			}
		case <-settled:
			_ = s.Read() // Fault tells the user
		}
	}
}
