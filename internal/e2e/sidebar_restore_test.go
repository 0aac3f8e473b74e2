//go:build e2e

package e2e

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// awaitOnly waits for there to be one session, at rest in that conversation.
func awaitOnly(t *testing.T, r *rig.Rig, conversation string) {
	t.Helper()
	await.Value(t, "the conversation to be picked up", func() ([]rig.Info, bool) {
		list := r.List()
		return list, len(list) == 1 && (list[0].State == rig.Idle || list[0].State == rig.Finished) && list[0].Conversation == conversation
	})
}

func TestTheReceiptRetriesASessionThatFailedToComeBack(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	conversation := finishTurn(r, s).Conversation
	r.Quit()
	await.Must(t, os.Rename(s.Dir, s.Dir+"-away"))
	r.Launch()
	s.Await(rig.Error)

	retry := awaitButton(t, r, sidebarTitle, secondary)
	await.Must(t, os.Rename(s.Dir+"-away", s.Dir))
	r.Desktop.Click(retry)
	awaitOnly(t, r, conversation)
}

func TestAClosedConversationComesBackFromTheTrayAndFromNewSession(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	conversation := finishTurn(r, s).Conversation
	r.Perch("close", s.ID)
	awaitMenuItem(t, r, "No sessions")
	r.Desktop.Tray().Choose("Reopen “orchard”")
	awaitOnly(t, r, conversation)

	r.Perch("close", r.List()[0].ID)
	summon(r)
	r.Desktop.Key("ctrl+shift+n")
	r.Desktop.AwaitFocus(newSessionTitle)
	r.Desktop.Key("ctrl+shift+r", "Return")
	awaitOnly(t, r, conversation)
}

func TestStartAtLoginIsSwitchedInTheTray(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	entries := func() int {
		found, err := filepath.Glob(filepath.Join(r.Home, ".config", "autostart", "*.desktop"))
		await.Must(t, err)
		return len(found)
	}
	r.Desktop.Tray().Choose("Start at login")
	await.Until(t, "an autostart entry", func() bool { return entries() == 1 })
}

func TestWindowsLeftOnAMissingMonitorComeBackOnScreen(t *testing.T) {
	t.Parallel()
	r := rig.New(t, fullDesktop())
	r.WriteFile("perch/settings.json", `{"sidebar": {"dock": "none", "x": 4000, "y": 200}, "pill": {"moved": true, "x": -3000, "y": 2000}}`)
	r.Launch()
	askPermission(r, r.Claude("orchard"))
	for _, title := range []string{sidebarTitle, pillTitle} {
		window := r.Desktop.Window(title)
		await.Value(t, title+" to be on the screen", func() (image.Rectangle, bool) {
			at := window.Bounds()
			return at, !at.Empty() && at.In(image.Rect(0, 0, desktop.Width, desktop.Height))
		})
	}
}
