package vt

import "fmt"

// Modes are the switches that a program has set. The zero value is a new terminal's.
type Modes struct {
	AltScreen      bool
	AppCursor      bool // arrows send SS3
	AppKeypad      bool // so does the keypad
	BracketedPaste bool
	FocusEvents    bool
	ReverseVideo   bool // the whole screen is to be drawn inverted
	Synchronized   bool // a frame is being drawn
	Tracking       Tracking
	SGRMouse       bool

	altScrollOff  bool
	columnSwitch  bool // DECCOLM is allowed
	cursorBlink   bool
	cursorHidden  bool
	cursorStyle   uint8 // as given to DECSCUSR
	insert        bool
	newline       bool // LNM
	noWrap        bool
	otherKeys     uint8 // xterm's modifyOtherKeys level
	reverseWrap   bool
	schemeReports bool // the palette never changes, so none is ever due
	sendsBS       bool // DECBKM: Backspace does not send DEL
}

// Tracking says which mouse events a program wants.
type Tracking uint16

// The kinds of tracking, numbered as their modes.
const (
	TrackNothing Tracking = 0
	TrackPresses Tracking = 9
	TrackClicks  Tracking = 1000 // presses and releases
	TrackDrags   Tracking = 1002 // and motion with a button down
	TrackMotion  Tracking = 1003 // and all motion
)

const (
	maxCursorStyle    = 6
	otherKeysResource = 4
)

// mode is the number of a DEC private mode, or minus that of an ANSI one.
type mode int

// The modes that are more than a flag.
const (
	modeColumns       mode = 3
	modeOrigin        mode = 6
	modeAltScreen     mode = 47
	modeAltScreenWipe mode = 1047
	modeSaveCursor    mode = 1048
	modeAltScreenSave mode = 1049
	modeGraphemes     mode = 2027
)

func (s *sequence) mode(i int) mode {
	if s.marker == '?' {
		return mode(s.param(i))
	}
	return mode(-s.param(i))
}

// String returns the mode as sequences spell it.
func (n mode) String() string {
	if n < 0 {
		return fmt.Sprint(int(-n))
	}
	return fmt.Sprint("?", int(n))
}

// flag returns the field behind a mode that is only a flag, or nil. An
// inverted one is true when the mode is reset.
func (m *Modes) flag(n mode) (field *bool, inverted bool) {
	switch n {
	case -4:
		field = &m.insert
	case -20:
		field = &m.newline
	case 1:
		field = &m.AppCursor
	case 5:
		field = &m.ReverseVideo
	case 7:
		return &m.noWrap, true
	case 12:
		field = &m.cursorBlink
	case 25:
		return &m.cursorHidden, true
	case 40:
		field = &m.columnSwitch
	case 45:
		field = &m.reverseWrap
	case 66:
		field = &m.AppKeypad
	case 67:
		field = &m.sendsBS
	case 1004:
		field = &m.FocusEvents
	case 1006:
		field = &m.SGRMouse
	case 1007:
		return &m.altScrollOff, true
	case 2004:
		field = &m.BracketedPaste
	case 2026:
		field = &m.Synchronized
	case 2031:
		field = &m.schemeReports
	}
	return field, false
}

// The range of modes that flag knows.
const firstFlag, lastFlag mode = -20, 2031

func (n mode) isTracking() bool {
	return n == mode(TrackPresses) || n == mode(TrackClicks) || n == mode(TrackDrags) || n == mode(TrackMotion)
}

func (n mode) isAltScreen() bool {
	return n == modeAltScreen || n == modeAltScreenWipe || n == modeAltScreenSave
}

// setModes is SM, RM, DECSET and DECRST.
func (t *Terminal) setModes(s *sequence) {
	for i := range s.count {
		t.setMode(s.mode(i), s.final == 'h')
	}
}

func (t *Terminal) setMode(n mode, on bool) {
	switch field, inverted := t.modes.flag(n); {
	case field != nil:
		*field = on != inverted
	case n.isTracking():
		t.modes.Tracking = TrackNothing
		if on {
			t.modes.Tracking = Tracking(n)
		}
	case n == modeOrigin:
		t.cursor.origin = on
		t.moveTo(0, 0)
	case n == modeColumns && t.modes.columnSwitch: // the size is the user's, but the side effects are expected
		t.setMargins(0, 0)
		t.eraseInDisplay(2)
	case n.isAltScreen() || n == modeSaveCursor:
		t.switchScreen(n, on)
	}
}

func (t *Terminal) switchScreen(n mode, on bool) {
	saves := n == modeSaveCursor || n == modeAltScreenSave
	if saves && on {
		t.saveCursor()
	}
	if n == modeAltScreenSave && on && t.modes.AltScreen {
		t.eraseInDisplay(2)
	}
	if n.isAltScreen() {
		t.useAltScreen(on)
	}
	if saves && !on {
		t.restoreCursor()
	}
}

// modeStatus returns DECRQM's answer for a mode.
func (t *Terminal) modeStatus(n mode) int {
	const unknown, set, reset, alwaysSet = 0, 1, 2, 3
	var on bool
	switch field, inverted := t.modes.flag(n); {
	case field != nil:
		on = *field != inverted
	case n.isTracking():
		on = t.modes.Tracking == Tracking(n)
	case n.isAltScreen():
		on = t.modes.AltScreen
	case n == modeOrigin:
		on = t.cursor.origin
	case n == modeGraphemes:
		return alwaysSet
	default:
		return unknown
	}
	if on {
		return set
	}
	return reset
}

// appendChange appends the sequences that turn m into want, but for AltScreen.
func (m Modes) appendChange(dst []byte, want Modes) []byte {
	// Many terminals know this mode only by its older sequences.
	if m.AppKeypad != want.AppKeypad {
		dst = append(dst, esc, pick[byte](want.AppKeypad, '=', '>'))
		m.AppKeypad = want.AppKeypad
	}
	for n := firstFlag; n <= lastFlag; n++ {
		have, _ := m.flag(n)
		if field, inverted := want.flag(n); field != nil && *field != *have {
			dst = appendMode(dst, n, *field != inverted)
		}
	}
	if m.Tracking != want.Tracking {
		// Some terminals keep each kind of tracking as a switch of its own.
		for _, kind := range [...]Tracking{TrackPresses, TrackClicks, TrackDrags, TrackMotion} {
			dst = appendMode(dst, mode(kind), false)
		}
		if want.Tracking != TrackNothing {
			dst = appendMode(dst, mode(want.Tracking), true)
		}
	}
	if m.cursorStyle != want.cursorStyle {
		dst = fmt.Appendf(dst, "\x1b[%d q", want.cursorStyle)
	}
	if m.otherKeys != want.otherKeys {
		dst = fmt.Appendf(dst, "\x1b[>%d;%dm", otherKeysResource, want.otherKeys)
	}
	return dst
}

func appendMode(dst []byte, n mode, on bool) []byte {
	return fmt.Appendf(dst, "\x1b[%v%c", n, pick(on, 'h', 'l'))
}
