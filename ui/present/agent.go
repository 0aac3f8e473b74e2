package present

import (
	"cmp"
	"slices"

	"perch/sessions/agent"
	"perch/sessions/agent/agents"
)

// AgentName is what people call the agent of a kind.
func AgentName(kind agent.Kind) string { return cmp.Or(agents.Of(kind).Program().Title, string(kind)) }

// OtherAgent names an agent that is not the default one, which goes without saying.
func OtherAgent(kind agent.Kind) string {
	if agents.Of(kind) == agents.Default() || kind == agents.Exec {
		return ""
	}
	return AgentName(kind)
}

// AgentChoices are the options of a form's list of agents, of which the first names none.
type AgentChoices struct {
	Labels, Kinds []string
	// Saved is the position of the one that the form began with.
	Saved int
}

// NewAgentChoices includes saved even if this version of Perch does not know it, so that the form does not change it unasked.
func NewAgentChoices(none, saved string) AgentChoices {
	c := AgentChoices{Labels: []string{none}, Kinds: append([]string{""}, agents.Kinds()...)}
	if !slices.Contains(c.Kinds, saved) {
		c.Kinds = append(c.Kinds, saved)
	}
	for _, kind := range c.Kinds[1:] {
		c.Labels = append(c.Labels, AgentName(agent.Kind(kind)))
	}
	c.Saved = slices.Index(c.Kinds, saved)
	return c
}
