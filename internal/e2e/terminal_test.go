//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// magenta is what test programs paint, as nothing of Perch's own has that colour.
const (
	magenta      shade = 0xFF00FF
	paintMagenta       = `\e[48;2;255;0;255m`
)

// openTerminal waits until the session's window takes keys and shows its screen.
func openTerminal(t testing.TB, r *rig.Rig, s rig.Session, showing shade) desktop.Window {
	t.Helper()
	r.Perch("focus", s.ID)
	window := r.Desktop.AwaitFocus(s.WindowTitle())
	awaitShade(t, window, showing)
	return window
}

func awaitShade(t testing.TB, window desktop.Window, s shade) image.Rectangle {
	t.Helper()
	return await.Value(t, "the terminal to be painted", func() (image.Rectangle, bool) {
		found := desktop.Locate(window.Capture(), s.rgba())
		return found, !found.Empty()
	})
}

// recorder is a terminal whose program keeps all that it is sent.
type recorder struct {
	desktop.Window
	t          *testing.T
	path, sent string
}

// startRecorder prints text, which starts with a magenta cell, and then records.
func startRecorder(t *testing.T, r *rig.Rig, text string) *recorder {
	path := r.WriteFile("keys", "")
	s := r.Exec("recorder", "bash", "-c", `stty raw -echo; printf "$0"; exec cat >"$1"`, paintMagenta+` \e[m`+text, path)
	return &recorder{Window: openTerminal(t, r, s, magenta), t: t, path: path}
}

// expect waits for more input, and for nothing but that.
func (r *recorder) expect(more string) {
	r.t.Helper()
	r.sent += more
	await.Value(r.t, fmt.Sprintf("the program to get %.80q", more), func() (string, bool) {
		data, err := os.ReadFile(r.path)
		return fmt.Sprintf("%q", data[max(len(data)-80, 0):]), err == nil && string(data) == r.sent
	})
}

func TestTerminalSendsRealKeys(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	terminal := startRecorder(t, r, "")
	for key, want := range map[string]string{
		"a": "a", "shift+a": "A", "space": " ", "Return": "\r", "shift+Return": "\x1b\r", "BackSpace": "\x7f",
		"Escape": "\x1b", "Tab": "\t", "shift+Tab": "\x1b[Z", "ctrl+Left": "\x1b[1;5D", "shift+Delete": "\x1b[3;2~",
		"ctrl+c": "\x03", "ctrl+v": "\x16", "ctrl+z": "\x1a", "ctrl+a": "\x01", "ctrl+underscore": "\x1f",
		"alt+b": "\x1bb", "alt+Return": "\x1b\r", "F5": "\x1b[15~",
	} {
		r.Desktop.Key(key)
		terminal.expect(want)
	}

	r.Desktop.Click(terminal.Bounds().Min.Add(image.Pt(500, 60)))
	r.Desktop.Key("x")
	terminal.expect("x") // a click on the header leaves the keyboard with the program
}

func TestTerminalSendsWhatALayoutComposes(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Desktop: &desktop.Options{}, Env: []string{"LANG=C.UTF-8"}})
	terminal := startRecorder(t, r, "")
	r.Desktop.Key("a") // X gives the test keyboard its own layout at its first key
	terminal.expect("a")

	r.Desktop.Run("setxkbmap", "de")
	r.Desktop.Key("dead_acute", "e", "ISO_Level3_Shift+q", "odiaeresis")
	terminal.expect("é@ö")

	// Dead keys go through an input method, which keeps the key that calls one off.
	r.Desktop.Key("dead_acute", "BackSpace", "dead_acute", "Return", "x", "Return")
	terminal.expect("x\r")

	r.Desktop.Run("setxkbmap", "ru")
	r.Desktop.Key("Cyrillic_es", "ctrl+Cyrillic_es")
	terminal.expect("с\x03")
}

