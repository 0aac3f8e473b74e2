package status

import "time"

// State is what a session's light shows. The names are part of the command line's contract.
type State string

// The states of a session.
const (
	Starting        State = "starting"
	Idle            State = "idle"
	Working         State = "working"
	ToolRunning     State = "tool_running"
	NeedsPermission State = "needs_permission"
	NeedsInput      State = "needs_input"
	Finished        State = "finished"
	Limited         State = "limited"
	Error           State = "error"
	Exited          State = "exited"
	Asleep          State = "asleep"
	Unreachable     State = "unreachable"
)

// States lists every state.
func States() []State {
	return []State{Starting, Idle, Working, ToolRunning, NeedsPermission, NeedsInput, Finished, Limited, Error, Exited, Asleep, Unreachable}
}

// Busy reports whether the session is in a turn that goes on by itself.
func (s State) Busy() bool { return s == Working || s == ToolRunning }

// Waiting reports whether the session cannot go on without the user.
func (s State) Waiting() bool { return s == NeedsPermission || s == NeedsInput }

// AtRest reports whether the session sits at its prompt after no turn or a good one.
func (s State) AtRest() bool { return s == Idle || s == Finished }

// Light returns one state for all those that show in the same colour.
func (s State) Light() State {
	switch {
	case s.Busy():
		return Working
	case s.Waiting():
		return NeedsInput
	}
	return s
}

// MaxTail is the most characters in a Tail or a title.
const MaxTail = 200

// Snapshot is all that is known of a session at one moment. It is small, and
// never modified once made. Keepers of older versions send it too, so fields
// are only ever added.
type Snapshot struct {
	State State `json:"state"`
	// Since is when the light last changed colour: a turn keeps it across its tools.
	Since time.Time `json:"since"`
	// Tail is one printable line: the running tool, the request, the last message or the error.
	Tail string `json:"tail,omitempty"`
	// AlertID numbers the present reason to alert the user, and is zero when there is none.
	AlertID int `json:"call,omitempty"`
	// Completed says that the last turn ran to its end, whether or not the user has seen it.
	Completed bool `json:"completed,omitempty"`
	// Ended says that the process is gone, which tells a crash from a failed turn.
	Ended bool `json:"ended,omitempty"`
	// Dialog says that a dialog which the user opened is up.
	Dialog bool `json:"dialog,omitempty"`
	// Notice says that Tail is a program's call for attention, which the user has yet to see.
	Notice bool `json:"notice,omitempty"`
	// Asks says that the session rests after a message that ends with a question, which is then the Tail. The keeper sets it.
	Asks bool `json:"asks,omitempty"`
	// ResumesAt is when the usage limit resets, and zero unless the State is Limited.
	ResumesAt time.Time `json:"resumes_at,omitzero"`
	// NeedsPrompt says that the limit has reset, but was met before this launch, so the agent goes on only if prompted.
	NeedsPrompt bool `json:"needs_nudge,omitempty"`

	// Title is the agent's own name for the conversation, once it has one.
	Title        string `json:"title,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Turn         Turn   `json:"turn,omitzero"`
	// Transcript, Model, PermissionMode and Effort are the last that a hook gave.
	Model          string `json:"model,omitempty"`
	Transcript     string `json:"transcript,omitempty"`
	PermissionMode string `json:"permission_mode,omitempty"`
	Effort         string `json:"effort,omitempty"`
	// ModeSwitched says that the user has since pressed Shift+Tab, so PermissionMode is out of date.
	ModeSwitched bool `json:"mode_switched,omitempty"`

	// Cwd follows the agent's cd and worktrees. It and ContextWindow, in tokens, are empty until a hook tells.
	Cwd           string `json:"cwd,omitempty"`
	ContextWindow int    `json:"context_window,omitempty"`
	// Steps rises whenever the model has ended a step, so files and transcripts may have changed.
	Steps int `json:"steps,omitempty"`
	// Used says that the user has typed text in the session, or sent it a prompt.
	Used bool `json:"used,omitempty"`
	// Draft says that there may be text in the input box.
	Draft bool `json:"draft,omitempty"`

	// RemoteControl says that the session can be driven from elsewhere, such as a phone.
	RemoteControl bool `json:"remote_control,omitempty"`
	// Left says that the user has left the last conversation, and the next has yet to get its id.
	Left bool `json:"left,omitempty"`
	// Lacks says in whole sentences what Perch cannot do for this launch, if it has only the terminal to go by.
	Lacks string `json:"lacks,omitempty"`
	// Hooks is empty until it is known whether they reach Perch.
	Hooks Hooks `json:"hooks,omitempty"`

	Requests []Request `json:"requests,omitempty"`
	Activity []Item    `json:"activity,omitempty"`
	// PlanLimits has one entry for each window, and none without a subscription.
	PlanLimits []PlanLimit `json:"plan_limits,omitempty"`
}

// Hooks says whether the agent's hooks reach Perch.
type Hooks string

// What can be known of the hooks.
const (
	HooksArrive  Hooks = "arrive"
	HooksMissing Hooks = "missing"
)

// AlertKeeperLost is the AlertID of a failure that no Machine saw: a launch, or the keeper itself.
const AlertKeeperLost = -1

// Request is a decision that the agent waits for.
type Request struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Summary is shortened and folded onto one line, so it is no ground for approving.
	Summary string `json:"summary"`
	// Answerable says that the request can be answered from Perch, and not only in the terminal.
	Answerable bool `json:"held,omitempty"`
}

// Item is a piece of work beside the main thread. It never changes the state.
type Item struct {
	Kind  Kind      `json:"kind"`
	ID    string    `json:"id"`
	Title string    `json:"title"`
	Since time.Time `json:"since"`
	// Done marks a completed Task. Items of other kinds go when they end.
	Done bool `json:"done,omitempty"`
}

// Kind says what an Item is.
type Kind string

// The kinds of Item.
const (
	Subagent Kind = "subagent"
	Teammate Kind = "teammate"
	Shell    Kind = "shell"
	Task     Kind = "task"
	Workflow Kind = "workflow"
	Schedule Kind = "schedule"
)

// CameUp reports whether the agent has got past its start in this launch. With hooks off, it tells only while the agent works or rests.
func (s Snapshot) CameUp() bool {
	return s.Steps > 0 || s.State.Busy() || s.State.AtRest() || s.State == Limited
}

// Occupied reports whether ending the session would cut something short: a turn, a request or an agent's work.
func (s Snapshot) Occupied() bool {
	return s.State.Busy() || s.State.Waiting() || s.Count(Subagent)+s.Count(Workflow) > 0
}

// SafeToEnd reports whether the process holds nothing that resuming its conversation would lose.
func (s Snapshot) SafeToEnd() bool {
	return (s.State.AtRest() || s.State == Error) && !s.Ended && !s.Dialog && !s.Draft && s.Lacks == "" && len(s.Activity) == s.Count(Task)
}

// Count returns the number of items of one kind.
func (s Snapshot) Count(kind Kind) int {
	n := 0
	for _, item := range s.Activity {
		if item.Kind == kind {
			n++
		}
	}
	return n
}
