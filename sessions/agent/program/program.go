// Package program is the agent for --exec: any command, of which Perch knows only what its terminal shows.
package program

import (
	"errors"

	"perch/sessions/agent"
	"perch/sessions/decision"
	"perch/sessions/launch"
)

// Kind is this agent's.
const Kind agent.Kind = "program"

// Agent runs a session's arguments as a command. Another agent can embed it for the parts that it lacks too.
type Agent struct{}

// Kind implements agent.Agent.
func (Agent) Kind() agent.Kind { return Kind }

// Can reports no abilities.
func (Agent) Can() agent.Abilities { return agent.Abilities{} }

// Find has nothing to look for, as each session names its own program.
func (Agent) Find(launch.Env) (string, error) { return "", nil }

// InstallAdvice is empty, as Find never fails.
func (Agent) InstallAdvice() string { return "" }

// Program claims no part of an environment.
func (Agent) Program() launch.Program { return launch.Program{} }

// CheckShell has no name to look up.
func (Agent) CheckShell(launch.Env) error { return nil }

// Command takes the arguments for the whole command.
func (Agent) Command(l agent.Launch) (agent.Command, error) {
	path, err := l.Env.Find(l.Args[0], l.Dir)
	return agent.Command{Path: path, Args: l.Args, Env: l.Env}, err
}

// CheckArgs asks for a command.
func (Agent) CheckArgs(args []string) error {
	if len(args) == 0 {
		return errors.New("--exec needs a command after --")
	}
	return nil
}

// TakePrompt finds none.
func (Agent) TakePrompt(args []string) ([]string, string) { return args, "" }

// WithoutConversation leaves the command as it is.
func (Agent) WithoutConversation(args []string) []string { return args }

// FindTranscript finds none.
func (Agent) FindTranscript(launch.Env, string, string) (string, bool) { return "", false }

// CheckNotOpen never fails.
func (Agent) CheckNotOpen(launch.Env, string) error { return nil }

// FinalMode knows of none.
func (Agent) FinalMode(string, []string, string) string { return "" }

// Describe has nothing to show, as a program makes no requests.
func (Agent) Describe(decision.Asked) decision.Request { return decision.Request{} }

// CheckPrompt accepts any arguments.
func (Agent) CheckPrompt([]string, string) error { return nil }

// WithDefaults leaves out the defaults, which are flags of another program.
func (Agent) WithDefaults(_, own []string) []string { return own }

// WithoutProjectSettings leaves the command as it is.
func (Agent) WithoutProjectSettings(args []string) []string { return args }

// Models offers none.
func (Agent) Models() []agent.Preset { return nil }

// Modes offers none.
func (Agent) Modes() []agent.Preset { return nil }

// Past finds no conversations.
func (Agent) Past(launch.Env, string, []string) ([]agent.Conversation, error) { return nil, nil }

// NewMeter returns a Meter that stays at zero.
func (Agent) NewMeter(func() (launch.Env, string)) agent.Meter { return noMeter{} }

type noMeter struct{}

func (noMeter) Read([]string) (agent.Usage, error) { return agent.Usage{}, nil }

// HasImages is false, as a program takes only text.
func (Agent) HasImages(string) bool { return false }
