// Package agent says what Perch needs from a program that a session runs.
//
// Each agent has a folder here, and a line in package agents. No other code asks
// which agent it has: it asks what the agent can do.
package agent

import (
	"encoding/json"
	"errors"
	"time"

	"perch/sessions/decision"
	"perch/sessions/launch"
)

// Kind names an agent in saved files and messages.
type Kind string

// Agent is one kind of program that a session runs.
type Agent interface {
	Kind() Kind
	Can() Abilities
	// Program tells package launch which parts of an environment are the agent's.
	Program() launch.Program
	// Find returns the path of the agent's program. InstallAdvice is the fix for its error.
	Find(env launch.Env) (path string, err error)
	InstallAdvice() string
	// CheckShell warns if the agent's name means something else in the shell that env came from.
	CheckShell(env launch.Env) error

	// Command works out what to run. It changes nothing, so it also tells whether a launch would fail.
	Command(Launch) (Command, error)
	// Follow runs in the keeper, just before the program starts.
	Follow(Keeper, Start) (Follower, error)
	// Describe makes a request fit to show.
	Describe(decision.Asked) decision.Request
	// HasImages reports whether a typed prompt stands for images, which only its own input box holds.
	HasImages(prompt string) bool

	Arguments
	Conversations
}

// Abilities say what an agent does, beyond running in a terminal.
type Abilities struct {
	// Prompt says that it takes prompts: a first one, replies, and work from cards and pull requests.
	Prompt bool
	// Resume says that it can carry on with a conversation in a new process, so its session can sleep and is restored.
	Resume bool
	// LoadProjectSettings says that it runs what a project's own settings name, unless its arguments forbid that.
	LoadProjectSettings bool
	// RunCommands says that a model runs commands in it. Those must not approve requests, so Perch refuses most of their calls.
	RunCommands bool
	// Shell says that it has a shell mode, to which a command can be sent.
	Shell bool
	// Suspend says that on Ctrl-Z it gives up the terminal and waits for a SIGCONT, which the keeper must send.
	Suspend bool
	// StayInFolder says that its process never changes folder, and so shows where a folder has moved to.
	StayInFolder bool
}

// Launch is what a session is to be started with.
type Launch struct {
	Dir  string
	Args []string
	Env  launch.Env

	// Conversation is the one to carry on with, if any, and Transcript is where it was last known to be.
	Conversation, Transcript string
	// Blank says that the conversation may have had no message, so that nothing is lost if it cannot be found.
	Blank bool
	// Mode and Effort are the last that the agent told of. ModeSwitched says that the user has changed Mode since.
	Mode, Effort string
	ModeSwitched bool

	// Launcher is a path to perch that outlasts updates.
	Launcher string
	// Allowed are commands that the agent may run, with any arguments, without asking.
	Allowed []string
	// Writable are folders that commands may write to under the agent's sandbox.
	Writable []string
}

// Command is what a session's terminal runs.
type Command struct {
	Path string
	Args []string // with the program's name first
	Env  launch.Env
	// Conversation is the one that it will open, as far as can be told.
	Conversation string
	// Options go to the agent's Follow. They are a JSON object, or empty.
	Options json.RawMessage
}

// NoProjectSettings is the argument with which WithoutProjectSettings marks a launch, for an agent that has no such flag. Its Command takes it out.
const NoProjectSettings = "--no-project-settings"

// ErrNoConversation says that the conversation of a Launch cannot be found.
var ErrNoConversation = errors.New("its conversation's transcript is missing")

// Arguments is what an agent knows of its own command line.
type Arguments interface {
	// CheckArgs says why no session can have args, if none can.
	CheckArgs(args []string) error
	// TakePrompt removes a first prompt from args, where every user of the machine could read it.
	TakePrompt(args []string) (rest []string, prompt string)
	// WithoutConversation returns args less those that choose a conversation.
	WithoutConversation(args []string) []string
	// CheckPrompt says why a first prompt cannot go with args, if it cannot.
	CheckPrompt(args []string, prompt string) error
	// WithDefaults adds a workspace's default arguments to a session's own, which win.
	WithDefaults(defaults, own []string) []string
	// WithoutProjectSettings returns args for a folder of a stranger's files, whose settings must not run.
	WithoutProjectSettings(args []string) []string
	// Models and Modes are the models and the permission modes to offer for a new session, besides its default ones.
	Models() []Preset
	Modes() []Preset
}

// Preset is a named choice that arguments make.
type Preset struct {
	// ID is what is saved of the choice.
	ID            string
	Label, Detail string
	Args          []string
}

// Conversations is what an agent keeps on disk.
type Conversations interface {
	// FindTranscript returns the record from which a conversation can be resumed. It looks
	// first at last, which may be empty. With a nil env it looks only there.
	FindTranscript(env launch.Env, conversation, last string) (path string, found bool)
	// CheckNotOpen fails if a process of the agent has the conversation open, whoever started it.
	CheckNotOpen(env launch.Env, conversation string) error
	// FinalMode returns the permission mode in which a process ended, or nothing if that is not to be trusted.
	// known is the last mode that the process told of.
	FinalMode(transcript string, args []string, known string) string
	// Past returns the newest conversations held in dir, newest first, other than those with the ids in except.
	Past(env launch.Env, dir string, except []string) ([]Conversation, error)
	// NewMeter returns a Meter for one session. When it looks for a conversation, it calls where
	// for an environment and for the session's last known transcript, which may be empty.
	NewMeter(where func() (env launch.Env, transcript string)) Meter
}

// Conversation is one that an agent can resume.
type Conversation struct {
	ID string
	// Kind is the agent's. Past leaves it empty.
	Kind Kind
	// Title is one printable line: the user's name for it, else the agent's, else a prompt.
	Title string
	// At is when it was last written to.
	At time.Time
}
