// Package agent says what Perch needs from a program that a session runs.
//
// Each agent has a folder here, and a line in package agents. No other code asks
// which agent it has: it asks what the agent can do.
package agent

import (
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
	// Find returns the path of the agent's program. InstallAdvice is the fix for its error.
	Find(env launch.Env) (path string, err error)
	InstallAdvice() string
	// Describe makes a request fit to show.
	Describe(decision.Asked) decision.Request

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
}

// Arguments is what an agent knows of its own command line.
type Arguments interface {
	// CheckPrompt says why a first prompt cannot go with args, if it cannot.
	CheckPrompt(args []string, prompt string) error
	// WithDefaults adds a workspace's default arguments to a session's own, which win.
	WithDefaults(defaults, own []string) []string
	// WithoutProjectSettings returns args for a folder of a stranger's files, whose settings must not run.
	WithoutProjectSettings(args []string) []string
}

// Conversations is what an agent keeps on disk.
type Conversations interface {
	// Past returns the newest conversations held in dir, newest first, other than those with the ids in except.
	Past(env launch.Env, dir string, except []string) ([]Conversation, error)
	// NewMeter returns a Meter for one session. When it looks for a conversation, it calls where
	// for an environment and for the session's last known transcript, which may be empty.
	NewMeter(where func() (env launch.Env, transcript string)) Meter
}

// Conversation is one that an agent can resume.
type Conversation struct {
	ID string
	// Title is one printable line: the user's name for it, else the agent's, else a prompt.
	Title string
	// At is when it was last written to.
	At time.Time
}
