package sessions

import (
	"path/filepath"
)

// Relocate makes the sessions in or under a folder that has moved, closed ones too, follow it.
func (m *Manager) Relocate(from, to string) error {
	move := func(r *record) {
		if inner, err := filepath.Rel(from, r.Dir); err == nil && filepath.IsLocal(inner) {
			r.Dir = filepath.Join(to, inner)
		}
	}
	m.change(func() {
		for _, e := range m.entries {
			move(&e.record)
		}
		for i := range m.closed {
			move(&m.closed[i])
		}
		m.setClosed(m.closed)
	})
	m.save()
	return m.saveError.Get()
}
