package sessions

import (
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// ID names a session for as long as its tile exists.
type ID string

// Session is one tile's worth of facts. Lists of them are in the user's order,
// and are never modified once published.
type Session struct {
	ID ID
	// Name is one printable line: the user's name for it, else its label, else Claude's title, else the folder's.
	Name string
	Dir  string
	// Exec says that the program is not Claude Code.
	Exec bool
	// PID and Keeper are the process ids of the program in the terminal and of its keeper, or zero when none runs.
	PID, Keeper int
	Status      status.Snapshot
	// Journaled changes whenever the keeper's journal does.
	Journaled int
	// Warning says what its environment lacks, if anything.
	Warning string
	// Queue is the prompts that wait to be submitted.
	Queue []keeper.Queued
}

// Occupied reports whether ending the session would cut something short.
func (s Session) Occupied() bool { return s.Status.Occupied() }

// Expecting reports whether a prompt is on its way to the session, and needs nothing from the user to get there.
func (s Session) Expecting() bool {
	return len(s.Queue) > 0 && !s.Queue[0].Obstacle.Overridable() && !s.Status.Dialog
}

// CanSleep reports whether the session could give up its process and lose nothing.
func (s Session) CanSleep() bool {
	return !s.Exec && s.Status.Dispensable() && len(s.Queue) == 0
}
