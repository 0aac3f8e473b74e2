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
	// Exec says that the program is not Claude Code.
	Exec bool
	// PID and Keeper are the process ids of the program in the terminal and of its keeper, or zero when none runs.
	PID, Keeper int
	Status      status.Snapshot
}

// Occupied reports whether ending the session would cut something short: a turn, a request or an agent's work.
func (s Session) Occupied() bool {
	return s.Status.State.Busy() || s.Status.State.Waiting() || s.Status.Count(status.Subagent)+s.Status.Count(status.Workflow) > 0
}
