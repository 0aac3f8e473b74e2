// Package opencode is the agent for OpenCode, which Perch follows through a plugin that is named for one launch.
package opencode

import (
	"encoding/json"
	"errors"
	"fmt"

	"perch/sessions/agent"
	"perch/sessions/agent/cmdline"
	"perch/sessions/agent/program"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
	"perch/sessions/launch"
)

// Agent is OpenCode.
type Agent struct{ program.Agent }

// Kind implements agent.Agent.
func (Agent) Kind() agent.Kind { return "opencode" }

// Can implements agent.Agent.
func (Agent) Can() agent.Abilities {
	return agent.Abilities{Prompt: true, Resume: true, LoadProjectSettings: true, RunCommands: true, Suspend: true}
}

// Program implements agent.Agent.
func (Agent) Program() launch.Program {
	return launch.Program{
		Name: "opencode", Title: "OpenCode", Package: "opencode-ai", OwnFolder: ".opencode/bin", Override: "PERCH_OPENCODE",
		Running: "OPENCODE OPENCODE_PID",
	}
}

// Find implements agent.Agent.
func (a Agent) Find(env launch.Env) (string, error) { return a.Program().Find(env) }

// InstallAdvice implements agent.Agent.
func (a Agent) InstallAdvice() string { return a.Program().InstallAdvice() }

// Describe implements agent.Agent.
func (Agent) Describe(asked decision.Asked) decision.Request { return threads.Describe(asked) }

// options are what Command passes to Follow.
type options struct {
	// Copies is the folder for the copies of conversations.
	Copies string `json:"copies"`
}

// Command implements agent.Agent.
func (a Agent) Command(l agent.Launch) (agent.Command, error) {
	path, err := a.Find(l.Env)
	if err != nil {
		return agent.Command{}, fmt.Errorf("%w. %s", err, a.InstallAdvice())
	}
	args, env := parse(l.Args), l.Env
	if args.Has(agent.NoProjectSettings) {
		args, env = args.Without(agent.NoProjectSettings), env.With("OPENCODE_DISABLE_PROJECT_CONFIG=1")
	}
	if l.Conversation != "" {
		args = append(withoutConversation(args), parse([]string{"--session", l.Conversation})...)
	}
	copies, err := copiesFolder()
	if err != nil {
		return agent.Command{}, err
	}
	c := agent.Command{Path: path, Args: append([]string{path}, args.Words()...), Env: env}
	if !args.Has("--fork") {
		c.Conversation = args.Value("--session")
	}
	c.Options, err = json.Marshal(options{Copies: copies})
	return c, err
}

func parse(words []string) cmdline.Args {
	return cmdline.Syntax{
		Valued:  "--model --session --prompt --agent --port --hostname --mdns-domain --cors --log-level --replay-limit",
		Aliases: map[string]string{"-m": "--model", "-s": "--session", "-c": "--continue"},
	}.Parse(words)
}

func withoutConversation(args cmdline.Args) cmdline.Args {
	return args.Without("--session", "--continue", "--fork", "--prompt")
}

// CheckArgs leaves it to OpenCode to refuse them.
func (Agent) CheckArgs([]string) error { return nil }

// TakePrompt implements agent.Arguments.
func (Agent) TakePrompt(args []string) (rest []string, prompt string) {
	if a := parse(args); !a.Has("--pure") { // which leaves Perch no safe way to send it
		return a.Without("--prompt").Words(), a.Value("--prompt")
	}
	return args, ""
}

// CheckPrompt implements agent.Arguments.
func (Agent) CheckPrompt(args []string, prompt string) error {
	if prompt != "" && parse(args).Has("--prompt") {
		return errors.New("there is a prompt among OpenCode's arguments as well as --prompt; give only one")
	}
	return nil
}

// WithoutConversation implements agent.Arguments.
func (Agent) WithoutConversation(args []string) []string {
	return withoutConversation(parse(args)).Words()
}

// WithDefaults implements agent.Arguments.
func (Agent) WithDefaults(defaults, own []string) []string {
	return parse(own).After(parse(defaults), "--cors").Words()
}

// WithoutProjectSettings implements agent.Arguments. OpenCode would run a project's plugins without asking.
func (a Agent) WithoutProjectSettings(args []string) []string {
	return a.WithDefaults([]string{agent.NoProjectSettings}, args)
}

// Modes implements agent.Arguments.
func (Agent) Modes() []agent.Preset {
	return []agent.Preset{{ID: "plan", Label: "Plan first", Detail: "its agent that does not edit", Args: []string{"--agent", "plan"}}}
}
