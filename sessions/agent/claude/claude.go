// Package claude is the agent for Claude Code. With the packages below it and hookserver, it is all that knows that program.
package claude

import (
	"slices"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/claude/transcript"
	"perch/sessions/decision"
	"perch/sessions/launch"
)

// Agent is Claude Code.
type Agent struct{}

// Kind implements agent.Agent.
func (Agent) Kind() agent.Kind { return "claude" }

// Can implements agent.Agent.
func (Agent) Can() agent.Abilities {
	return agent.Abilities{Prompt: true, Resume: true, LoadProjectSettings: true}
}

// Find implements agent.Agent.
func (Agent) Find(env launch.Env) (string, error) { return env.Claude() }

// InstallAdvice implements agent.Agent.
func (Agent) InstallAdvice() string { return launch.InstallAdvice }

// Describe implements agent.Agent.
func (Agent) Describe(asked decision.Asked) decision.Request { return asked.Describe() }

// CheckPrompt implements agent.Arguments.
func (Agent) CheckPrompt(args []string, prompt string) error {
	return launch.ParseArgs(args).CheckPrompt(prompt)
}

// WithDefaults puts the session's own flags last, so that they win. A prompt
// ahead of them stays first, where no default flag can take it for a value.
func (Agent) WithDefaults(defaults, own []string) []string {
	if len(own) > 0 && !strings.HasPrefix(own[0], "-") {
		return slices.Concat(own[:1], defaults, own[1:])
	}
	return slices.Concat(defaults, own)
}

// WithoutProjectSettings loads only the user's settings, unless args choose for themselves.
// Claude trusts a worktree as it does the repository, and would run a fork's hooks unasked.
func (a Agent) WithoutProjectSettings(args []string) []string {
	const flag = "--setting-sources"
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag) }) {
		return args
	}
	return a.WithDefaults([]string{flag, "user"}, args)
}

// Past implements agent.Conversations.
func (Agent) Past(env launch.Env, dir string, except []string) ([]agent.Conversation, error) {
	return transcript.Past(env.ClaudeHome(), dir, except)
}

// NewMeter implements agent.Conversations.
func (Agent) NewMeter(where func() (launch.Env, string)) agent.Meter {
	return transcript.NewMeter(func(conversation string) (string, bool) {
		env, last := where()
		if last != "" {
			env = env.Reaching(last) // the session may have a Claude folder of its own
		}
		return env.Transcript(conversation)
	})
}
