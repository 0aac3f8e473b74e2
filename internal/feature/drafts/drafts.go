// Package drafts keeps text that the user has typed and not yet saved or sent, through a quit or a crash.
package drafts

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"perch/internal/base/latest"
	"perch/persist"
)

// pause is the most typing that a crash can lose.
const pause = 250 * time.Millisecond

// Key says what a draft is for.
type Key struct {
	// Form names the kind of thing that is being written.
	Form      string `json:"form"`
	Workspace string `json:"workspace,omitempty"`
	Session   string `json:"session,omitempty"`
	// Subject is the id of the thing, or empty for a new one.
	Subject string `json:"subject,omitempty"`
}

// Field is one input of a form.
type Field struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Was is what it held before the user began.
	Was string `json:"was,omitempty"`
}

// Changed reports whether the user has changed it.
func (f Field) Changed() bool { return f.Text != f.Was }

// Draft is a form as the user left it.
type Draft struct {
	Key
	Fields []Field `json:"fields"`
}

// Field returns the field of that name, or the zero one.
func (d Draft) Field(name string) Field {
	if i := slices.IndexFunc(d.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return d.Fields[i]
	}
	return Field{}
}

// Changed reports whether the draft has unsaved text.
func (d Draft) Changed() bool { return slices.ContainsFunc(d.Fields, Field.Changed) }

// List is all the drafts.
type List struct {
	Drafts []Draft `json:"drafts"`
}

// Get returns a draft, which has no fields if there is none.
func (l List) Get(key Key) Draft {
	if i := l.index(key); i >= 0 {
		return l.Drafts[i]
	}
	return Draft{Key: key}
}

func (l List) index(key Key) int {
	return slices.IndexFunc(l.Drafts, func(d Draft) bool { return d.Key == key })
}

func (l List) with(d Draft) List {
	i, list := l.index(d.Key), slices.Clone(l.Drafts)
	switch {
	case i >= 0 && d.Changed():
		list[i] = d
	case i >= 0:
		list = slices.Delete(list, i, i+1)
	case d.Changed():
		list = append(list, d)
	}
	return List{list}
}

// merge combines saved drafts with those written while the file could not be read.
// Where both have text in one field, both are kept.
func merge(saved, edited List) List {
	for _, d := range edited.Drafts {
		d.Fields = slices.Clone(d.Fields)
		for i, f := range d.Fields {
			if old := saved.Get(d.Key).Field(f.Name); old.Changed() && !f.Changed() {
				d.Fields[i] = old
			} else if old.Changed() && old.Text != f.Text {
				d.Fields[i].Text = old.Text + " " + f.Text
			}
		}
		saved = saved.with(d)
	}
	return saved
}

// Store is safe for concurrent use. Only Load and Save touch the disk, so the zero one works in memory.
type Store struct {
	table persist.Table[List]
}

// NewStore returns an empty Store. Load fills it.
func NewStore(home persist.Home) *Store {
	return &Store{persist.Table[List]{File: persist.File[List]{Path: filepath.Join(home.State, "drafts.json"), Version: 1}, Merge: merge}}
}

// Load reads what was saved. Show any error to the user; the Store works regardless.
func (s *Store) Load() error { return s.table.Load() }

// Save writes the drafts soon after each change and when ctx ends, and passes on how that went.
func (s *Store) Save(ctx context.Context, saved func(error)) { s.table.Save(ctx, pause, saved) }

// Flush writes them now.
func (s *Store) Flush() error { return s.table.Flush() }

// List is the drafts.
func (s *Store) List() latest.Reader[List] { return s.table.Current() }

// Get returns a draft, which has no fields if there is none.
func (s *Store) Get(key Key) Draft { return s.List().Get().Get(key) }

// Put keeps a draft as long as it has unsaved text. Its fields must not be modified afterwards.
func (s *Store) Put(d Draft) { s.table.Edit(func(l List) List { return l.with(d) }) }

// Discard forgets a draft.
func (s *Store) Discard(key Key) { s.Put(Draft{Key: key}) }

// Prune forgets the drafts for sessions that are gone.
func (s *Store) Prune(knows func(session string) bool) {
	for _, d := range s.List().Get().Drafts {
		if d.Session != "" && !knows(d.Session) {
			s.Discard(d.Key)
		}
	}
}
