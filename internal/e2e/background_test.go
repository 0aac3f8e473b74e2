//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestBackgroundShellIsNotBusy(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		server := s.Gate("dev-server")
		r.API.On(harvest, mockapi.BackgroundBash(server.Command), mockapi.Say(harvested))
		s.Submit(harvest)
		server.AwaitReached()
		s.AwaitInfo("a finished turn beside a shell", func(info rig.Info) bool {
			return info.State == rig.Finished && info.Activity.Shells == 1
		})
		s.Stays(lull, rig.Finished)

		startStreaming(r, s)
		s.Type(rig.Esc)
		s.Await(rig.Idle)

		server.Open()
		s.AwaitInfo("the shell to go", func(info rig.Info) bool { return info.Activity.Shells == 0 })
	})
}

func TestSubagentsPermissionIsAmberAfterTheMainTurnEnds(t *testing.T) {
	onBothVersions(t, headless(), func(_ *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Subagent("climb the ladder"), mockapi.Say("A picker is on it."))
		r.API.On("climb the ladder", mockapi.Bash(gate.Command))
		s.Submit(harvest)
		s.AwaitText("A picker is on it.")
		awaitTail(s, rig.NeedsPermission, gate.Command)
		s.Stays(lull, rig.NeedsPermission)

		s.Answer(proceed, rig.Enter)
		s.AwaitInfo("a finished turn beside a subagent", func(info rig.Info) bool {
			return info.State == rig.Finished && info.Activity.Subagents == 1
		})
	})
}

func TestSubagentsGiveOneAlertWhenAllAreDone(t *testing.T) {
	onClaude(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		var (
			delegation mockapi.Reply
			releases   []chan struct{}
		)
		for row := range 3 {
			prompt, release := fmt.Sprintf("pick row %d", row), make(chan struct{})
			r.API.On(prompt, mockapi.Say("Picked.").Until(release))
			delegation, releases = delegation.And(mockapi.Subagent(prompt)), append(releases, release)
		}
		r.API.On(harvest, delegation, mockapi.Say("The pickers are out."))
		s := r.Claude("orchard")
		countNoticesFromNow(r)
		s.Submit(harvest)

		for done, release := range releases {
			s.AwaitInfo("a rest with subagents still out", func(info rig.Info) bool {
				return info.State == rig.Finished && info.Activity.Subagents == len(releases)-done
			})
			expectNoMoreNotices(t, r, 0)
			close(release)
		}
		await.Until(t, "the alert", func() bool { return len(r.Desktop.Notices()) > 0 })
		expectNoMoreNotices(t, r, 1)
	})
}

// agents is the count of each sort in perch ls --json.
type agents struct{ Subagents, Teammates, Workflows int }

// awaitAgents waits for the only session to be finished beside those.
func awaitAgents(t *testing.T, r *rig.Rig, want agents) {
	t.Helper()
	await.Until(t, fmt.Sprintf("a finished turn beside %+v", want), func() bool {
		var list []struct {
			State    rig.State
			Activity agents
		}
		await.Must(t, json.Unmarshal([]byte(r.Perch("ls", "--json")), &list))
		return list[0].State == rig.Finished && list[0].Activity == want
	})
}

func TestATeammateIsCountedOnceAtWorkAndAtRest(t *testing.T) {
	onClaude(t, headless("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1"), func(t *testing.T, r *rig.Rig) {
		picked := make(chan struct{})
		r.API.On(harvest, mockapi.Teammate("picker", "climb the ladder"), mockapi.Say("A picker is on it."))
		r.API.On("climb the ladder", mockapi.Say("Picked.").Until(picked))
		r.API.On("idle_notification", mockapi.Say(harvested))
		s := r.Claude("orchard")
		s.Submit(harvest)
		awaitAgents(t, r, agents{Teammates: 1})
		s.Stays(lull, rig.Finished)

		close(picked)
		awaitTail(s, rig.Finished, harvested)
		awaitAgents(t, r, agents{Teammates: 1})
	})
}

func TestAWorkflowIsCountedUntilItEnds(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		picked := make(chan struct{})
		r.API.On(harvest, mockapi.Workflow("climb the ladder"), mockapi.Say("The chores are under way."))
		r.API.On("climb the ladder", mockapi.Say("Picked.").Until(picked))
		r.API.On("<task-notification>", mockapi.Say(harvested))
		s := r.Claude("orchard")
		s.Submit(harvest)
		s.Await(rig.NeedsPermission)
		r.Perch("allow", s.ID)
		await.Until(t, "the workflow's subagent", func() bool {
			return slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool {
				return strings.Contains(req.Messages[0].Content.String(), "climb the ladder")
			})
		})
		awaitAgents(t, r, agents{Workflows: 1})
		s.Stays(lull, rig.Finished)

		close(picked)
		awaitTail(s, rig.Finished, harvested)
		awaitAgents(t, r, agents{})
	})
}
