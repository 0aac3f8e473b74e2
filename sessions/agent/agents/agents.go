// Package agents is the table of agents.
package agents

import (
	"fmt"

	"perch/sessions/agent"
	"perch/sessions/agent/claude"
	"perch/sessions/agent/program"
	"perch/sessions/launch"
)

// All has a line for each agent.
var All = []agent.Agent{
	claude.Agent{},
	program.Agent{},
}

func init() {
	for _, a := range All {
		launch.Register(a.Program())
	}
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
	return unknown{kind: kind}
}

// unknown stands for an agent that another version of Perch saved. Its session stays in the list, and fails to start.
type unknown struct {
	program.Agent
	kind agent.Kind
}

func (unknown) Can() agent.Abilities     { return agent.Abilities{Resume: true} }
func (unknown) CheckArgs([]string) error { return nil }

func (u unknown) Command(agent.Launch) (agent.Command, error) {
	return agent.Command{}, fmt.Errorf("this version of Perch has no agent named %q", u.kind)
}
