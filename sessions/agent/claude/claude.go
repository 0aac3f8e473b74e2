// Package claude is the agent for Claude Code. With the packages below it and hookserver, it is all that knows that program.
package claude

import (
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/claude/permission"
	"perch/sessions/decision"
	"perch/sessions/launch"
)

// Agent is Claude Code.
type Agent struct{}

// Kind implements agent.Agent.
func (Agent) Kind() agent.Kind { return "claude" }

// Can implements agent.Agent.
func (Agent) Can() agent.Abilities {
	return agent.Abilities{Prompt: true, Resume: true, LoadProjectSettings: true, RunCommands: true, Shell: true, Suspend: true, StayInFolder: true}
}

// override is the variable that names the program to run.
const override = "PERCH_CLAUDE"

// Program implements agent.Agent.
func (Agent) Program() launch.Program {
	return launch.Program{
		Name: "claude", Title: "Claude Code", Package: "@anthropic-ai/claude-code", OwnFolder: ".claude/local", Override: override,
		Running: `CLAUDECODE CLAUDE_PID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_EXECPATH CLAUDE_CODE_SSE_PORT
			CLAUDE_CODE_SESSION_ID CLAUDE_CODE_SESSION_ATTENDED`,
		RunningPrefixes: "CLAUDE_CODE_CHILD_ CLAUDE_CODE_MESSAGING_ CLAUDE_CODE_STARTER_ CLAUDE_CODE_PERSONS_",
		Marker:          "CLAUDECODE",
		ForChildren:     "AI_AGENT CLAUDE_EFFORT CLAUDE_PROJECT_DIR COREPACK_ENABLE_AUTO_PIN GIT_EDITOR NoDefaultCurrentDirectoryInExePath",
		ForAccount:      "CLAUDE_ENV_FILE",
	}
}

// HasImages implements agent.Agent.
func (Agent) HasImages(prompt string) bool { return strings.Contains(prompt, "[Image #") }

// Describe implements agent.Agent.
func (Agent) Describe(asked decision.Asked) decision.Request { return permission.Describe(asked) }

// Helper implements agent.Helped.
func (Agent) Helper(role string) agent.Helper {
	return map[string]agent.Helper{RoleHook: Hook, RoleStatusLine: StatusLine}[role]
}
