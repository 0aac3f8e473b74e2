package vt

import (
	"strings"
	"testing"
)

func modesAfter(input string) Modes { return newTerminal(5, 2, input).Modes() }

func TestInputIsEncodedAsInXterm(t *testing.T) {
	var plain Modes
	app, other := modesAfter("\x1b[?1h\x1b="), modesAfter("\x1b[>4;2m")
	for _, c := range []struct {
		name string
		got  []byte
		want string
	}{
		{"up", plain.Key(KeyUp, 0), "\x1b[A"},
		{"application end", app.Key(KeyEnd, 0), "\x1bOF"},
		{"ctrl left", app.Key(KeyLeft, Ctrl), "\x1b[1;5D"},
		{"delete", plain.Key(KeyDelete, 0), "\x1b[3~"},
		{"shift page down", plain.Key(KeyPageDown, Shift), "\x1b[6;2~"},
		{"F1", plain.Key(KeyF1, 0), "\x1bOP"},
		{"alt F4", plain.Key(KeyF4, Alt), "\x1b[1;3S"},
		{"F12", plain.Key(KeyF12, 0), "\x1b[24~"},
		{"enter", plain.Key(KeyEnter, 0), "\r"},
		{"shift enter", plain.Key(KeyEnter, Shift), "\x1b\r"},
		{"enter in newline mode", modesAfter("\x1b[20h").Key(KeyEnter, 0), "\r\n"},
		{"tab", plain.Key(KeyTab, 0), "\t"},
		{"shift tab", plain.Key(KeyTab, Shift), "\x1b[Z"},
		{"backspace", plain.Key(KeyBackspace, 0), "\x7f"},
		{"alt backspace", plain.Key(KeyBackspace, Alt), "\x1b\x7f"},
		{"ctrl backspace", plain.Key(KeyBackspace, Ctrl), "\b"},
		{"escape", other.Key(KeyEscape, 0), "\x1b"},
		{"keypad", plain.Key(Keypad7, 0), "7"},
		{"application keypad", app.Key(Keypad7, 0), "\x1bOw"},
		{"application keypad enter", app.Key(KeypadEnter, 0), "\x1bOM"},
		{"no key", plain.Key(0, 0), ""},
		{"rune", other.Rune('É', Shift), "É"},
		{"ctrl c", plain.Rune('c', Ctrl), "\x03"},
		{"ctrl space", plain.Rune(' ', Ctrl), "\x00"},
		{"ctrl underscore", plain.Rune('-', Ctrl|Shift), "\x1f"},
		{"alt rune", plain.Rune('ö', Alt), "\x1bö"},
		{"ctrl alt", plain.Rune('A', Ctrl|Alt), "\x1b\x01"},
		{"other keys: ctrl i", other.Rune('I', Ctrl), "\x1b[27;5;105~"},
		{"other keys: shift enter", other.Key(KeyEnter, Shift), "\x1b[27;2;13~"},
		{"focus unasked", plain.Focus(true), ""},
		{"focus lost", modesAfter("\x1b[?1004h").Focus(false), "\x1b[O"},
		{"paste", Paste("a\r\nb\nc\td\x03", plain), "a\rb\rc\td"},
		{"paste cannot end its bracket", Paste("a\x1b[201~\u009b201~", Modes{BracketedPaste: true}), "\x1b[200~a[201~201~\x1b[201~"},
	} {
		if string(c.got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestLargePasteIsOneBracketWithEveryByte(t *testing.T) {
	text := strings.Repeat("é 世\tline\r", 100_000)
	if got := Paste(text, Modes{BracketedPaste: true}); string(got) != "\x1b[200~"+text+"\x1b[201~" {
		t.Errorf("%d bytes became %d", len(text), len(got))
	}
}

func TestMouseIsReportedAsAsked(t *testing.T) {
	for _, c := range []struct {
		modes string
		event MouseEvent
		want  string
	}{
		{"", MouseEvent{Button: LeftButton}, ""},
		{"9", MouseEvent{Button: RightButton, Mods: Ctrl}, "\x1b[M\"!!"},
		{"9", MouseEvent{Action: Release, Button: LeftButton}, ""},
		{"1000", MouseEvent{Action: Release, Button: LeftButton, Col: 1, Row: 2}, "\x1b[M#\"#"},
		{"1000", MouseEvent{Button: LeftButton, Col: 223}, ""},
		{"1000;1006", MouseEvent{Button: LeftButton, Mods: Ctrl | Alt, Col: 300, Row: 4}, "\x1b[<24;301;5M"},
		{"1000;1006", MouseEvent{Action: Release, Button: RightButton}, "\x1b[<2;1;1m"},
		{"1000;1006", MouseEvent{Button: WheelDown}, "\x1b[<65;1;1M"},
		{"1000;1006", MouseEvent{Action: Move, Button: LeftButton}, ""},
		{"1002;1006", MouseEvent{Action: Move, Button: LeftButton, Col: -3}, "\x1b[<32;1;1M"},
		{"1002;1006", MouseEvent{Action: Move}, ""},
		{"1003;1006", MouseEvent{Action: Move}, "\x1b[<35;1;1M"},
		{"", MouseEvent{Button: WheelUp}, ""},
		{"1049;1", MouseEvent{Button: WheelUp}, "\x1bOA"},
		{"1049h\x1b[?1007l\x1b[?", MouseEvent{Button: WheelUp}, ""},
	} {
		if got := modesAfter("\x1b[?" + c.modes + "h").Mouse(c.event); string(got) != c.want {
			t.Errorf("%+v with modes %q: got %q, want %q", c.event, c.modes, got, c.want)
		}
	}
}
