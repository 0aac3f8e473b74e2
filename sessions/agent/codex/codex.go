// Package codex is the agent for OpenAI's Codex. Each session has a private app server,
// whose clients are Codex's own terminal and Perch.
package codex

import (
	"fmt"

	"perch/sessions/agent"
	"perch/sessions/agent/program"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
	"perch/sessions/launch"
)

const kind = "codex"

// Agent is Codex.
type Agent struct{ program.Agent }

// Kind implements agent.Agent.
func (Agent) Kind() agent.Kind { return kind }

// Can implements agent.Agent.
func (Agent) Can() agent.Abilities {
	return agent.Abilities{Prompt: true, Resume: true, LoadProjectSettings: true, RunCommands: true}
}

// Program implements agent.Agent.
func (Agent) Program() launch.Program {
	return launch.Program{
		Name: "codex", Title: "Codex", Package: "@openai/codex", Override: "PERCH_CODEX",
		Running: "CODEX_THREAD_ID CODEX_SESSION_ID CODEX_CI CODEX_SANDBOX CODEX_SANDBOX_NETWORK_DISABLED",
	}
}

// Find implements agent.Agent.
func (a Agent) Find(env launch.Env) (string, error) { return a.Program().Find(env) }

// InstallAdvice implements agent.Agent.
func (a Agent) InstallAdvice() string { return a.Program().InstallAdvice() }

// Describe implements agent.Agent.
func (Agent) Describe(asked decision.Asked) decision.Request { return threads.Describe(asked) }

// Command returns the command that runs Codex plainly. Follow adds the server, if it can.
func (a Agent) Command(l agent.Launch) (agent.Command, error) {
	path, err := a.Find(l.Env)
	if err != nil {
		return agent.Command{}, fmt.Errorf("%w. %s", err, a.InstallAdvice())
	}
	args, env := parse(l.Args), l.Env
	if args.Has(agent.NoProjectSettings) {
		args = append(distrusting(l.Dir), args.Without(agent.NoProjectSettings)...)
	}
	if l.Conversation != "" {
		args = withoutConversation(args)
		switch rollout, found := a.FindTranscript(env, l.Conversation, l.Transcript); {
		case found:
			args, env = append(parse([]string{"resume", l.Conversation}), inMode(args, l.Mode).Without("--worktree")...), withHomeOf(env, rollout)
		case !l.Blank:
			return agent.Command{}, agent.ErrNoConversation
		}
	}
	return agent.Command{Path: path, Args: append([]string{path}, args.Words()...), Env: env, Conversation: resumed(args)}, nil
}
