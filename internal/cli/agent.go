package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
)

// addAgentFlag gives cmd the flag --agent. Its help ends with what happens without it.
func addAgentFlag(cmd *cobra.Command, kind *string, otherwise string) {
	cmd.Flags().StringVar(kind, "agent", "", "the `name` of the agent to run: "+strings.Join(agents.Kinds(), ", ")+"; "+otherwise)
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agents.Kinds(), cobra.ShellCompDirectiveNoFileComp))
}

// agentOf returns the kind of a session's agent, or nothing if it runs another program.
func agentOf(s sessions.Session) agent.Kind {
	if s.Kind == agents.Exec {
		return ""
	}
	return cmp.Or(s.Kind, agents.Default().Kind())
}
