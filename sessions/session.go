package sessions

import (
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// ID names a session for as long as its tile exists.
type ID string

// Session is one tile's worth of facts. Lists of them are in the user's order,
// and are never modified once published.
type Session struct {
	ID ID
	// Name is one printable line: the user's name for it, else its label, else the agent's title, else the folder's.
	Name string
	Dir  string
	// Kind says which agent it runs.
	Kind agent.Kind
	// Rerun says that a restore runs its command again, though it cannot be resumed.
	Rerun bool
	// CutOff says that a quit or a crash interrupted its command or turn, which has not been taken up again.
	CutOff bool
	// OlderKeeper says that another version of Perch started its keeper.
	OlderKeeper bool
	// Missing is what it could not start without, if that is why it failed.
	Missing Missing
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

// Missing is something that only the user can replace.
type Missing string

// What may be Missing. A Restart can replace either.
const (
	MissingFolder       Missing = "folder"
	MissingConversation Missing = "conversation"
)

// Agent returns the agent that the session runs.
func (s Session) Agent() agent.Agent { return agents.Of(s.Kind) }

// Can returns the abilities of its agent.
func (s Session) Can() agent.Abilities { return s.Agent().Can() }

// Occupied reports whether ending the session would cut something short.
func (s Session) Occupied() bool { return s.Status.Occupied() }

// Expecting reports whether a prompt is on its way to the session, and needs nothing from the user to get there.
func (s Session) Expecting() bool {
	return len(s.Queue) > 0 && !s.Queue[0].WaitReason.Overridable() && !s.Status.Dialog
}

// CanSleep reports whether the session could give up its process and lose nothing.
func (s Session) CanSleep() bool {
	return s.Can().Resume && s.Status.SafeToEnd() && len(s.Queue) == 0
}

// CloseWarning says what ending the session would cut short, as the rest of a sentence
// that begins with its name. It is empty if there is no need to ask.
func (s Session) CloseWarning() string {
	switch now := s.Status; {
	case now.Ended:
		return ""
	case now.State.Waiting():
		return "is waiting"
	case now.State.Busy():
		return "is working"
	case !s.Can().Resume && s.PID != 0:
		return "is running its command"
	case now.State == status.Limited:
		return "waits for a usage limit to reset"
	case len(s.Queue) > 0:
		return "has a prompt waiting"
	case now.Draft:
		return "may have a draft in its terminal"
	case now.Dialog:
		return "has a dialog open"
	case len(now.Activity) > now.Count(status.Task):
		return "has work in the background"
	}
	return ""
}

// QuitWarning is CloseWarning for an end that a restore follows.
func (s Session) QuitWarning() string {
	if s.Rerun && !s.Occupied() {
		return ""
	}
	warning := s.CloseWarning()
	if warning != "" && !s.Can().Resume && !s.Rerun {
		return warning + ", and will not start again by itself"
	}
	return warning
}
