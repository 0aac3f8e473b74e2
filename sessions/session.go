package sessions

import "perch/sessions/status"

// ID names a session for as long as its tile exists.
type ID string

// Session is one tile's worth of facts. Lists of them are in the user's order,
// and are never modified once published.
type Session struct {
	ID ID
	// Name is one printable line: the user's name for it, else Claude's title, else the folder's.
	Name string
	Dir  string
	// PID is that of the program in the terminal, or zero when none runs.
	PID    int
	Status status.Snapshot
}
