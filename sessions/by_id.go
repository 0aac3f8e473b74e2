package sessions

import "slices"

// ByID returns the session that has an id, if it is in the list.
func ByID(list []Session, id ID) (s Session, listed bool) {
	if i := slices.IndexFunc(list, func(s Session) bool { return s.ID == id }); i >= 0 {
		return list[i], true
	}
	return Session{}, false
}
