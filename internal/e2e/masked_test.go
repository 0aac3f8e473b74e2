//go:build e2e

package e2e

import (
	"testing"

	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// While a subagent works, Claude's own reports say "busy" whatever the main thread does.

// withSubagentOut returns a session at rest beside a subagent that never ends.
func withSubagentOut(r *rig.Rig, args ...string) rig.Session {
	s := r.Claude("orchard", append(mayRunAnything(), args...)...)
	r.API.On("send a picker", mockapi.Subagent("climb the ladder"), mockapi.Say("A picker is on it."))
	r.API.On("climb the ladder", mockapi.Say("Climbing.").Until(make(chan struct{})))
	s.Submit("send a picker")
	s.AwaitInfo("a rest beside a subagent", func(info rig.Info) bool { return info.State == rig.Finished && info.Activity.Subagents == 1 })
	return s
}

func userHook(r *rig.Rig, event, script string) []string {
	path := r.WriteFile("hook", "#!/bin/sh\n"+script)
	return []string{"--settings", `{"hooks":{"` + event + `":[{"hooks":[{"type":"command","command":"` + path + `"}]}]}}`}
}

func thinking() mockapi.Reply { return mockapi.Say("").Until(make(chan struct{})) }

func TestBesideASubagentOnlyAnEscThatStopsTheTurnEndsIt(t *testing.T) {
	onClaude(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := withSubagentOut(r)
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Bash(gate.Command))
		s.Submit(harvest)
		gate.AwaitReached()
		s.Type("/")
		s.AwaitText("/add-dir")
		s.Answer("/add-dir", rig.Esc) // which only closes the list of commands
		s.Stays(lull, rig.ToolRunning)
		s.Type(rig.Esc)
		s.Await(rig.Idle)
	})
}

func TestBesideASubagentAQueuedPromptsTurnIsWorking(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := withSubagentOut(r)
		finish := startStreaming(r, s)
		r.API.On(followUp, thinking())
		s.Submit(followUp)
		finish()
		awaitPrompted(t, r, followUp)
		s.Await(rig.Working)
		s.Stays(2*lull, rig.Working)
	})
}

func TestBesideASubagentAPromptThatTheUsersHookBlocksLeavesItAtRest(t *testing.T) {
	onClaude(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := withSubagentOut(r, userHook(r, "UserPromptSubmit", "grep -q forbidden && echo 'not that' >&2 && exit 2; exit 0")...)
		s.Submit("the forbidden fruit")
		awaitTail(s, rig.Idle, "did not act")
	})
}

func TestBesideASubagentAStopThatTheUsersHookRefusesIsWorking(t *testing.T) {
	onClaude(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := withSubagentOut(r, userHook(r, "Stop", "grep -q '"+harvested+"' && echo 'look again' >&2 && exit 2; exit 0")...)
		r.API.On(harvest, mockapi.Say(harvested), thinking())
		s.Submit(harvest)
		s.AwaitText("look again")
		s.Await(rig.Working)
		s.Stays(2*lull, rig.Working)
	})
}
