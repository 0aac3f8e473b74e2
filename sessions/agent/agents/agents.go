// Package agents is the table of agents.
package agents

import (
	"fmt"
	"slices"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/claude"
	"perch/sessions/agent/codex"
	"perch/sessions/agent/opencode"
	"perch/sessions/agent/program"
	"perch/sessions/launch"
)

// All has a line for each agent.
var All = []agent.Agent{
	claude.Agent{},
	codex.Agent{},
	opencode.Agent{},
	program.Agent{},
}

func init() {
	for _, a := range All {
		launch.Register(a.Program())
	}
}

// Default returns the agent of a session that names none.
func Default() agent.Agent { return All[0] }

// Choices returns the agents that a user can choose by name, the Default first.
func Choices() []agent.Agent {
	return slices.DeleteFunc(slices.Clone(All), func(a agent.Agent) bool { return a.Kind() == Exec })
}

// Kinds returns those of the Choices.
func Kinds() (kinds []string) {
	for _, a := range Choices() {
		kinds = append(kinds, string(a.Kind()))
	}
	return kinds
}

// Check fails unless kind is empty or among the Choices.
func Check(kind agent.Kind) error {
	if kind == "" || slices.Contains(Kinds(), string(kind)) {
		return nil
	}
	return fmt.Errorf("there is no agent %q; choose one of %s", kind, strings.Join(Kinds(), ", "))
}

// Installed returns the kinds of the Choices whose programs env leads to.
func Installed(env launch.Env) (kinds []agent.Kind) {
	for _, a := range Choices() {
		if _, err := a.Find(env); err == nil {
			kinds = append(kinds, a.Kind())
		}
	}
	return kinds
}

// Usual returns the agent for a user who names none: the Default, unless they have only others.
func Usual(env launch.Env) agent.Agent {
	if installed := Installed(env); len(installed) > 0 && env.Get(Default().Program().Override) == "" {
		return Of(installed[0])
	}
	return Default()
}

// Helper returns the agent.Helper with a name, or nil.
func Helper(role string) agent.Helper {
	for _, a := range All {
		if helped, has := a.(agent.Helped); has && helped.Helper(role) != nil {
			return helped.Helper(role)
		}
	}
	return nil
}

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
