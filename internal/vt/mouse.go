package vt

import "fmt"

// Button is a mouse button, or one notch of a wheel.
type Button uint8

// The buttons. NoButton is for motion with none held.
const (
	NoButton Button = iota
	LeftButton
	MiddleButton
	RightButton
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// MouseAction is what the mouse did.
type MouseAction uint8

// The actions. A wheel is only ever pressed.
const (
	Press MouseAction = iota
	Release
	Move
)

// MouseEvent is something that the mouse did over the screen.
type MouseEvent struct {
	Action   MouseAction
	Button   Button
	Mods     Mod
	Col, Row int // from 0, at the top left of the screen
}

// Mouse returns what e sends, or nil if the program does not want it. On the
// alternate screen, a notch of the wheel that is not tracked sends one arrow key.
func (m Modes) Mouse(e MouseEvent) []byte {
	if m.Tracking == TrackNothing {
		return m.alternateScroll(e)
	}
	if !m.Tracking.wants(e) {
		return nil
	}
	const released, moved = 3, 32
	code := [...]int{released, 0, 1, 2, 64, 65, 66, 67}[e.Button]
	if e.Action == Release && !m.SGRMouse {
		code = released
	}
	if e.Action == Move {
		code += moved
	}
	if m.Tracking != TrackPresses {
		code += int(e.Mods) << 2
	}
	col, row := max(e.Col, 0)+1, max(e.Row, 0)+1
	if m.SGRMouse {
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", code, col, row, pick(e.Action == Release, 'm', 'M'))
	}
	if max(col, row) > 0xff-' ' {
		return nil // the old encoding has one byte for each
	}
	return []byte{esc, '[', 'M', byte(' ' + code), byte(' ' + col), byte(' ' + row)}
}

func (k Tracking) wants(e MouseEvent) bool {
	switch {
	case e.Button > WheelRight:
		return false
	case e.Button >= WheelUp:
		return e.Action == Press && k != TrackPresses
	case e.Action == Move:
		return k == TrackMotion || k == TrackDrags && e.Button != NoButton
	}
	return e.Button != NoButton && (e.Action == Press || k != TrackPresses)
}

func (m Modes) alternateScroll(e MouseEvent) []byte {
	if !m.AltScreen || m.altScrollOff || e.Action != Press || e.Button != WheelUp && e.Button != WheelDown {
		return nil
	}
	return m.Key(pick(e.Button == WheelUp, KeyUp, KeyDown), 0)
}
