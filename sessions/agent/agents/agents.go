// Package agents is the table of agents.
package agents

import (
	"perch/sessions/agent"
	"perch/sessions/agent/claude"
	"perch/sessions/agent/program"
)

// All has a line for each agent.
var All = []agent.Agent{
	claude.Agent{},
	program.Agent{},
}

// Default returns the agent of a session that names none.
func Default() agent.Agent { return All[0] }

// Exec is the Kind that runs any command.
const Exec = program.Kind

// Of returns the agent of a kind. The empty Kind is the Default.
func Of(kind agent.Kind) agent.Agent {
	if kind == "" {
		return Default()
	}
	for _, a := range All {
		if a.Kind() == kind {
			return a
		}
	}
	return program.Agent{}
}
