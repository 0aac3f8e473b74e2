package workspace

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"perch/internal/latest"
	"perch/persist"
)

const listFile = "workspaces.json"

type savedList struct {
	Workspaces []Workspace `json:"workspaces"`
}

func (s savedList) check() error {
	for i, w := range s.Workspaces {
		s.Workspaces[i] = w.tidied()
		if err := s.Workspaces[i].check(s.Workspaces[:i]); err != nil {
			return err
		}
	}
	return nil
}

type savedMembers struct {
	Sessions map[string]member `json:"sessions"`
}

// Store owns the workspaces of one home. It is safe for concurrent use.
type Store struct {
	list  latest.Value[[]Workspace]
	table latest.Value[Table]

	saving      sync.Mutex // keeps changes in order; readers never take it
	listFile    persist.File[savedList]
	membersFile persist.File[savedMembers]
}

// NewStore returns a Store with no workspaces. Open loads them.
func NewStore(home persist.Home) *Store {
	return &Store{
		listFile:    persist.File[savedList]{Path: filepath.Join(home.Config, listFile), Version: 1, Check: savedList.check},
		membersFile: persist.File[savedMembers]{Path: filepath.Join(home.State, "workspace-sessions.json"), Version: 1},
	}
}

// List is the workspaces, in the order they were added.
func (s *Store) List() latest.Reader[[]Workspace] { return &s.list }

// Table is the workspaces together with their sessions.
func (s *Store) Table() latest.Reader[Table] { return &s.table }

// Open loads what was saved, and keeps the rows of the given sessions, which
// map to their folders. The error is for the user to hear; the Store works regardless.
func (s *Store) Open(sessions map[string]string) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	list, listErr := s.listFile.Load()
	saved, membersErr := s.membersFile.Load()
	members := make(map[string]member, len(sessions))
	for id, dir := range sessions {
		if members[id] = saved.Sessions[id]; members[id].Folders == nil {
			members[id] = newMember("", dir)
		}
	}
	s.table.Set(Table{members: members})
	s.publish(list.Workspaces)
	return errors.Join(listErr, membersErr)
}

// Read returns the saved workspaces, and changes nothing.
func (s *Store) Read() ([]Workspace, error) {
	saved, err := s.listFile.Read()
	return saved.Workspaces, err
}

// Peek is Open for a process that is not the app: it changes nothing on disk.
func (s *Store) Peek() error {
	list, listErr := s.Read()
	saved, _ := s.membersFile.Read() // without it, a session's folder decides
	s.table.Set(Table{members: saved.Sessions})
	s.publish(list)
	return listErr
}

// Add saves a new workspace, and returns it with its id and name.
func (s *Store) Add(w Workspace) (Workspace, error) {
	w = w.tidied()
	w.ID = ID(persist.NewID(8))
	return w, s.changeList(func(list []Workspace) ([]Workspace, error) {
		if err := w.checkFolder(list); err != nil {
			return nil, err
		}
		return append(list, w), w.check(list)
	})
}

// Edit changes anything of a workspace but its id.
func (s *Store) Edit(id ID, change func(*Workspace)) error {
	return s.changeList(func(list []Workspace) ([]Workspace, error) {
		before, err := Find(list, string(id))
		if err != nil {
			return nil, err
		}
		w, i := before, Table{list: list}.index(before.ID)
		change(&w)
		w = w.tidied()
		w.ID = before.ID
		others := slices.Delete(list, i, i+1)
		if w.Dir != before.Dir {
			if err := w.checkFolder(others); err != nil {
				return nil, err
			}
		}
		if err := w.check(others); err != nil {
			return nil, err
		}
		return slices.Insert(others, i, w), nil
	})
}

// Remove forgets a workspace. Its sessions go wherever their folders put them.
func (s *Store) Remove(id ID) error {
	err := s.changeList(func(list []Workspace) ([]Workspace, error) {
		w, err := Find(list, string(id))
		return slices.DeleteFunc(list, func(other Workspace) bool { return other.ID == w.ID }), err
	})
	if err != nil {
		return err
	}
	return s.changeMembers(func(members map[string]member) {
		for session, m := range members {
			if m.Launch.Workspace == id {
				m.Launch.Workspace = ""
				members[session] = m
			}
		}
	})
}

// At returns the workspace that a session started in dir would be in.
func (s *Store) At(dir string) (Workspace, bool) { return s.table.Get().of(newMember("", dir)) }

// Enrol notes a session that is about to start in dir and, if chosen is set, in that workspace.
func (s *Store) Enrol(session string, chosen ID, dir string) error {
	m := newMember(chosen, dir)
	return s.changeMembers(func(members map[string]member) { members[session] = m })
}

// Launching notes who a session is being started as.
func (s *Store) Launching(session string, launch Launch) error {
	if s.table.Get().Launched(session) == launch {
		return nil
	}
	return s.changeMembers(func(members map[string]member) {
		m := members[session]
		m.Launch = launch
		members[session] = m
	})
}

// changeList starts from the file, so that what the user wrote there meanwhile is kept.
func (s *Store) changeList(change func([]Workspace) ([]Workspace, error)) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	list, err := s.Read()
	if err == nil {
		list, err = change(list)
	}
	if err == nil {
		err = s.listFile.Save(savedList{list})
	}
	if err == nil {
		s.publish(list)
	}
	return err
}

func (s *Store) publish(list []Workspace) {
	t := Table{list: list, members: s.table.Get().members}
	for _, w := range list {
		t.folders = append(t.folders, persist.Resolve(w.Dir))
	}
	s.table.Set(t)
	s.list.Set(list)
}

// changeMembers takes effect even if it cannot be saved, as the session starts all the same.
func (s *Store) changeMembers(change func(map[string]member)) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	t := s.table.Get()
	members := make(map[string]member, len(t.members)+1)
	maps.Copy(members, t.members)
	change(members)
	t.members = members
	s.table.Set(t)
	return s.membersFile.Save(savedMembers{members})
}
