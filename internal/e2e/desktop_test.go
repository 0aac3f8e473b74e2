//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"syscall"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

const quitTitle = "Quit Perch"

func TestTileClickPopsItsTerminalWhichClosesAlone(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	startPuppet(t, r, "meadow")
	orchard := startPuppet(t, r, "orchard")
	orchard.work()
	editor := openEditor(r)

	clickTile(t, r, green)
	terminal := r.Desktop.AwaitFocus(orchard.WindowTitle())
	// The window manager focuses a new window before Perch has asked it to, and that request would undo the editor's.
	awaitSelected(t, r, green)
	editor.Focus()
	clickTile(t, r, green)
	if again := r.Desktop.AwaitFocus(orchard.WindowTitle()); again != terminal {
		t.Error("a second click made a second window")
	}

	terminal.Close()
	orchard.Stays(lull, rig.Working)
}

func TestSidebarStaysOnTopOfEveryDesktopWithoutTakingTheFocus(t *testing.T) {
	t.Parallel()
	r := rig.New(t, fullDesktop())
	editor := r.Desktop.OpenWindow(editorTitle, image.Pt(1000, 700))
	r.Launch()
	check := func() {
		t.Helper()
		sidebar := r.Desktop.Window(sidebarTitle)
		await.Never(t, lull, "the editor to lose the focus", func() bool { return r.Desktop.Focused() != editor })
		if sidebar.Framed() || !sidebar.HasState("SKIP_TASKBAR") {
			t.Error("the sidebar has a frame or a place on the taskbar")
		}
		r.Desktop.SwitchTo(1)
		await.Value(t, "the sidebar alone to follow", func() ([]desktop.Window, bool) {
			windows := r.Desktop.Windows()
			return windows, slices.Contains(windows, sidebar) && !slices.Contains(windows, editor)
		})
		r.Desktop.SwitchTo(0)
		editor.Focus()
		if windows := r.Desktop.Windows(); slices.Index(windows, sidebar) < slices.Index(windows, editor) {
			t.Errorf("from bottom to top the windows are %v", windows)
		}
	}
	check()

	// A window manager forgets all of that when a window is hidden.
	icon := r.Desktop.Tray()
	hideSidebar(t, r)
	icon.Choose("Show sidebar")
	check()
}

// hideSidebar clicks the tray icon.
func hideSidebar(t *testing.T, r *rig.Rig) {
	t.Helper()
	sidebar := r.Desktop.Window(sidebarTitle)
	awaitBadge(t, r, ink, "Perch")
	r.Desktop.Click(desktop.Centre(r.Desktop.Tray().Bounds()))
	await.Until(t, "the sidebar to hide", func() bool { return !sidebar.Visible() })
}

func TestBadgeCountsWaitingElseShowsWorkingElseError(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	meadow, orchard, pond := startPuppet(t, r, "meadow"), startPuppet(t, r, "orchard"), startPuppet(t, r, "pond")
	icon := r.Desktop.Tray()

	await.Must(t, pond.Info().PID.Signal(syscall.SIGKILL))
	awaitBadge(t, r, red, "1 failed")
	meadow.work()
	awaitBadge(t, r, green, "1 working")
	orchard.ask("make cider")
	awaitBadge(t, r, amber, "1 waiting")
	one := icon.Image()
	meadow.ask("make hay")
	awaitBadge(t, r, amber, "2 waiting")
	await.Until(t, "another number on the badge", func() bool { return !bytes.Equal(icon.Image().Pix, one.Pix) })
	orchard.work()
	await.Until(t, "the first number again", func() bool { return bytes.Equal(icon.Image().Pix, one.Pix) })
}

func TestTrayMenuListsTheWaitingFirstAndOpensThem(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	startPuppet(t, r, "meadow")
	orchard := startPuppet(t, r, "orchard")
	orchard.ask("make cider")

	icon := r.Desktop.Tray()
	want := []string{
		"orchard", "meadow", "New session", "Show sidebar", "Open the hub", "Search", "Settings",
		"Do not disturb", "Start at login", "Check for updates", "Quit",
	}
	await.Value(t, "the menu to be in order", func() ([]string, bool) {
		menu := icon.Menu()
		return menu, slices.EqualFunc(menu, want, strings.Contains)
	})
	icon.Choose("orchard")
	r.Desktop.AwaitFocus(orchard.WindowTitle())
}

func TestQuitAsksWhileASessionIsBusy(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	startStreaming(r, s)
	awaitBadge(t, r, green, "1 working")

	r.Desktop.Tray().Choose("Quit")
	question := r.Desktop.AwaitFocus(quitTitle)
	r.Desktop.Key("Escape")
	await.Until(t, "the question to go", func() bool { return !question.Visible() })
	s.Stays(lull, rig.Working)

	r.Desktop.Tray().Choose("Quit")
	r.Desktop.AwaitFocus(quitTitle)
	r.Desktop.Key("Return")
	r.AwaitExit()
}

func TestQuitDoesNotAskWhenAllAreAtRest(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	startPuppet(t, r, "orchard")
	awaitMenuItem(t, r, "orchard")
	r.Desktop.Tray().Choose("Quit")
	r.AwaitExit()
}

// awaitMenuItem waits out the rebuild of the menu, which would void a click made during it.
func awaitMenuItem(t *testing.T, r *rig.Rig, text string) {
	t.Helper()
	icon := r.Desktop.Tray()
	await.Until(t, "the menu to list "+text, func() bool { return strings.Contains(strings.Join(icon.Menu(), "\n"), text) })
}

func TestSidebarIsEnoughOnABareDesktop(t *testing.T) {
	t.Parallel()
	for name, bare := range map[string]desktop.Options{
		"no tray host":           {NoTray: true},
		"no notification daemon": {NoNotifications: true},
		"no bus":                 {NoBus: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := puppetRig(t, rig.Options{Desktop: &bare})
			orchard := startPuppet(t, r, "orchard")
			orchard.ask("make cider")
			orchard.Stays(lull, rig.NeedsPermission) // long enough for the alert to be tried
			clickTile(t, r, amber)
			r.Desktop.AwaitFocus(orchard.WindowTitle())
			r.Quit()
		})
	}
}

func TestHiddenSidebarShowsUntilThereIsATrayHost(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Desktop: &desktop.Options{NoTray: true}})
	r.WriteFile("perch/settings.json", `{"sidebar": {"hidden": true}}`)
	r.Launch()
	sidebar := r.Desktop.Window(sidebarTitle)
	await.Never(t, lull, "the only window to hide", func() bool { return !sidebar.Visible() })

	r.Desktop.StartTray()
	awaitBadge(t, r, ink, "Perch")
	await.Until(t, "the sidebar to hide", func() bool { return !sidebar.Visible() })
}

func TestWithoutClaudeTheAppStartsAndSaysHowToInstallIt(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Claude: rig.NoClaude, Desktop: &desktop.Options{}})
	sidebar := r.Desktop.Window(sidebarTitle)
	await.Until(t, "the sidebar to mark a problem", func() bool { return red.in(sidebar.Capture()) })

	if out, err := r.Try("", "doctor"); err == nil || !strings.Contains(strings.ToLower(out), "install") {
		t.Errorf("doctor gave %v and said:\n%s", err, out)
	}
	_, _ = r.Try("", "new", r.Project("orchard")) // the tile is what matters
	await.Value(t, "a tile with the advice", func() ([]rig.Info, bool) {
		list := r.List()
		return list, len(list) == 1 && list[0].State == rig.Error && strings.Contains(strings.ToLower(list[0].Tail), "install")
	})
}
