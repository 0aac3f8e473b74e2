//go:build e2e

package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const (
	pillTitle = "Perch pill"
	menuTitle = "Perch menu"
	hotkey    = "ctrl+alt+super+p"
)

func awaitSetting(t *testing.T, r *rig.Rig, text string) {
	t.Helper()
	await.Value(t, "the settings to hold "+text, func() (string, bool) {
		data, _ := os.ReadFile(filepath.Join(r.PerchHome(), "settings.json"))
		return string(data), strings.Contains(string(data), text)
	})
}

// awaitSelected waits until Perch knows that the terminal of the tile in that colour has the focus.
func awaitSelected(t *testing.T, r *rig.Rig, state shade) {
	t.Helper()
	const selected shade = 0x252B33
	bar := awaitTile(t, r, state)
	bare := image.Rect(0, 0, 1, 1).Add(desktop.Centre(bar)).Add(image.Pt(5, 0))
	await.Until(t, "the tile to be selected", func() bool { return selected.in(r.Desktop.Capture(bare)) })
}

func TestPillShowsWhileASessionWaitsAndLeadsToIt(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s, editor := r.Claude("orchard"), openEditor(r)
	if _, shown := r.Desktop.Find(pillTitle); shown {
		t.Error("the pill shows with none waiting")
	}

	gate := askPermission(r, s)
	pill := r.Desktop.Window(pillTitle)
	await.Until(t, "the pill to be drawn", func() bool { return amber.in(pill.Capture()) })
	r.Desktop.Drag(desktop.Centre(pill.Bounds()), image.Pt(800, 500))
	awaitSetting(t, r, `"moved": true`)
	if at, focused := pill.Bounds(), r.Desktop.Focused(); !image.Pt(800, 500).In(at) || focused != editor {
		t.Errorf("the pill is at %v, and the focus on %v", at, focused)
	}

	r.Desktop.Click(image.Pt(800, 500))
	r.Desktop.AwaitFocus(s.WindowTitle())
	s.AnswerBy(proceed, func() { r.Desktop.Key("Return") })
	gate.AwaitReached()
	await.Until(t, "the pill to go", func() bool { return !pill.Visible() })
}

func TestHotkeyGoesToTheWaitingSessionElseTheSidebar(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s, editor := r.Claude("orchard"), openEditor(r)
	await.Until(t, "the hotkey to be taken, and to lead to the sidebar", func() bool {
		r.Desktop.Key(hotkey)
		return await.Within(lull, func() bool { return r.Desktop.Focused().Title() == sidebarTitle })
	})

	editor.Focus()
	askPermission(r, s)
	r.Desktop.Key("Num_Lock", "Caps_Lock", hotkey)
	r.Desktop.AwaitFocus(s.WindowTitle())
}

func TestATakenHotkeyIsReportedUntilItIsChanged(t *testing.T) {
	t.Parallel()
	r := rig.New(t, fullDesktop())
	r.WriteFile("perch/settings.json", `{"hotkey": "Alt+F4"}`) // the window manager's
	r.Launch()
	sidebar := r.Desktop.Window(sidebarTitle)
	await.Until(t, "the sidebar to mark a problem", func() bool { return red.in(sidebar.Capture()) })

	r.WriteFile("perch/settings.json", `{"hotkey": "Ctrl+F9"}`)
	await.Until(t, "the problem to go", func() bool { return !red.in(sidebar.Capture()) })
	openEditor(r)
	r.Desktop.Key("ctrl+F9")
	r.Desktop.AwaitFocus(sidebarTitle)
}

func TestF2RenamesAndAnEmptyNameRestoresTheAutomaticOne(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard")
	awaitName := func(name string) {
		s.AwaitInfo("the name "+name, func(info rig.Info) bool { return info.Name == name })
	}
	awaitTile(t, r, idleGrey)
	summon(r)
	r.Desktop.Key("F2")
	r.Desktop.Type("Cider press")
	r.Desktop.Key("Return")
	awaitName("Cider press")
	r.Desktop.Key("F2", "BackSpace", "Return")
	awaitName("orchard")
}

func TestHoveringListsBackgroundWorkOutsideTheEdge(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Claude("orchard", mayRunAnything()...)
	gate := s.Gate("press-cider")
	r.API.On(harvest, mockapi.BackgroundBash(gate.Command), mockapi.Say(harvested))
	s.Submit(harvest)
	gate.AwaitReached()

	tile := awaitTile(t, r, blue)
	edge := r.Desktop.Window(sidebarTitle).Bounds().Max.X
	listed := func() bool {
		return green.in(r.Desktop.Capture(image.Rect(edge, tile.Min.Y-10, edge+60, tile.Min.Y+200)))
	}
	await.Until(t, "the card to list the shell", func() bool { // a pointer that arrives while the tile grows can miss it
		r.Desktop.Move(image.Pt(edge+600, 600))
		r.Desktop.Move(desktop.Centre(tile).Add(image.Pt(100, 0)))
		return await.Within(3*lull, listed)
	})
	gate.Open()
	await.Until(t, "the shell to leave the card", func() bool { return !listed() })
}

func TestDraggingTheHeaderFloatsTheSidebarAndDocksItAgain(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	startPuppet(t, r, "orchard").work()
	awaitTile(t, r, green)
	sidebar := r.Desktop.Window(sidebarTitle)
	grip := image.Pt(120, 20)
	awaitBounds := func(what string, holds func(image.Rectangle) bool) {
		await.Value(t, what, func() (image.Rectangle, bool) { return sidebar.Bounds(), holds(sidebar.Bounds()) })
	}

	r.Desktop.Drag(sidebar.Bounds().Min.Add(grip), image.Pt(600, 300).Add(grip))
	awaitSetting(t, r, `"dock": "none"`)
	awaitBounds("it to float", func(b image.Rectangle) bool { return b.Min == image.Pt(600, 300) && b.Dy() < 200 })

	r.Desktop.Drag(sidebar.Bounds().Min.Add(grip), image.Pt(desktop.Width-20, 400))
	awaitSetting(t, r, `"dock": "right"`)
	awaitBounds("it to dock", func(b image.Rectangle) bool { return b.Max == image.Pt(desktop.Width, desktop.Height) })
}

func TestDoNotDisturbIsSwitchedInTheTrayAndLeavesTheBadge(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	orchard := r.Claude("orchard")
	awaitMenuItem(t, r, "orchard")
	r.Desktop.Tray().Choose("Do not disturb")
	askPermission(r, orchard)
	awaitBadge(t, r, amber, "1 waiting (do not disturb)")
	r.Desktop.Tray().Choose("Do not disturb")
	awaitSetting(t, r, `"do_not_disturb": false`)
}