func TestTerminalCopiesAndPastesThroughTheDesktop(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	terminal := startRecorder(t, r, `pear\e[?2004h`)
	cell := awaitShade(t, terminal.Window, magenta)
	start := image.Pt(cell.Max.X, desktop.Centre(cell).Y)
	r.Desktop.Drag(start, start.Add(image.Pt(4*cell.Dx(), 0)))
	r.Desktop.ClickButton(desktop.Middle, start)
	terminal.expect("\x1b[200~pear\x1b[201~")

	r.Desktop.Drag(start.Add(image.Pt(cell.Dx(), 0)), start.Add(image.Pt(4*cell.Dx(), 0)))
	await.Until(t, "the selection to be copied", func() bool {
		r.Desktop.Key("ctrl+shift+c")
		return r.Desktop.Clipboard() == "ear"
	})

	megabyte := strings.Repeat("fifteen letters\n", 1<<16)
	r.Desktop.SetClipboard(megabyte)
	r.Desktop.Key("ctrl+shift+v")
	terminal.expect("\x1b[200~" + strings.ReplaceAll(megabyte, "\n", "\r") + "\x1b[201~")
}

func TestTerminalMenuPastesAndGivesTheKeyboardBack(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	terminal := startRecorder(t, r, "")
	r.Desktop.SetClipboard("plum")
	r.Desktop.ClickButton(desktop.Right, desktop.Centre(terminal.Bounds()))
	r.Desktop.AwaitFocus("Perch terminal menu")
	r.Desktop.Key("Down", "Return")
	terminal.expect("plum")
	r.Desktop.AwaitFocus(terminal.Title())
	r.Desktop.Key("s")
	terminal.expect("s")
}

func TestTerminalOpensAt120By40AndResizesItsProgram(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, ownWindows())
	s := r.Exec("sizes", "bash", "-c", `printf "$0"; while read -r; do stty size; done`, paintMagenta+` \e[m`)
	window := openTerminal(t, r, s, magenta)
	cell := awaitShade(t, window, magenta).Size()
	awaitSize := func(want string) {
		await.Until(t, "the size to be "+want, func() bool {
			r.Desktop.Key("Return")
			return s.Shows(want)
		})
	}
	awaitSize("40 120")
	window.Resize(window.Bounds().Size().Sub(image.Pt(20*cell.X, 10*cell.Y)))
	awaitSize("30 100")
}

func TestTerminalFitsAScreenThatIsTooSmall(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Desktop: &desktop.Options{}, Settings: ownWindows().Settings, Env: []string{"FYNE_SCALE=2"}})
	terminal := startRecorder(t, r, "")
	await.Value(t, "the window to fit", func() (image.Rectangle, bool) {
		bounds := terminal.Bounds()
		return bounds, bounds.In(image.Rect(0, desktop.PanelHeight, desktop.Width, desktop.Height))
	})
}

// startFlood opens a terminal on yes, which turns yellow once it is interrupted.
func startFlood(t testing.TB, r *rig.Rig) desktop.Window {
	s := r.Exec("flood", "bash", "-c", `trap : INT; yes $'\e[48;2;0;255;255my\e[m'; printf '\e[48;2;255;255;0m '; cat`)
	return openTerminal(t, r, s, 0x00FFFF)
}

func TestTerminalTakesKeysWhileAnotherFloodsAndCtrlCEndsTheFlood(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, ownWindows())
	flooded := startFlood(t, r)
	terminal := startRecorder(t, r, "")
	r.Desktop.Type("still here")
	terminal.expect("still here")

	flooded.Focus()
	r.Desktop.Key("ctrl+c")
	awaitShade(t, flooded, 0xFFFF00)
}

// PaintNow and ReadInputPromptly lean on Fyne's internals, and would stop helping without a sound.
func TestTerminalStillGetsRoundFynesTick(t *testing.T) {
	t.Parallel()
	probe := filepath.Join(t.TempDir(), "probe")
	if out, err := exec.Command("go", "build", "-o", probe, "../../ui/terminal/testdata/probe").CombinedOutput(); err != nil {
		t.Fatalf("building the probe: %v\n%s", err, out)
	}
	r := rig.New(t, fullDesktop())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if out, err := r.Command(t.Context(), probe).CombinedOutput(); err != nil {
			t.Errorf("the probe: %v\n%s", err, out)
		}
	}()
	t.Cleanup(func() { <-ended })
	r.Desktop.AwaitFocus("Probe")
	await.Until(t, "a key to be read ahead of the tick", func() bool {
		r.Desktop.Key("a")
		select {
		case <-ended:
			return true
		default:
			return false
		}
	})
}
