//go:build e2e

package e2e

import (
	"net/url"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

func TestAMachineIsAddedAndUsedFromTheWindows(t *testing.T) {
	t.Parallel()
	r := rig.New(t, ownWindows())
	d, far := r.Desktop, r.Far("build", rig.Current)
	r.Sh(r.Home, "cd .ssh; : > known_hosts; "+rig.OpenSSH("ssh-keygen")+" -q -p -a 1 -N open-sesame -f key")
	far.Project("orchard")
	far.API.On(harvest, mockapi.Bash("touch cider"), mockapi.Say(harvested))
	r.Launch()

	form := fromPalette(r, "Add machine", "Add machine")
	d.Type("pat@build")
	d.Key("Tab", "Tab")
	d.Type(rig.HeadlessBinary())
	d.Key("Return")
	d.AwaitFocus("Connect to build")
	d.Key("Right", "Return")
	answerPassphrase := func() {
		d.AwaitFocus("Log in to build")
		d.Type("open-sesame")
		d.Key("Return")
	}
	answerPassphrase()
	await.Until(t, "the form to close", func() bool { return !form.Visible() })

	form = fromPalette(r, "Add workspace", "Add workspace")
	d.Type("~/projects/orchard")
	d.Key("shift+Tab", "Right")
	d.Key("Tab", "Return")
	await.Until(t, "the form to close", func() bool { return !form.Visible() })

	openNewSession(r)
	d.Type(harvest)
	d.Key("Return")
	s := r.Handle(await.Value(t, "a session on the machine", func() (rig.Info, bool) {
		list := append(r.List(), rig.Info{})
		return list[0], list[0].Machine == "build" && list[0].State == rig.NeedsPermission
	}))
	d.Click(awaitButton(t, r, sidebarTitle, primary))
	s.AwaitText(harvested)
	inTerminal := func() desktop.Window {
		r.Perch("focus", s.ID)
		return await.Value(t, "its terminal", func() (desktop.Window, bool) {
			window := d.Focused()
			return window, window.Title() == s.Info().Name+" - Perch"
		})
	}
	window := inTerminal()
	s.Await(rig.Idle)

	offer(t, r, "image/png", noise(t, 200))
	d.Key("ctrl+shift+v")
	s.AwaitText("[Image #1]")
	dropped := url.URL{Scheme: "file", Path: r.WriteFile("pat's shot.png", string(noise(t, 20)))}
	dropFiles(t, r, window, dropped.String()+"\r\n")
	s.AwaitText("[Image #2]")

	far.Wire.Cut()
	awaitButton(t, r, window.Title(), primary)
	d.Type("stale")
	far.Wire.Mend()
	answerPassphrase()
	s.Await(rig.Idle)
	inTerminal()
	await.Until(t, "keys to arrive again", func() bool {
		d.Type("zq")
		return s.Shows("zq")
	})
	expectEqual(t, "a refused key arrived", s.Shows("stale"), false)
}
