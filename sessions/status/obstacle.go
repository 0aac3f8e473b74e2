package status

import (
	"slices"
	"time"
)

// WaitReason is why a prompt cannot be submitted just now.
type WaitReason string

// The obstacles. Unconfirmed is for a prompt that was submitted, with no sign that the agent took it.
const (
	NotUp       WaitReason = "starting"
	InTurn      WaitReason = "busy"
	DialogUp    WaitReason = "dialog"
	Draft       WaitReason = "draft"
	Behind      WaitReason = "behind"
	Unconfirmed WaitReason = "unconfirmed"
	Carried     WaitReason = "carried"
	NoBox       WaitReason = "no_box"
	MaybeDialog WaitReason = "maybe_dialog"
	UsageLimit  WaitReason = "limited"
	MaybeSent   WaitReason = "maybe_sent"
	Blocked     WaitReason = "blocked"
	Unsaved     WaitReason = "unsaved"
)

// String words the obstacle for the user.
func (o WaitReason) String() string {
	switch o {
	case NotUp:
		return "waits for the agent to start"
	case InTurn:
		return "waits for the turn to end"
	case DialogUp:
		return "waits for a dialog to close"
	case Draft:
		return "waits, as there may be a draft in the terminal"
	case Behind:
		return "waits for the prompt before it"
	case Carried:
		return "was waiting when the session ended"
	case NoBox:
		return "waits for the agent's input box to be back on screen"
	case MaybeDialog:
		return "waits, as Perch cannot tell whether a dialog is open"
	case UsageLimit:
		return "waits for the usage limit to reset"
	case MaybeSent:
		return "was being sent when the session ended, so the agent may have it"
	case Blocked:
		return "was blocked by a hook"
	case Unsaved:
		return "waits, as Perch cannot write to its disk"
	case Unconfirmed:
		return "was typed, but the agent did not take it"
	}
	return "is being sent"
}

// Overridable reports whether the user may send the prompt anyway.
func (o WaitReason) Overridable() bool {
	return slices.Contains([]WaitReason{Draft, NoBox, MaybeDialog, UsageLimit, Unconfirmed, Carried, MaybeSent, Blocked, Unsaved}, o)
}

// WaitReason returns what stands in the way of a prompt, if anything does.
func (s Snapshot) WaitReason() WaitReason {
	switch {
	case s.State == Starting || s.Ended:
		return NotUp
	case s.State.Waiting() || s.Dialog:
		return DialogUp
	case s.State.Busy():
		return InTurn
	case s.Draft:
		return Draft
	case s.State == Limited && !s.NeedsPrompt:
		return UsageLimit
	}
	return ""
}

// WaitReasons returns all that stand in the way of a prompt, those that cannot be overridden first.
func (s Snapshot) WaitReasons(boxHidden bool) (all []WaitReason) {
	if o := s.WaitReason(); o != "" && !o.Overridable() {
		all = append(all, o)
	}
	if s.Draft {
		all = append(all, Draft)
	}
	if boxHidden {
		all = append(all, NoBox)
	}
	if s.State == Limited && !s.NeedsPrompt {
		all = append(all, UsageLimit)
	}
	return all
}

// Readiness is what the sender of a prompt needs to know, as of one moment.
type Readiness struct {
	// WaitReasons are all that stand in the way, those that cannot be overridden first.
	WaitReasons    []WaitReason
	Settled, Ended bool
	// Keys counts the user's key presses, and Prompts the prompts that the agent has announced.
	Keys, Prompts int
	// ResumesAt is the reset of a usage limit after which the session is to go on. NeedsPrompt says that it must now be told to.
	ResumesAt   time.Time
	NeedsPrompt bool
}

// AtRest reports whether the agent is up, with no turn and no dialog.
func (r Readiness) AtRest() bool { return len(r.WaitReasons) == 0 || r.WaitReasons[0].Overridable() }
