package settings

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/persist"
)

// Store keeps the settings and their file in step. It is safe for concurrent use.
type Store struct {
	file      persist.Store[Settings]
	current   latest.Value[Settings]
	saveError latest.Value[error]

	updating sync.Mutex // keeps changes that are not saved in order
}

// NewStore returns the store of a home, holding the defaults until Read.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.file.File = persist.File[Settings]{
		Path: filepath.Join(home.Config, "settings.json"), Version: 1, Edited: true, Default: Default, Check: Settings.check,
	}
	s.file.Publish = s.current.Set
	s.current.Set(Default())
	return s
}

func (s Settings) check() error {
	return errors.Join(
		persist.At(checkScheduleLimit(s.ScheduleLimitPercent), "schedule_limit_percent"),
		persist.At(s.Sidebar.check(), "sidebar"), persist.At(s.Terminal.check(), "terminal"),
		persist.At(s.Hotkey.check(), "hotkey"), persist.At(s.CardHotkey.check(), "card_hotkey"),
		persist.At(s.SleepAfter.check(), "sleep_after"),
	)
}

// Path is where the file is.
func (s *Store) Path() string { return s.file.Path() }

// File is the file, to be watched.
func (s *Store) File() persist.Watched { return &s.file }

// Current is the settings in force.
func (s *Store) Current() latest.Reader[Settings] { return &s.current }

// SaveError is why the last change could not be written to a valid file, or nil.
func (s *Store) SaveError() latest.Reader[error] { return &s.saveError }

// Read loads the file at the start. One with a mistake in it is left for the user to fix.
func (s *Store) Read() error {
	err := s.file.Reread()
	if err != nil {
		unknown := Default()
		unknown.CheckForUpdates, unknown.SleepAfter = false, "" // the file may forbid them
		s.current.Set(unknown)
	}
	return err
}

// Update changes the settings as they are in the file now, so that an edit by hand is
// never lost. If the file cannot be read or saved, which its error or SaveError tells,
// the change lasts only until the file next changes: a typo there must not keep the
// sidebar from folding.
func (s *Store) Update(change func(*Settings)) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	var refusal error
	err := s.file.Change(func(value *Settings) error {
		change(value)
		refusal = value.check()
		return refusal
	})
	switch {
	case refusal != nil:
		return refusal
	case err == nil:
		if s.saveError.Get() != nil {
			s.current.Set(s.file.Current().Get()) // in place of what was not saved
			s.saveError.Set(nil)
		}
		s.current.Set(s.file.Current().Get()) // which an unsaved change may have hidden
		return nil
	case s.file.Loaded():
		s.saveError.Set(err)
	}
	value := s.current.Get()
	value.RecentFolders = slices.Clone(value.RecentFolders)
	change(&value)
	if err := value.check(); err != nil {
		return err
	}
	s.current.Set(value)
	return nil
}
