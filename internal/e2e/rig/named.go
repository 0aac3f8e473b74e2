//go:build e2e

package rig

import (
	"slices"

	"perch/internal/e2e/await"
)

// Named waits for a session that something other than perch new starts.
func (r *Rig) Named(name string) Session {
	r.t.Helper()
	var s Session
	await.Value(r.t, "a session named "+name, func() ([]Info, bool) {
		list := r.List()
		i := slices.IndexFunc(list, func(info Info) bool { return info.Name == name })
		if i >= 0 {
			s = Session{ID: list[i].ID, Name: name, Dir: list[i].Dir, r: r}
		}
		return list, i >= 0
	})
	return s
}
