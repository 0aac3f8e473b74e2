package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"perch/persist"
)

type savedMembers struct {
	Sessions map[string]member `json:"sessions"`
}

// merge prefers the file's workspace for each session to the one guessed while the file was unreadable.
func (saved savedMembers) merge(edited savedMembers) savedMembers {
	members := maps.Clone(edited.Sessions)
	for session, m := range saved.Sessions {
		if newer, launched := members[session]; launched {
			m.Launch = newer.Launch
		}
		members[session] = m
	}
	return savedMembers{members}
}

// guess places a session by its folder for as long as the file has no row for it.
func (s *Store) guess(session, dir string) {
	if s.membersFile.Current().Get().Sessions[session].Folders != nil {
		return
	}
	m := s.newMember("", dir)
	s.publishing.Lock()
	defer s.publishing.Unlock()
	s.guessed[session] = m
}

// Register records a session that is about to start in dir, in the chosen workspace if
// one is given. It fails if that cannot be saved and dir belongs to another workspace;
// the session must then not start.
func (s *Store) Register(session string, chosen ID, dir string) error {
	m := s.newMember(chosen, dir)
	m.registered = true
	err := s.changeMembers(func(members map[string]member) { members[session] = m })
	own, _ := s.table.Get().of(m)
	if byFolder, _ := s.At(dir); err == nil || byFolder.ID == own.ID {
		return nil // the file's Err reports it
	}
	_ = s.changeMembers(func(members map[string]member) { delete(members, session) })
	return err
}

// CheckIdentity rereads the files, and returns an error if the account for a session in dir cannot be determined.
func (s *Store) CheckIdentity(session, dir string) error {
	_ = s.Reread() // the Table has both errors
	_ = s.membersFile.Reread()
	s.guess(session, dir)
	s.publish()
	return s.table.Get().IdentityErr(session)
}

// RecordLaunch notes who a session is being started as.
func (s *Store) RecordLaunch(session string, launch Launch) error {
	m := s.table.Get().members[session]
	if m.Launch == launch {
		return nil
	}
	m.Launch = launch
	return s.changeMembers(func(members map[string]member) { members[session] = m })
}

// Relocate has the sessions in a folder that was moved follow it.
func (s *Store) Relocate(from, to string) error {
	from, to = persist.Resolve(from), persist.Resolve(to)
	all := s.table.Get().members
	return s.changeMembers(func(members map[string]member) {
		for session, guessed := range all {
			m := members[session]
			before := m.Folders
			if before == nil {
				before = guessed.Folders
			}
			m.Folders = slices.Clone(before)
			for i, dir := range before {
				if inner, err := filepath.Rel(from, dir); err == nil && filepath.IsLocal(inner) {
					m.Folders[i] = filepath.Join(to, inner)
				}
			}
			if !slices.Equal(m.Folders, before) {
				members[session] = m
			}
		}
	})
}

// changeMembers takes effect even if it cannot be saved yet, as it records what has happened.
func (s *Store) changeMembers(change func(map[string]member)) error {
	s.membersFile.Edit(func(before savedMembers) savedMembers {
		members := make(map[string]member, len(before.Sessions)+1)
		maps.Copy(members, before.Sessions)
		change(members)
		if len(members) == 0 && len(before.Sessions) == 0 {
			return before
		}
		return savedMembers{members}
	})
	return s.MembersFile().Reread()
}
