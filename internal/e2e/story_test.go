//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

// Perch's main job, from the user's chair.
func TestWaitingSessionIsNoticedReachedAndApproved(t *testing.T) {
	onBothVersions(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		screen := r.Desktop
		sessions := []rig.Session{r.New("meadow"), r.New("orchard"), r.New("pond")}
		for _, s := range sessions {
			s.AwaitPrompt()
		}
		orchard, editor := sessions[1], openEditor(r)
		countNoticesFromNow(r)

		gate := askPermission(r, orchard)
		awaitBadge(t, r, amber, "1 waiting")
		awaitTile(t, r, amber)
		if notice := screen.AwaitNotice(gate.Command); !strings.Contains(notice.Title, orchard.Name) {
			t.Errorf("the notification does not name its session: %+v", notice)
		}
		if focused := screen.Focused(); focused != editor {
			t.Errorf("%v took the focus from the editor", focused)
		}

		screen.ClickNotification()
		screen.AwaitFocus(orchard.WindowTitle())
		orchard.AnswerBy(proceed, func() { screen.Key("Return") })

		// The command is still running, so no hook has told of the approval.
		gate.AwaitReached()
		awaitTile(t, r, green)
		awaitBadge(t, r, green, "1 working")
		await.Until(t, "the last of the amber to go", func() bool { return !amber.in(screen.Window(sidebarTitle).Capture()) })
		screen.AwaitDisplayed(0)

		gate.Open()
		orchard.AwaitText(harvested)
		for _, s := range sessions {
			s.Await(rig.Idle) // the user watched the turn end
		}
		expectNoMoreNotices(t, r, 1)
	})
}
