package service

import (
	"cmp"

	"perch/internal/base/confine"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
)

// withAgent returns spec with the agent that it will run in w, and with w's arguments if they are for that agent.
func (svc *Sessions) withAgent(spec sessions.Spec, w workspace.Workspace) (sessions.Spec, error) {
	if spec.Kind == "" && !spec.Exec {
		spec.Kind = cmp.Or(svc.agentWith(spec), agent.Kind(w.Agent))
	}
	if spec.Kind == "" && !spec.Exec {
		spec.Kind = agents.Default().Kind()
		// Arguments that name no agent were written for the default one.
		if _, err := agents.Default().Find(spec.Env); err != nil && len(spec.Args)+len(w.Args) == 0 {
			spec.Kind = agents.Usual(svc.env().With(spec.Env...)).Kind()
		}
	}
	if spec.Kind == agents.Of(agent.Kind(w.Agent)).Kind() {
		spec.Args = spec.Agent().WithDefaults(w.Args, spec.Args)
	}
	return spec, agents.Check(spec.Kind)
}

// agentWith returns the agent that has the conversation which spec resumes, if any has.
func (svc *Sessions) agentWith(spec sessions.Spec) agent.Kind {
	if spec.Conversation == "" {
		return ""
	}
	for _, a := range agents.Choices() {
		if _, found := a.FindTranscript(svc.env().With(spec.Env...), spec.Conversation, ""); found {
			return a.Kind()
		}
	}
	return ""
}

// installedAgents returns the kinds of those that a new session could run.
func (svc *Sessions) installedAgents() []agent.Kind {
	if confine.Active() { // the demo has a stand-in for one
		return []agent.Kind{agents.Default().Kind()}
	}
	return agents.Installed(svc.env())
}
