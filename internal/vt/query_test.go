package vt

import (
	"slices"
	"strings"
	"testing"
)

func queries() []struct{ ask, want string } {
	return []struct{ ask, want string }{
		{"\x1b[c", "\x1b[?62;22c"},
		{"\x1bZ", "\x1b[?62;22c"},
		{"\x1b[>c", "\x1b[>1;277;0c"},
		{"\x1b[>0q", "\x1bP>|Perch 1.2\x1b\\"},
		{"\x1b[5n", "\x1b[0n"},
		{"\x1b[6n", "\x1b[1;1R"},
		{"\x1b[?6n", "\x1b[?1;1R"},
		{"\x1b[?996n", "\x1b[?997;1n"},
		{"\x1b[18t", "\x1b[8;5;10t"},
		{"\x1b[?2026$p", "\x1b[?2026;2$y"},
		{"\x1b[?25$p", "\x1b[?25;1$y"},
		{"\x1b[?2027$p", "\x1b[?2027;3$y"},
		{"\x1b[?1016$p", "\x1b[?1016;0$y"},
		{"\x1b[4$p", "\x1b[4;2$y"},
		{"\x1b[?4m", "\x1b[>4;0m"},
		{"\x1b]11;?\a", "\x1b]11;rgb:0c0c/0e0e/1111\a"},
		{"\x1b]10;?;?\x1b\\", "\x1b]10;rgb:e8e8/eaea/eded\x1b\\\x1b]11;rgb:0c0c/0e0e/1111\x1b\\"},
		{"\x1b]4;67;?;255;?\a", "\x1b]4;67;rgb:5f5f/8787/afaf\a\x1b]4;255;rgb:eeee/eeee/eeee\a"},
		{"\x1bP$qr\x1b\\", "\x1bP1$r1;5r\x1b\\"},
		{"\x1bP$q q\x1b\\", "\x1bP1$r2 q\x1b\\"},
		{"\x1bP+q436f\x1b\\", "\x1bP0+r\x1b\\"},
		{"\x1b]7501;?\a\x1b[c", "\x1b]7501;?\a\x1b[?62;22c"},
		// These go unanswered.
		{"\x1b[?u", ""},
		{"\x1b[16t", ""},
		{"\x1b[21t", ""},
		{"\x1b]52;c;?\a", ""},
		{"\x1b_Gi=1,a=q;AAAA\x1b\\", ""},
		{"\x1b[>1;277;0c", ""},
		{"\x05", ""},
	}
}

func answers(input string) string {
	var b strings.Builder
	New(Options{Cols: 10, Rows: 5, Version: "1.2", Reply: func(p []byte) { b.Write(p) }, Report: func(string) {}}).feed(input)
	return b.String()
}

func TestQueriesAreAnswered(t *testing.T) {
	for _, c := range append(queries(), []struct{ ask, want string }{
		{"\x1b[2;4r\x1b[?6h\x1b[2;3H\x1b[6n", "\x1b[2;3R"},
		{"0123456789\x1b[6n", "\x1b[1;10R"},
		{"\x1b[?1002h\x1b[?1002$p\x1b[?1003$p", "\x1b[?1002;1$y\x1b[?1003;2$y"},
		{"\x1b[1;91;48;2;1;2;3m\x1bP$qm\x1b\\", "\x1bP1$r0;1;91;48;2;1;2;3m\x1b\\"},
	}...) {
		if got := answers(c.ask); got != c.want {
			t.Errorf("%q drew %q, want %q", c.ask, got, c.want)
		}
	}
}

func TestStatusQueryIsNotEchoedWithoutAListener(t *testing.T) {
	New(Options{Reply: func(p []byte) { t.Errorf("answered %q", p) }}).feed("\x1b]7501;?\a")
}

func TestCallbacksRunInStreamOrder(t *testing.T) {
	var got []string
	New(Options{
		Report:    func(body string) { got = append(got, "report "+body) },
		Clipboard: func(text string) { got = append(got, "copy "+text) },
		Bell:      func() { got = append(got, "bell") },
	}).feed("\x1b]7501;?\a\x1b]7501;state=idle\a\a\x1b]52;c;aGk=\x1b\\\x1b]52;c;?\a\x1b]52;c;*\a\x1b]52;;eW8\a")
	if want := []string{"report state=idle", "bell", "copy hi", "copy yo"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNotificationsAreReported(t *testing.T) {
	for stream, want := range map[string][]string{
		"\x1b]9;build done\a":                        {"", "build done"},
		"\x1b]9;3 failed; 9 passed\x1b\\":            {"", "3 failed; 9 passed"},
		"\x1b]9;404\a":                               {"", "404"},
		"\x1b]9;a\u009b\xffb\a":                      {"", "ab"},
		"\x1b]9;" + strings.Repeat("界", 9000) + "\a": {"", strings.Repeat("界", maxTitle/3)},
		"\x1b]777;notify;make;done; 0 errors\a":      {"make", "done; 0 errors"},
		"\x1b]777;notify;make\a":                     {"make", ""},
		"\x1b]9;4;1;50\a\x1b]9;9;/tmp\a\x1b]9;12\a":  nil,
		"\x1b]9;\a\x1b]777;notify;;\a":               nil,
		"\x1b]777;precmd\a\x1b]777;notifyx;a;b\a":    nil,
	} {
		var got []string
		New(Options{
			Notify: func(title, body string) { got = append(got, title, body) },
			Bell:   func() { t.Errorf("%.40q rang the bell", stream) },
		}).feed(stream)
		if !slices.Equal(got, want) {
			t.Errorf("%.40q gave %q, want %q", stream, got, want)
		}
	}
}

func TestModesFollowTheStream(t *testing.T) {
	term := newTerminal(5, 2, "\x1b[?1;5;1004;1000;1003;1006;2004;2026;1049h\x1b=")
	want := Modes{
		AltScreen: true, AppCursor: true, AppKeypad: true, BracketedPaste: true, FocusEvents: true,
		ReverseVideo: true, Synchronized: true, Tracking: TrackMotion, SGRMouse: true,
	}
	if got := term.Modes(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRelayDropsQueries(t *testing.T) {
	for _, c := range queries() {
		if got := new(Relay).Append(nil, []byte("a"+c.ask+"b")); string(got) != "ab" {
			t.Errorf("%q became %q", c.ask, got)
		}
	}
}

func TestRelayPassesTheRest(t *testing.T) {
	const output = "é£世\r\n\x1b[H\x1b[1;38:2:0:1:2:3m\x1b[?1049;25h\x1b7\x1b(0\x1b[2 q\x1b[>4;2m\x1b[22;0t" +
		"\x1b]0;✳\a\x1b]8;id=1;http://a\x1b\\\x1b]52;c;aGk=\a"
	if got := new(Relay).Append(nil, []byte(output)); string(got) != output {
		t.Errorf("got %q, want %q", got, output)
	}
}

func TestRelayDropsWhatCouldNotBeUndone(t *testing.T) {
	const output = "\x1b[?2048;1002;1016h\x1b[>5u\x1b]11;#fff\a\x1b[8;9;9t\x1b%@\u009b"
	if got, want := new(Relay).Append(nil, []byte(output)), "\x1b[?1002h"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLeavingReturnsToTheMainScreenAndCursor(t *testing.T) {
	term := newTerminal(9, 4, "\r\n$ vi\x1b[?1049h\x1b[2;3r\x1b[3;1Hfile\x1b]2;unfinished")
	term.feed(string(term.AppendLeave(nil)) + "X")
	if got, want := term.picture(), "|$ viX"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
