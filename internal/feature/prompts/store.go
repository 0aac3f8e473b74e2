package prompts

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/persist"
)

const fileName = "prompts.json"

type saved struct {
	Prompts []Prompt `json:"prompts"`
}

// version is 2 only while an agent is named, in whose place an older Perch would start Claude Code.
func (s saved) version() int {
	if slices.ContainsFunc(s.Prompts, func(p Prompt) bool { return p.Agent != "" }) {
		return 2
	}
	return 1
}

func (s saved) check() error {
	for i := range s.Prompts {
		p := &s.Prompts[i]
		p.Name = plain.Line(p.Name, maxName)
		if err := p.check(s.Prompts[:i]); err != nil {
			return persist.At(err, "prompts", strconv.Itoa(i))
		}
	}
	return nil
}

func (s *saved) mark(key persist.UnknownKey) error {
	switch i, inRow := key.Row("prompts"); {
	case key.Misspelt && inRow:
		s.Prompts[i].Error = fmt.Sprintf("%s, %v", fileName, key)
	case key.Misspelt && key.Nearest == "prompts":
		return key
	}
	return nil
}

// Store owns the prompts of one home. It is safe for concurrent use.
type Store struct {
	file persist.Store[saved]
	list latest.Value[[]Prompt]
}

// NewStore returns a Store with no prompts. Reread loads them.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.file.File = persist.File[saved]{
		Path: filepath.Join(home.Config, fileName), Version: 2, VersionOf: saved.version, Edited: true, Check: saved.check, OnUnknownKey: (*saved).mark,
	}
	s.file.Publish = func(content saved) { s.list.Set(content.Prompts) }
	return s
}

// File is the file, to be watched. While it has an error, no prompt may run.
func (s *Store) File() persist.Watched { return &s.file }

// List is the prompts, in the order they were added.
func (s *Store) List() latest.Reader[[]Prompt] { return &s.list }

// Read returns the prompts as the file has them now, and changes nothing.
func (s *Store) Read() ([]Prompt, error) {
	content, err := s.file.File.Read()
	return content.Prompts, err
}

// Reread loads what the user has written in the file. If that cannot be read, the list stays as it is.
func (s *Store) Reread() error { return s.file.Reread() }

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

func (s *Store) change(edit func([]Prompt) ([]Prompt, error)) error {
	return s.file.Change(func(content *saved) (err error) {
		content.Prompts, err = edit(content.Prompts)
		return err
	})
}
