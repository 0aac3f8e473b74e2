// Package threads follows an agent that tells of its threads, turns, tools and requests, each by id.
//
// Such an agent only turns its own messages into Events, and says how to send it a prompt. Nothing is
// ever typed into its terminal, so a prompt can neither answer a dialog nor touch a draft.
package threads

import (
	"perch/sessions/decision"
	"perch/sessions/status"
)

// Event is one thing that an agent has told. Its Kind says which other fields count.
type Event struct {
	Kind Kind
	// Thread is a conversation, or a subagent's.
	Thread string
	// ID is the agent's own, for a tool call or a request.
	ID, Text string
	Output   string
	Tokens   int
	// Lasting says that a tool may run on after its turn, until it has ended.
	Lasting bool
	Request Request
	Limits  []status.PlanLimit
}

// Kind says what an Event is.
type Kind int

// The kinds of Event.
const (
	// Shown says that the agent is up, with Thread on screen and Text as its transcript. No Thread is a blank screen.
	Shown Kind = iota + 1
	// DialogOpened and DialogClosed are about a dialog that is no request.
	DialogOpened
	DialogClosed
	// Named gives Text as a thread's title, ModelChosen as its model and ModeChosen as its permission mode.
	// WindowKnown gives its context window in Tokens.
	Named
	ModelChosen
	ModeChosen
	WindowKnown
	LimitsKnown

	// TurnStarted may be repeated during a turn. Prompted and Said have the user's and the agent's Text, and Retrying the cause.
	TurnStarted
	Prompted
	Said
	Retrying
	// Stepped says that files or the transcript may have changed.
	Stepped
	// TurnCompleted and TurnInterrupted count only during a turn. TurnFailed has the cause as Text.
	TurnCompleted
	TurnInterrupted
	TurnFailed

	// ToolStarted has a summary as Text. ToolEnded has the command as Text and its Output, if it ran one.
	ToolStarted
	ToolEnded
	// FileEdited has the absolute path as Text.
	FileEdited

	// Asked has a Request, which lasts until it is Settled or its thread's turn ends.
	Asked
	Settled

	// Lost says that nothing more will be heard, with the cause as Text.
	Lost
)

// Request is a decision that an agent waits for.
type Request struct {
	Tool, Summary string
	// Shown is what allowing would approve. It is unused if there are Questions, which are as the agent worded them.
	Shown     decision.Request
	Questions []decision.Question
	// Reply gives the agent an answer that fits the request. Without it, only the terminal can answer.
	Reply func(decision.Answer) error
	// Optional says that the agent does not wait. The request shows once the turn has ended, until the user types or a turn starts.
	Optional bool
}
