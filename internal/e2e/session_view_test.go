//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

func TestTilesShareOneWindowBesideTheSidebarUntilOneIsShiftClicked(t *testing.T) {
	t.Parallel()
	screen := image.Rect(0, 0, 1366, 768)
	r := puppetRig(t, rig.Options{Desktop: &desktop.Options{Size: screen.Size()}})
	d := r.Desktop
	orchard, cellar := startPuppet(t, r, "orchard"), startPuppet(t, r, "cellar")
	orchard.work()
	cellar.ask("make cider")
	await.Must(t, orchard.print(magentaCell))
	pill := d.Window(pillTitle)
	awaitTile(t, r, amber)

	clickTile(t, r, green)
	hub := d.AwaitFocus(orchard.WindowTitle())
	awaitShade(t, hub, magenta)
	screen.Min.X = d.Window(sidebarTitle).Bounds().Max.X
	await.Value(t, fmt.Sprint("the hub to fill ", screen, " with its headers clear of the pill"), func() ([2]image.Rectangle, bool) {
		frame, above := hub.Bounds(), pill.Bounds()
		return [2]image.Rectangle{frame, above}, frame.In(screen) && screen.Inset(60).In(frame) && above.Min.Y >= frame.Min.Y+80
	})
	d.Key("ctrl+shift+2")
	if d.AwaitFocus(cellar.WindowTitle()) != hub {
		t.Error("the second session has another window")
	}

	d.Run("xdotool", "keydown", "shift")
	clickTile(t, r, green)
	d.Run("xdotool", "keyup", "shift")
	own := d.AwaitFocus(orchard.WindowTitle())
	if awaitShade(t, own, magenta); own == hub {
		t.Fatal("Shift+click gave the session no window of its own")
	}
	d.Key("ctrl+shift+m")
	await.Until(t, "the session to be back in the hub", func() bool { return !own.Visible() && hub.Title() == orchard.WindowTitle() })

	for _, folded := range []string{"true", "false"} {
		was := hub.Bounds()
		r.WriteFile("perch/settings.json", `{"sidebar": {"folded": `+folded+`}}`)
		await.Value(t, "the hub to follow the sidebar", func() (image.Rectangle, bool) {
			now := hub.Bounds()
			return now, now != was && now.Max == was.Max && now.Min.X-d.Window(sidebarTitle).Bounds().Max.X < 10
		})
	}
}

func TestTheHubComesBackAtLaunchOnItsSessionWithTheKeyboard(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	r.Exec("meadow", "cat")
	terminal := startRecorder(t, r, "")
	title := terminal.Title()
	terminal.Resize(image.Pt(700, 500))
	frame := terminal.Bounds()
	await.Until(t, "the size to be saved", func() bool {
		saved, _ := os.ReadFile(filepath.Join(r.PerchHome(), "windows.json"))
		return strings.Contains(string(saved), strconv.Itoa(frame.Max.X))
	})

	r.Kill()
	r.Launch()
	hub := r.Desktop.AwaitFocus(title)
	awaitShade(t, hub, magenta)
	expectEqual(t, "the frame", hub.Bounds(), frame)
	r.Desktop.Key("x")
	terminal.expect("x")
}

func TestOneKeyOpensAShellThatGetsAllThatIsTypedUntilItExits(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	agent := startRecorder(t, r, "")
	r.Desktop.Run("xdotool", "key", "ctrl+shift+t", "type", `printf '\e[48;2;0;255;255m \e[m'; read; exit`)
	r.Desktop.Key("Return")
	const cyan shade = 0x00FFFF
	if shell := awaitShade(t, agent.Window, cyan); shell.Min.Y < desktop.Centre(agent.Bounds()).Y {
		t.Errorf("the shell printed at %v, which is not under the agent", shell)
	}
	r.Desktop.Key("Return")
	await.Until(t, "the shell to go", func() bool { return !cyan.in(agent.Capture()) })
	r.Desktop.Key("x")
	agent.expect("x")
}
