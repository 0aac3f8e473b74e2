package sessions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"perch/persist"
	"perch/sessions/pty"
)

// Relocate makes the sessions in or under a folder that has moved, closed ones too, follow it.
func (m *Manager) Relocate(from, to string) error {
	m.change(func() {
		for _, e := range m.entries {
			e.record.relocate(from, to)
		}
		for i := range m.closed {
			m.closed[i].relocate(from, to)
		}
		m.setClosed(m.closed)
	})
	for _, s := range m.all() {
		if s.Missing == MissingFolder && (s.Can().Resume || s.Rerun) {
			go m.retryInFolder(s.ID) // the caller may hold what a launch needs
		}
	}
	return notSaved("the sessions followed their folder", m.save())
}

func (m *Manager) retryInFolder(id ID) {
	_ = m.withSession(id, func(e *entry) error { // its tile says how it went
		if r, _ := m.read(e); e.missing == MissingFolder && persist.CheckFolder(r.Dir) == nil {
			return m.relaunch(e, Restart{})
		}
		return nil
	})
}

func (r *record) relocate(from, to string) {
	for _, dir := range []*string{&r.Dir, &r.Cwd} {
		if inner, err := filepath.Rel(from, *dir); err == nil && filepath.IsLocal(inner) {
			*dir = filepath.Join(to, inner)
		}
	}
}

// followMove asks a live session's process where its folder has gone, since that moves with it.
func (m *Manager) followMove(e *entry) {
	r, state := m.read(e)
	if _, err := os.Stat(r.Dir); !r.agent().Can().StayInFolder || state.PID == 0 || !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if cwd := pty.Folder(state.PID); cwd != "" && persist.CheckFolder(cwd) == nil {
		m.change(func() { m.relocateFamily(e, cwd) })
	}
}

// relocateFamily says that e's folder has moved to dir, which its children follow. It is called under m.mu.
func (m *Manager) relocateFamily(e *entry, dir string) {
	from := e.record.Dir
	for _, member := range m.family(e) {
		member.record.relocate(from, filepath.Clean(dir))
	}
}
