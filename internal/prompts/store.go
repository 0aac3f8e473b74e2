package prompts

import (
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/latest"
	"perch/internal/plain"
	"perch/persist"
)

type saved struct {
	Prompts []Prompt `json:"prompts"`
}

func (s saved) check() error {
	for i := range s.Prompts {
		p := &s.Prompts[i]
		p.Name = plain.Line(p.Name, maxName)
		if err := p.check(s.Prompts[:i]); err != nil {
			return err
		}
	}
	return nil
}

// Store owns the prompts of one home. It is safe for concurrent use.
type Store struct {
	list latest.Value[[]Prompt]

	saving sync.Mutex // keeps changes in order; readers never take it
	file   persist.File[saved]
}

// NewStore returns a Store with no prompts. Open loads them.
func NewStore(home persist.Home) *Store {
	return &Store{file: persist.File[saved]{Path: filepath.Join(home.Config, "prompts.json"), Version: 1, Check: saved.check}}
}

// List is the prompts, in the order they were added.
func (s *Store) List() latest.Reader[[]Prompt] { return &s.list }

// Open loads what was saved. The error is for the user to hear; the Store works regardless.
func (s *Store) Open() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	content, err := s.file.Load()
	s.list.Set(content.Prompts)
	return err
}

// Read returns the prompts as the file has them now, and changes nothing.
func (s *Store) Read() ([]Prompt, error) {
	content, err := s.file.Read()
	return content.Prompts, err
}

// Reread takes in what the user has written in the file. If that cannot be read, the list stays as it is.
func (s *Store) Reread() {
	s.saving.Lock()
	defer s.saving.Unlock()
	if list, err := s.Read(); err == nil { // the next change reports it
		s.list.Set(list)
	}
}

// Save adds a prompt that has no id, or replaces the one with its id, and returns it as saved.
func (s *Store) Save(p Prompt) (Prompt, error) {
	p.Name = plain.Line(p.Name, maxName)
	err := s.change(func(list []Prompt) ([]Prompt, error) {
		if p.ID == "" {
			p.ID = ID(persist.NewID(8))
			return append(list, p), p.check(list)
		}
		i := index(list, p.ID)
		if i < 0 {
			return nil, notFound(p.Name)
		}
		list[i] = p
		return list, p.check(slices.Concat(list[:i], list[i+1:]))
	})
	return p, err
}

// Remove forgets a prompt.
func (s *Store) Remove(id ID) error {
	return s.change(func(list []Prompt) ([]Prompt, error) {
		return slices.DeleteFunc(list, func(p Prompt) bool { return p.ID == id }), nil
	})
}

// change starts from the file, so that what the user wrote there meanwhile is kept.
func (s *Store) change(edit func([]Prompt) ([]Prompt, error)) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	content, err := s.file.Read()
	if err != nil {
		return err
	}
	if content.Prompts, err = edit(content.Prompts); err != nil {
		return err
	}
	if err := s.file.Save(content); err != nil {
		return err
	}
	s.list.Set(content.Prompts)
	return nil
}
