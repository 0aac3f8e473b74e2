// Package evidence remembers, for each session, its files at the last prompt and the last run of its check.
package evidence

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"perch/internal/base/latest"
	"perch/persist"
)

// savePause gathers the edits of sessions that are prompted together.
const savePause = 50 * time.Millisecond

// Turn is a session's files when it was last prompted.
type Turn struct {
	// Root is the checkout's folder.
	Root string `json:"root"`
	// Tree is that of a git.Snapshot, and is empty if the files could not be read.
	Tree string `json:"tree"`
	// Files is the ID of the snapshot that the next turn's end is compared with.
	Files string `json:"files"`
	Ended bool   `json:"ended,omitempty"`
}

// Records has what is remembered, by session id.
type Records struct {
	Turns map[string]Turn `json:"turns,omitempty"`
	Runs  map[string]Run  `json:"runs,omitempty"`
}

// Store owns the records of one home. It is safe for concurrent use.
type Store struct{ table persist.Table[Records] }

// NewStore returns a Store that has yet to be loaded.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.table.File = persist.File[Records]{Path: filepath.Join(home.State, "evidence.json"), Version: 1}
	s.table.Merge = func(saved, edited Records) Records {
		return Records{merged(saved.Turns, edited.Turns), merged(saved.Runs, edited.Runs)}
	}
	return s
}

// Records is what the store holds.
func (s *Store) Records() latest.Reader[Records] { return s.table.Current() }

// Load reads the file. The store works whatever the error.
func (s *Store) Load() error { return s.table.Load() }

// Flush returns once every change so far is on disk.
func (s *Store) Flush() error { return s.table.Flush() }

// Save keeps the file up to date until ctx ends, and reports each result.
func (s *Store) Save(ctx context.Context, saved func(error)) { s.table.Save(ctx, savePause, saved) }

// BeginTurn replaces a session's Turn. What an unfinished turn has changed counts for the new one.
func (s *Store) BeginTurn(session string, t Turn) {
	s.table.Edit(func(r Records) Records {
		if last, found := r.Turns[session]; found && !last.Ended {
			t.Files = last.Files
		}
		return r.withTurn(session, t)
	})
}

// EndTurn reports whether a turn that ends with some files has changed any.
func (s *Store) EndTurn(session, files string) (changed bool) {
	s.table.Edit(func(r Records) Records {
		t, found := r.Turns[session]
		if !found {
			return r
		}
		changed, t.Files, t.Ended = t.Files != files, files, true
		return r.withTurn(session, t)
	})
	return changed
}

func (r Records) withTurn(session string, t Turn) Records {
	return Records{merged(r.Turns, map[string]Turn{session: t}), r.Runs}
}

// SetRun replaces a session's Run.
func (s *Store) SetRun(session string, run Run) {
	s.table.Edit(func(r Records) Records { return Records{r.Turns, merged(r.Runs, map[string]Run{session: run})} })
}

// Prune forgets the sessions that are no longer known.
func (s *Store) Prune(known func(session string) bool) {
	s.table.Edit(func(r Records) Records { return Records{only(r.Turns, known), only(r.Runs, known)} })
}

func merged[V any](older, newer map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, older)
	maps.Copy(all, newer)
	return all
}

func only[V any](all map[string]V, known func(string) bool) map[string]V {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(session string, _ V) bool { return !known(session) })
	return kept
}
