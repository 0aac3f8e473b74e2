package workspace

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"perch/internal/base/latest"
	"perch/persist"
)

const listFile = "workspaces.json"

type savedList struct {
	Workspaces []Workspace `json:"workspaces"`
}

// version is 2 only while an agent is named, whose arguments an older Perch would give to Claude Code.
func (s savedList) version() int {
	if slices.ContainsFunc(s.Workspaces, func(w Workspace) bool { return w.Agent != "" }) {
		return 2
	}
	return 1
}

func (s savedList) check() error {
	for i, w := range s.Workspaces {
		s.Workspaces[i] = w.normalized()
		if err := s.Workspaces[i].check(s.Workspaces[:i]); err != nil {
			return persist.At(err, "workspaces", strconv.Itoa(i))
		}
	}
	return nil
}

// mark blocks a workspace with a misspelt key, whose sessions would start with the
// wrong account or arguments.
func (s *savedList) mark(key persist.UnknownKey) error {
	i, inRow := key.Row("workspaces")
	switch ofAccount := len(key.In) > 2; {
	case !inRow && key.Misspelt && key.Nearest == "workspaces":
		return key
	case !inRow:
	case !ofAccount && slices.Contains([]string{"login", "host", "email", "ssh_key", "account.login"}, strings.ToLower(key.Name)):
		s.Workspaces[i].Error = fmt.Sprintf(`%s, line %d: %q belongs inside "account"`, listFile, key.Line, key.Name)
	case key.Misspelt && (ofAccount || key.Nearest == "account" || key.Nearest == "args" || key.Nearest == "agent"), ofAccount && s.Workspaces[i].Account.IsZero():
		s.Workspaces[i].Error = fmt.Sprintf("%s, %v", listFile, key)
	}
	return nil
}

// Store owns the workspaces of one home. It is safe for concurrent use.
type Store struct {
	// Moving is held while everything follows a folder that was moved.
	Moving sync.Mutex

	listFile    persist.Store[savedList]
	membersFile persist.Table[savedMembers]

	list  latest.Value[[]Workspace]
	table latest.Value[Table]

	publishing sync.Mutex // keeps tables in order, and guards guessed; readers never take it
	// guessed places by their folders the sessions that the file may have no row for.
	guessed map[string]member
}

// NewStore returns a Store with no workspaces. Load reads them.
func NewStore(home persist.Home) *Store {
	s := &Store{guessed: map[string]member{}}
	s.listFile.File = persist.File[savedList]{
		Path: filepath.Join(home.Config, listFile), Version: 2, VersionOf: savedList.version, Edited: true, Check: savedList.check, OnUnknownKey: (*savedList).mark,
	}
	s.membersFile.File = persist.File[savedMembers]{Path: filepath.Join(home.State, "workspace-sessions.json"), Version: 1}
	s.membersFile.Merge = savedMembers.merge
	return s
}

// published is a file of a Store, whose Table follows each reading.
type published struct {
	persist.Watched
	store *Store
}

func (p published) Reread() error {
	defer p.store.publish()
	return p.Watched.Reread()
}

// ListFile is the file of the workspaces, to be watched.
func (s *Store) ListFile() persist.Watched { return published{&s.listFile, s} }

// MembersFile is the file of their sessions, to be watched.
func (s *Store) MembersFile() persist.Watched { return published{&s.membersFile, s} }

// List is the workspaces, in the order they were added.
func (s *Store) List() latest.Reader[[]Workspace] { return &s.list }

// Table is the workspaces together with their sessions.
func (s *Store) Table() latest.Reader[Table] { return &s.table }

// Load reads what was saved, and forgets the sessions that are not known. It takes the
// folders of those that are listed. The files' errors say what could not be read.
func (s *Store) Load(folders map[string]string, known func(session string) bool) {
	_ = s.Reread()
	_ = s.membersFile.Load()
	for session, dir := range folders {
		s.guess(session, dir)
	}
	_ = s.changeMembers(func(members map[string]member) {
		maps.DeleteFunc(members, func(session string, _ member) bool { return !known(session) })
	})
}

// Read returns the saved workspaces, and changes nothing.
func (s *Store) Read() ([]Workspace, error) {
	saved, err := s.listFile.File.Read()
	return saved.Workspaces, err
}

// Reread loads what the user has written in the file. If that cannot be read, the list stays as it is.
func (s *Store) Reread() error { return s.ListFile().Reread() }

// LoadReadOnly is Load for a process that is not the app: it changes nothing on disk.
func (s *Store) LoadReadOnly() error {
	list, err := s.Read()
	saved, membersFault := s.membersFile.File.Read()
	s.table.Set(Table{list: list, folders: resolved(list), members: saved.Sessions, listErr: err, membersErr: membersFault})
	s.list.Set(list)
	return err
}

// Add saves a new workspace, and returns it with its id and name.
func (s *Store) Add(w Workspace) (Workspace, error) {
	w = w.normalized()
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
		w = w.normalized()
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
	if err := s.MembersFile().Reread(); err != nil { // or its sessions would treat it as lost
		return err
	}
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
func (s *Store) At(dir string) (Workspace, bool) { return s.table.Get().of(s.newMember("", dir)) }

func (s *Store) changeList(change func([]Workspace) ([]Workspace, error)) error {
	defer s.publish()
	return s.listFile.Change(func(saved *savedList) (err error) {
		saved.Workspaces, err = change(saved.Workspaces)
		return err
	})
}

// publish makes a Table of the two files, and wakes its readers if it has changed.
func (s *Store) publish() {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	t := Table{listErr: s.listFile.Err().Get(), members: maps.Clone(s.guessed)}
	if !s.membersFile.Loaded() {
		t.membersErr = s.membersFile.Err().Get()
	}
	t.list = s.listFile.Current().Get().Workspaces
	t.folders = resolved(t.list)
	maps.Copy(t.members, s.membersFile.Current().Get().Sessions)
	before := s.table.Get()
	if !reflect.DeepEqual(t, before) {
		s.table.Set(t)
	}
	if !reflect.DeepEqual(t.list, before.list) {
		s.list.Set(t.list)
	}
}

func resolved(list []Workspace) (folders []string) {
	for _, w := range list {
		folders = append(folders, persist.Resolve(w.Dir))
	}
	return folders
}
