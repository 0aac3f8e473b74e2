package doctor

import (
	"context"
	"slices"

	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/sessions/launch"
)

// examineAgents passes over one that is missing, unless the user has named its program or has no other.
func examineAgents(ctx context.Context, env launch.Env) (findings []Finding) {
	for _, a := range agents.Choices() {
		if _, err := a.Find(env); err == nil || env.Get(a.Program().Override) != "" || a == agents.Usual(env) {
			findings = append(findings, examineAgent(ctx, a, env)...)
		}
	}
	return findings
}

func examineAgent(ctx context.Context, a agent.Agent, env launch.Env) []Finding {
	name := a.Program().Name
	path, err := a.Find(env)
	examiner, tellsMore := a.(agent.Examiner)
	if !tellsMore {
		return []Finding{findingOf(name, path, err, Broken, a.InstallAdvice())}
	}
	var version string
	if err == nil {
		version, err = examiner.Version(ctx, path, env)
	}
	found := findingOf(name, version+" at "+path, err, Broken, a.InstallAdvice())
	switch wrapper, advice := examiner.Wrapper(env); {
	case wrapper == "":
		return []Finding{found}
	case err != nil:
		return []Finding{found, note(name, "in your shell "+name+" is "+wrapper+", which Perch does not run", advice)}
	default:
		return []Finding{note(name, "in your shell "+name+" is "+wrapper+", but Perch runs "+found.Text, advice)}
	}
}

func readByAgent(variable string) bool {
	return slices.ContainsFunc(agents.Choices(), func(a agent.Agent) bool {
		examiner, tellsMore := a.(agent.Examiner)
		return tellsMore && examiner.Reads(variable)
	})
}
