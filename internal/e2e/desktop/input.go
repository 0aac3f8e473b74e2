//go:build e2e

package desktop

import (
	"image"
	"os/exec"
	"strconv"
	"strings"

	"perch/internal/e2e/await"
)

// Run runs a program on the desktop to its end, and returns its output.
func (d *Desktop) Run(program string, args ...string) string {
	d.t.Helper()
	return d.output(d.command(program, args...))
}

// input runs xdotool at the hardware, where a compositor takes it for a real mouse and keyboard.
func (d *Desktop) input(args ...string) {
	d.t.Helper()
	cmd := d.command("xdotool", args...)
	cmd.Env = append(cmd.Env, "DISPLAY="+d.display)
	d.output(cmd)
}

func (d *Desktop) output(cmd *exec.Cmd) string {
	d.t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// Key presses keys one after another, named as xdotool does: "Return", "ctrl+shift+v".
func (d *Desktop) Key(keys ...string) {
	d.t.Helper()
	d.input(append([]string{"key"}, keys...)...)
}

// Type types text into the window that has the focus.
func (d *Desktop) Type(text string) {
	d.t.Helper()
	d.input("type", "--", text)
}

// Button is a mouse button, in X11's numbering.
type Button int

// The buttons.
const (
	Left Button = iota + 1
	Middle
	Right
	WheelUp
	WheelDown
)

// Move puts the pointer at a point of the screen.
func (d *Desktop) Move(to image.Point) {
	d.t.Helper()
	to = to.Mul(d.zoom)
	x, y := strconv.Itoa(to.X), strconv.Itoa(to.Y)
	if d.x == d.hardware {
		d.input("mousemove", x, y)
		return
	}
	// A compositor uses the first move only to find the window. A hand also slows down before it stops.
	d.input("mousemove", strconv.Itoa(to.X+d.zoom), y, "sleep", "0.05", "mousemove", x, y, "sleep", "0.05")
}

// Click clicks the left button at a point of the screen.
func (d *Desktop) Click(at image.Point) {
	d.t.Helper()
	d.ClickButton(Left, at)
}

// ClickButton clicks any button, or turns the wheel one notch.
func (d *Desktop) ClickButton(button Button, at image.Point) {
	d.t.Helper()
	d.Move(at)
	d.input("click", strconv.Itoa(int(button)))
}

// Drag moves the pointer in steps with the left button down.
func (d *Desktop) Drag(from, to image.Point) {
	d.t.Helper()
	const steps = 10
	d.Move(from)
	d.input("mousedown", "1")
	for step := 1; step <= steps; step++ {
		d.Move(from.Add(to.Sub(from).Mul(step).Div(steps)))
	}
	d.input("mouseup", "1")
}

// Clipboard returns the text on the clipboard, which is empty while nobody owns it.
func (d *Desktop) Clipboard() string {
	d.t.Helper()
	out, _ := d.command("xclip", "-selection", "clipboard", "-out").Output()
	return string(out)
}

// SetClipboard returns once text can be pasted.
func (d *Desktop) SetClipboard(text string) {
	d.t.Helper()
	cmd := d.command("xclip", "-selection", "clipboard", "-in")
	cmd.Stdin = strings.NewReader(text)
	await.Must(d.t, cmd.Run()) // its child serves the text until the display ends
	await.Until(d.t, "the clipboard to be set", func() bool { return d.Clipboard() == text })
}
