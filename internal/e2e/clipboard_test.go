//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb/xproto"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// stopOwner returns a program that has copied some text, and has then been stopped.
func stopOwner(t *testing.T, r *rig.Rig, selection string) *exec.Cmd {
	owner := r.Command(t.Context(), "xclip", "-quiet", "-selection", selection)
	owner.Stdin = strings.NewReader("quince")
	await.Must(t, owner.Start())
	t.Cleanup(func() { _ = owner.Wait() }) // it is killed as the test ends
	await.Until(t, "the text to be copied", func() bool {
		text, _ := r.Command(t.Context(), "xclip", "-out", "-selection", selection).Output()
		return string(text) == "quince"
	})
	await.Must(t, owner.Process.Signal(syscall.SIGSTOP))
	return owner
}

func TestAStoppedClipboardOwnerHangsNoWindow(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	d := r.Desktop
	r.Perch("workspace", "add", r.Project("orchard"))
	terminal := startRecorder(t, r, "")
	owner := stopOwner(t, r, "clipboard")
	stopOwner(t, r, "primary")
	d.ClickButton(desktop.Middle, desktop.Centre(terminal.Bounds()))
	d.Key("ctrl+shift+v", "x", "ctrl+shift+i")
	form := d.AwaitFocus("Quick add")
	d.Key("ctrl+v", "a")
	await.Until(t, "the field to say that nothing was pasted", func() bool { return red.in(form.Capture()) })
	await.Must(t, owner.Process.Kill())
	terminal.expect("x")

	d.SetClipboard("plum")
	d.Key("ctrl+v", "s", "Return")
	awaitCards(t, r, "aplums:task:todo")
	d.AwaitFocus(terminal.Title())
	d.Key("ctrl+shift+v", "Return")
	terminal.expect("plum\r")

	offer(t, r, "STRING", []byte("p\xeache"))
	d.Key("ctrl+shift+v")
	terminal.expect("pêche")
}

func TestAFrozenClipboardManagerAndBusHoldUpNeitherWindowsNorQuit(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	const name = "CLIPBOARD_MANAGER"
	conn := connectToDisplay(t, r)
	manager, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
	await.Must(t, err)
	root := xproto.Setup(conn).DefaultScreen(conn).Root
	await.Must(t, xproto.SetSelectionOwnerChecked(conn, root, manager.Atom, xproto.TimeCurrentTime).Check()) // and never answer

	terminal := startRecorder(t, r, "pear")
	await.Until(t, "the screen to be copied", func() bool {
		r.Desktop.Key("ctrl+shift+a", "ctrl+shift+c")
		return strings.Contains(r.Desktop.Clipboard(), "pear")
	})

	r.Desktop.FreezeBus()
	r.Exec("another", "cat") // for the tray to have news
	terminal.Focus()
	r.Desktop.Key("x")
	terminal.expect("x")
	r.Quit()
}
