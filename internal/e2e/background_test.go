//go:build e2e

package e2e

import (
	"fmt"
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
	onBothVersions(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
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
