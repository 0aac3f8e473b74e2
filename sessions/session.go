package sessions

import (
	"cmp"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/keeper"
	"perch/sessions/status"
)

// ID names a session for as long as its tile exists.
type ID string

// Session is one tile's worth of facts, or one child's. Lists of them are in the user's order,
// and are never modified once published.
type Session struct {
	ID ID
	// Name is one printable line: the user's name for it, else its label, else the agent's title, else its task or the folder's.
	Name string
	Dir  string
	// Parent and Role are empty unless it is a child.
	Parent ID
	Role   Role
	// Command is what a child runs. For a shell it is the job in the foreground, and is empty at the prompt.
	Command string
	// LastLine is the last line on the screen of a child that runs the setup.
	LastLine string
	// ChildCommands names what its children are running.
	ChildCommands []string
	// Ports are the TCP ports that its own processes listen on, in order.
	Ports []int
	// Detached says that a process which it started may have outlived its parent, as with nohup.
	Detached bool
	// Preparing says that it waits for its folder to be ready, and has no keeper. Its Status has what it waits
	// for, or why that failed. Unplaced says that its worktree has yet to be made, from Dir.
	Preparing, Unplaced bool
	// Kind says which agent it runs.
	Kind agent.Kind
	// Rerun says that a restore runs its command again, though it cannot be resumed.
	Rerun bool
	// CutOff says that a quit or a crash interrupted its command or turn, which has not been taken up again.
	CutOff bool
	// Unread says that it is finished, or would be if it were awake.
	Unread bool
	// Stopped says that its program was told to end, by Perch or by a signal.
	Stopped bool
	// OlderKeeper says that another version of Perch started its keeper.
	OlderKeeper bool
	// Said says that its conversation has had a message, and so should have a transcript.
	Said bool
	// Earlier are the conversations that it has left, oldest first. They are of use only on its own machine.
	Earlier []agent.Transcript `json:"-"`
	// Missing is what it could not start without, if that is why it failed.
	Missing Missing
	// PID and Keeper are the process ids of the program in the terminal and of its keeper, or zero when none runs.
	PID, Keeper int
	Status      status.Snapshot
	// Connection is for a session on another machine. It changes with each link, which its terminal does not outlast.
	Connection int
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

// Owner returns the session whose tile stands for s: its parent, or else itself.
func (s Session) Owner() ID { return cmp.Or(s.Parent, s.ID) }

// Agent returns the agent that the session runs.
func (s Session) Agent() agent.Agent { return agents.Of(s.Kind) }

// Can returns the abilities of its agent.
func (s Session) Can() agent.Abilities { return s.Agent().Can() }

// Succeeded reports whether its program ran to its end, and exited with status zero.
func (s Session) Succeeded() bool { return s.Status.State == status.Exited && !s.Stopped && !s.CutOff }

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

// RestartWarning says what ending the session's own processes would cut short, as the rest
// of a sentence that begins with its name. It is empty if there is no need to ask.
func (s Session) RestartWarning() string {
	switch now := s.Status; {
	case now.Ended:
		return ""
	case s.runningCommand() != "":
		return "is running " + s.runningCommand()
	case s.Role == RoleShell:
		return ""
	case s.Preparing:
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

// CloseWarning is RestartWarning for an end that takes its children too.
func (s Session) CloseWarning() string { return s.withChildCommands(s.RestartWarning()) }

// QuitWarning is CloseWarning for an end that a restore follows.
func (s Session) QuitWarning() string {
	warning := s.RestartWarning()
	switch {
	case s.Rerun && !s.Occupied():
		warning = ""
	case warning != "" && !s.Can().Resume && !s.Rerun:
		warning += ", and will not start again by itself"
	}
	return s.withChildCommands(warning)
}

func (s Session) withChildCommands(warning string) string {
	if len(s.ChildCommands) == 0 {
		return warning
	}
	running := "is running " + strings.Join(s.ChildCommands, " and ")
	if warning == "" {
		return running
	}
	return warning + ", and " + running
}
