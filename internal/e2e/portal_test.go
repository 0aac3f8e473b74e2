//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// inWaylandSession is the plain desktop, on which Perch is told that the session is Wayland's.
func inWaylandSession(name string) rig.Options {
	return rig.Options{Desktop: &desktop.Options{NoTray: true}, Env: []string{"XDG_SESSION_TYPE=wayland", "XDG_CURRENT_DESKTOP=" + name}}
}

func TestHotkeysGoThroughThePortalAndOutlastIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t, inWaylandSession("GNOME"))
	usePuppets(r)
	portal := r.Desktop.StartPortal()
	r.Launch()
	offer := portal.AwaitOffer()
	if offer.App != "app.perch.Perch" || !slices.Equal(offer.Triggers, []string{"CTRL+ALT+LOGO+p", "CTRL+ALT+LOGO+i"}) {
		t.Fatalf("%s offered %q", offer.App, offer.Triggers)
	}
	offer.Accept()
	orchard := startPuppet(t, r, "orchard")
	orchard.ask("make cider")
	offer.Press(offer.IDs[0])
	r.Desktop.AwaitFocus(orchard.WindowTitle())

	r.WriteFile("perch/settings.json", `{"hotkey": "Ctrl+F9", "card_hotkey": ""}`)
	changed := portal.AwaitOffer()
	if !slices.Equal(changed.Triggers, []string{"CTRL+F9"}) || changed.IDs[0] == offer.IDs[0] {
		t.Errorf("the new keys were offered as %q under %q", changed.Triggers, changed.IDs)
	}
	await.Until(t, "the old keys to be given up", func() bool { return !offer.Held() })
	changed.Accept()

	portal.Stop()
	portal = r.Desktop.StartPortal()
	again := portal.AwaitOffer()
	again.Accept()
	openEditor(r)
	again.Press(again.IDs[0])
	r.Desktop.AwaitFocus(orchard.WindowTitle())
	if report, _ := r.Try("", "doctor"); !strings.Contains(report, "the GlobalShortcuts portal answers") || strings.Contains(report, "X11 windows") {
		t.Errorf("doctor says:\n%s", report)
	}

	again.Withdraw()
	awaitDoctor(t, r, "Ctrl.F9 works only in X11 windows: the desktop has withdrawn it")
	r.WriteFile("perch/settings.json", `{"hotkey": "Ctrl+F8", "card_hotkey": ""}`)
	portal.AwaitOffer().Cancel()
	awaitDoctor(t, r, "Ctrl.F8 works only in X11 windows: it was declined")
}

func TestWithoutThePortalDoctorsCommandsDoWhatTheHotkeysDo(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, inWaylandSession("sway"))
	r.Perch("workspace", "add", r.Project("orchard"))
	report, _ := r.Try("", "doctor")
	for keys, title := range map[string]string{"Ctrl+Mod1+Mod4+p": sidebarTitle, "Ctrl+Mod1+Mod4+i": "Quick add"} {
		_, rest, found := strings.Cut(report, "bindsym "+keys+" exec ")
		if !found {
			t.Fatalf("doctor has no line for %s:\n%s", keys, report)
		}
		command, _, _ := strings.Cut(rest, "\n")
		r.Sh("/", "env -i TMPDIR=$TMPDIR "+command)
		r.Desktop.AwaitFocus(title)
	}
	if red.in(r.Desktop.Window(sidebarTitle).Capture()) {
		t.Error("the sidebar marks a problem that nothing could clear")
	}
	if _, err := r.Try("", "hotkey", "coffee"); err == nil || !strings.Contains(err.Error(), `no hotkey "coffee"`) {
		t.Errorf("an unknown hotkey gave %v", err)
	}
}

func TestWindowsFollowTheDesktopsScale(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Desktop: &desktop.Options{NoTray: true}})
	usePuppets(r)
	r.Desktop.SetScale(2)
	r.Launch()
	awaitSize := func(title string, holds func(width, height int) bool) {
		t.Helper()
		w := r.Desktop.Window(title)
		await.Until(t, title+" to change its size", func() bool { return holds(w.Bounds().Dx(), w.Bounds().Dy()) })
	}
	orchard := startPuppet(t, r, "orchard")
	orchard.ask("make cider")
	awaitSize(sidebarTitle, func(width, _ int) bool { return width == 600 })
	awaitSize(pillTitle, func(_, height int) bool { return height == 68 })

	pill := r.Desktop.Window(pillTitle)
	orchard.work()
	await.Until(t, "the pill to go", func() bool { return !pill.Visible() })
	r.Desktop.SetScale(1)
	awaitSize(sidebarTitle, func(width, _ int) bool { return width == 300 })
	orchard.ask("make perry")
	awaitSize(pillTitle, func(_, height int) bool { return height == 34 })
}
