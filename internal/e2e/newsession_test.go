//go:build e2e

package e2e

import (
	"encoding/json"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const newSessionTitle = "New session"

func openNewSession(r *rig.Rig) desktop.Window {
	summon(r)
	r.Desktop.Key("ctrl+shift+n")
	return r.Desktop.AwaitFocus(newSessionTitle)
}

func fromPalette(r *rig.Rig, command, title string) desktop.Window {
	summon(r)
	r.Desktop.Key("ctrl+shift+p")
	r.Desktop.AwaitFocus(paletteTitle)
	r.Desktop.Type(command)
	r.Desktop.Key("Return")
	return r.Desktop.AwaitFocus(title)
}

func TestATaskSurvivesAQuitAndStartsInAWorktreeWithTheChosenModel(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	d, dir := r.Desktop, r.Project("orchard")
	plantRepository(t, r, dir)
	r.Perch("workspace", "add", dir)
	r.Trust(dir)
	r.API.On("Keep the CSV whole", mockapi.Say(harvested))

	window := openNewSession(r)
	d.Type("Paginate the report.")
	d.Key("shift+Return")
	d.Type("Keep the CSV")
	d.Key("Tab", "Tab", "Tab", "space", "h")
	d.Key("Return", "Escape")
	await.Until(t, "the window to close", func() bool { return !window.Visible() })
	r.Quit()
	r.Launch()

	window = openNewSession(r)
	d.Type(" whole.")
	d.Key("Return")
	s := r.Handle(await.Value(t, "a session in a worktree", func() (rig.Info, bool) {
		list := append(r.List(), rig.Info{})
		return list[0], strings.HasSuffix(list[0].Dir, "orchard-paginate-the-report")
	}))
	s.AwaitText(harvested)
	expectEqual(t, "the window is open", window.Visible(), false)
	asked := slices.ContainsFunc(r.API.Requests(), func(req mockapi.Request) bool {
		sent, _ := json.Marshal(req.Messages)
		return len(req.Tools) > 0 && strings.Contains(req.Model, "haiku") && strings.Contains(string(sent), `Paginate the report.\nKeep the CSV whole.`)
	})
	expectEqual(t, "Haiku was given both lines", asked, true)
}

func TestASuggestedSetupIsAcceptedAndAWorktreeRemovedFromItsList(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	d, dir := r.Desktop, r.Project("orchard")
	plantRepository(t, r, dir)
	r.Sh(dir, `echo '{"scripts": {"setup": "touch ready", "archive": "false"}}' > conductor.json`)
	r.Perch("workspace", "add", dir)

	form := fromPalette(r, "Edit workspace", "Edit workspace")
	use := image.Rect(570, 134, 590, 139)
	await.Until(t, "the button that uses the suggested setup", func() bool { return secondary.in(d.Capture(use.Add(form.Bounds().Min))) })
	d.Key("ctrl+shift+y", "Return")
	await.Until(t, "the form to close", func() bool { return !form.Visible() })
	r.Perch("new", "--workspace", "orchard", "--worktree", "pears")
	s := r.List()[0]
	await.Until(t, "the setup to run", func() bool { _, err := os.Stat(s.Dir + "/ready"); return err == nil })
	r.Perch("close", s.ID)

	list := fromPalette(r, "Worktrees of orchard", "Worktrees of orchard")
	awaitButton(t, r, list.Title(), secondary)
	d.Key("Delete")
	d.AwaitFocus("Remove worktree")
	d.Key("Right", "Return")
	d.AwaitFocus("Teardown failed")
	d.Key("Right", "Return")
	await.Until(t, "the worktree to go", func() bool { _, err := os.Stat(s.Dir); return os.IsNotExist(err) })
}
