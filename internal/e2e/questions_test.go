//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

const (
	restartTitle = "Restart session"
	closeTitle   = "Close session"
)

func TestRestartOffersANewConversationForOneThatIsGone(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	conversation := finishTurn(r, s).Conversation
	r.Quit()
	await.Must(t, os.RemoveAll(filepath.Join(r.Home, ".claude", "projects")))
	r.Launch()
	s.Await(rig.Error)

	r.Desktop.Click(awaitButton(t, r, sidebarTitle, secondary))
	question := r.Desktop.AwaitFocus(restartTitle)
	r.Desktop.Key("Return") // a stray one loses nothing
	await.Until(t, "the question to go", func() bool { return !question.Visible() })
	expectEqual(t, "the conversation", s.Await(rig.Error).Conversation, conversation)

	clickTile(t, r, red)
	r.Desktop.AwaitFocus(s.WindowTitle())
	r.Desktop.Key("ctrl+shift+r")
	r.Desktop.AwaitFocus(restartTitle)
	r.Desktop.Key("Right", "Return")
	s.AwaitPrompt()
}

func TestRestartAsksWhereAFolderHasGone(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	conversation := finishTurn(r, s).Conversation
	r.Quit()
	moved := filepath.Join(filepath.Dir(s.Dir), "über grove")
	await.Must(t, os.Rename(s.Dir, moved))
	r.Launch()
	s.Await(rig.Error)

	r.Desktop.Click(awaitButton(t, r, sidebarTitle, secondary))
	r.Desktop.AwaitFocus(restartTitle)
	r.Desktop.Key("Return")
	r.Desktop.AwaitFocus("Choose a folder")
	r.Desktop.Type(moved)
	r.Desktop.Key("Return")
	awaitOnly(t, r, conversation)
	expectEqual(t, "its folder", s.Info().Dir, moved)
}

func TestCloseAndQuitAskBeforeTheyCutOffACommand(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Exec("charge customers", "sleep", "600")
	s.Await(rig.Idle)
	awaitTile(t, r, idleGrey) // keys that come before it have nothing to act on

	summon(r)
	r.Desktop.Key("Home", "Delete")
	question := r.Desktop.AwaitFocus(closeTitle)
	r.Desktop.Key("Escape")
	await.Until(t, "the question to go", func() bool { return !question.Visible() })
	s.Stays(lull, rig.Idle)

	awaitMenuItem(t, r, s.Name)
	r.Desktop.Tray().Choose("Quit")
	r.Desktop.AwaitFocus(quitTitle)
	r.Desktop.Key("Return")
	r.AwaitExit()
	r.Launch()
	awaitTail(s, rig.Exited, "cut off")
}
