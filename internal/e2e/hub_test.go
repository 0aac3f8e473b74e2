//go:build e2e

package e2e

import (
	"image"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const hubTitle = "Perch hub"

func openHub(t testing.TB, r *rig.Rig) desktop.Window {
	t.Helper()
	summon(r)
	r.Desktop.Key("ctrl+shift+o")
	return r.Desktop.AwaitFocus(hubTitle)
}

func TestHubTakesASessionsSizeOnlyWhenItIsTypedInOrShownInFull(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	// The program prints its size at each line that it reads, from the keyboard or from a prompt.
	s := r.Exec("sizes", "bash", "-c", `printf "$0"; while read -r line; do echo "$line is $(stty size | tr ' ' x)"; printf "$0"; done`, paintMagenta+` \e[m`)
	for _, name := range []string{"b", "c", "d", "e", "f"} {
		r.Exec(name, "cat")
	}
	hub := openHub(t, r)
	spot := desktop.Centre(awaitShade(t, hub, magenta)).Add(image.Pt(100, 40))
	r.Desktop.Click(spot)
	s.Type("watched\r")
	s.AwaitText("watched is 40x120")

	awaitSize := func(word, size string) {
		await.Until(t, "the size to be "+size, func() bool {
			r.Desktop.Type(word)
			r.Desktop.Key("Return")
			return s.Shows(word + " is " + size)
		})
	}
	awaitSize("typed", "24x")
	r.Desktop.Key("ctrl+shift+z")
	awaitSize("whole", "4")
}

func TestHubShowsATileInFullAtADoubleClickAndEscStillReachesTheProgram(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	r.Exec("neighbour", "cat")
	terminal := startRecorder(t, r, "")
	r.Desktop.Key("ctrl+shift+z")
	hub := r.Desktop.AwaitFocus(hubTitle)
	await.Until(t, "the deck", func() bool { return desktop.Locate(hub.Capture(), magenta.rgba()).Min.Y > hub.Bounds().Min.Y+200 })
	small := awaitShade(t, hub, magenta)
	r.Desktop.Move(desktop.Centre(small).Add(image.Pt(100, 100)))
	r.Desktop.Run("xdotool", "click", "--repeat", "2", "--delay", "20", "1")
	await.Until(t, "the session to be shown in full", func() bool { return desktop.Locate(hub.Capture(), magenta.rgba()).Dy() > small.Dy() })

	r.Desktop.Key("Escape", "Tab", "ctrl+p")
	terminal.expect("\x1b\t\x10")
	r.Desktop.Key("ctrl+shift+p", "q", "Escape", "x")
	terminal.expect("x")
}

func TestHubBarTakesClicksOverATileThatScrolledUnderIt(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	for _, name := range []string{"a", "b", "c"} {
		r.Exec(name, "cat")
	}
	r.Exec("last", "bash", "-c", `printf "$0"; cat`, paintMagenta+` \e[m`)
	hub := openHub(t, r)
	hub.Resize(image.Pt(600, 400))
	await.Until(t, "the last tile to be out of sight", func() bool { return hub.Bounds().Dx() == 600 && !magenta.in(hub.Capture()) })
	r.Desktop.Key("ctrl+shift+4")
	awaitShade(t, hub, magenta)
	r.Desktop.Click(hub.Bounds().Min.Add(image.Pt(50, 22)))
	r.Desktop.AwaitFocus("Perch terminal menu")
}

func TestHubBroadcastsToTheTickedSessions(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	orchard, cellar := r.Claude("orchard"), r.Claude("cellar")
	r.API.On(harvest, mockapi.Say(harvested))
	openHub(t, r)
	r.Desktop.Key("ctrl+shift+2", "ctrl+shift+t")
	r.Desktop.Type(harvest)
	r.Desktop.Key("Return")
	cellar.AwaitText(harvested)
	if orchard.Shows(harvest) {
		t.Error("a session that was not ticked got the prompt")
	}
}

func TestPaletteLeadsFromATerminalToASessionAndToTheSettings(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	cellar := r.Exec("cellar door", "cat")
	startRecorder(t, r, "")
	r.Desktop.Key("ctrl+shift+p")
	r.Desktop.Type("cldr")
	r.Desktop.Key("Return")
	r.Desktop.AwaitFocus(cellar.WindowTitle())

	r.Desktop.Key("ctrl+shift+comma")
	r.Desktop.AwaitFocus("Perch settings")
	r.Desktop.Key("Tab", "ctrl+a")
	r.Desktop.Type("Ctrl+F9")
	r.Desktop.Key("Tab", "Tab", "Tab", "Tab", "Tab", "shift+Tab", "space")
	awaitSetting(t, r, `"hotkey": "Ctrl+F9"`)
	awaitSetting(t, r, `"do_not_disturb": true`)
}
