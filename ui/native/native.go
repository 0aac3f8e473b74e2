// Package native does for windows what Fyne has no call for: staying on top,
// placement, and taking or refusing the keyboard. It alone reaches under Fyne.
// Unless it says otherwise, everything here is for the UI thread.
package native

import (
	"image"

	"fyne.io/fyne/v2"
)

// Class is the name by which desktops group Perch's windows.
const Class = "perch"

// KeyBegin is the middle of the keypad without Num Lock, which Fyne has no name for.
const KeyBegin fyne.KeyName = "Begin"

// Key is what Fyne's events leave out about a key.
type Key struct {
	// Character is what the keymap puts on the key, given the modifiers. It is zero if unknown.
	Character rune
	// Keypad says that the key is on the keypad.
	Keypad, NumLock bool
}

// Edge is a side of the screen.
type Edge int

// The edges that an overlay can keep other windows away from.
const (
	NoEdge Edge = iota
	LeftEdge
	RightEdge
)

// Events are what an overlay reports beyond Fyne's own. Any may be nil.
type Events struct {
	Pointer  func(inside bool)
	Keyboard func(has bool)
}

// AppEvents are what macOS asks of an app as a whole.
type AppEvents struct {
	// Quit is the user's wish, and Reopen their opening the app while it runs.
	Quit, Reopen func()
	// Logout is the last thing that runs before the process exits, and holds up the logout.
	Logout func()
}

// Overlay is a borderless window above the others, on every workspace, that
// never takes the keyboard unasked. Positions are in the screen's pixels.
type Overlay interface {
	Window() fyne.Window
	Listen(Events)
	// Show shows the overlay in a frame, or moves it there. The frame is asked
	// for once the window exists, as its scale is not known before.
	Show(frame func() image.Rectangle)
	Hide()
	// Round rounds the corners from the next Show on, where the desktop allows it.
	Round(radius float32)
	// Frame is where the overlay was last shown. It is empty if no window could be made.
	Frame() image.Rectangle
	// Reserve keeps other windows out of the frame, which lies along an edge, where the desktop allows it.
	Reserve(Edge)
	// WorkArea is the room that other programs' panels leave on the monitor nearest a point.
	WorkArea(near image.Point) image.Rectangle
	Pointer() image.Point
	TakeKeyboard()
	// ReturnKeyboard gives the keyboard to the window that had it before any overlay.
	ReturnKeyboard()
}

// Pixels converts a length on an overlay's canvas to the screen's pixels.
func Pixels(o Overlay, length float32) int { return int(length*o.Window().Canvas().Scale() + 0.5) }

// Within moves r by as little as it takes to lie in area. If it is too large, its top left corner does.
func Within(r, area image.Rectangle) image.Rectangle {
	return r.Add(image.Pt(
		max(min(0, area.Max.X-r.Max.X), area.Min.X-r.Min.X),
		max(min(0, area.Max.Y-r.Max.Y), area.Min.Y-r.Min.Y),
	))
}
