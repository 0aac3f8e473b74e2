package vt

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"
)

func TestLinesKeepTheirNumbersWhileOutputArrives(t *testing.T) {
	term := New(Options{Cols: 9, Rows: 3, Scrollback: 300})
	layout := term.Extent().Layout
	for n := range 1000 {
		term.feed(fmt.Sprint(n, "\r\n"))
	}
	if got, want := term.Extent(), (Extent{First: 698, Top: 998, End: 1001, Layout: layout}); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	for n := 698; n < 1000; n++ {
		if got := term.TextIn(term.LineAt(Pos{Line: n})); got != fmt.Sprint(n) {
			t.Fatalf("line %d is %q", n, got)
		}
	}
	if len(term.Line(697, nil).Cells) > 0 || term.Revision(697) != 0 {
		t.Error("a trimmed line can still be read")
	}
}

func TestRevisionFollowsARowThatScrolls(t *testing.T) {
	term := newTerminal(5, 4, "\x1b[?1049ha\r\nb\r\nc\r\nd")
	a, c := term.Revision(0), term.Revision(2)
	term.feed("\x1b[2;4r\x1b[4H\nnew")
	if term.Revision(0) != a || term.Revision(1) != c {
		t.Error("rows that did not change would be drawn again")
	}
}

func TestCursor(t *testing.T) {
	for input, want := range map[string]Cursor{
		"":                       {Visible: true},
		"\n\n\nab\x1b[5 q":       {Pos: Pos{3, 2}, Shape: BarCursor, Visible: true, Blink: true},
		"abcde\x1b[4 q\x1b[?25l": {Pos: Pos{0, 4}, Shape: UnderlineCursor},
	} {
		if got := newTerminal(5, 2, input).Cursor(); got != want {
			t.Errorf("%q gave %+v, want %+v", input, got, want)
		}
	}
}

func TestColorsApplyAttributes(t *testing.T) {
	for style, want := range map[Style][2]color.RGBA{
		{}:                                {Foreground(), Background()},
		{FG: Indexed(196), Attr: Inverse}: {Background(), {255, 0, 0, 255}},
		{BG: RGB(1, 2, 3), Attr: Hidden}:  {{1, 2, 3, 255}, {1, 2, 3, 255}},
		{FG: RGB(100, 0, 0), BG: RGB(0, 100, 0), Attr: Faint}: {{60, 40, 0, 255}, {0, 100, 0, 255}},
	} {
		if fg, bg := style.Colors(); [2]color.RGBA{fg, bg} != want {
			t.Errorf("%+v gave %v on %v, want %v", style, fg, bg, want)
		}
	}
}

func TestTextInJoinsSoftWraps(t *testing.T) {
	term := newTerminal(5, 9, "one  two  \r\nabcd世界\r\n\r\nend")
	for r, want := range map[Range]string{
		{Pos{-5, 0}, Pos{5, 2}}: "one  two\nabcd世界\n\nen",
		{Pos{0, 2}, Pos{1, 1}}:  "e  t",
		{Pos{3, 1}, Pos{3, 3}}:  "世界",
		{Pos{3, 4}, Pos{4, 0}}:  "\n",
		{Pos{5, 2}, Pos{5, 1}}:  "",
		term.LineAt(Pos{3, 0}):  "abcd世界",
	} {
		if got := term.TextIn(r); got != want {
			t.Errorf("%v holds %q, want %q", r, got, want)
		}
	}
}

func TestWordAt(t *testing.T) {
	const cols = 10
	term := newTerminal(cols, 9, "see (src/main.go:12).   │世界 end.")
	for offset, want := range map[int]string{0: "see", 4: "(", 6: "src/main.go:12", 18: "src/main.go:12", 22: "   ", 24: "│", 26: "世界", 30: "end", 38: ""} {
		if got := term.TextIn(term.WordAt(Pos{offset / cols, offset % cols})); got != want {
			t.Errorf("at %d got %q, want %q", offset, got, want)
		}
	}
}

func TestLinkAt(t *testing.T) {
	const cols = 10
	for _, c := range []struct {
		input      string
		offset     int
		url, label string
	}{
		{"a \x1b]8;id=1;file:///x;y\athe \x1b[0mlong label\x1b]8;;\a b", 12, "file:///x;y", "the long label"},
		{"see https://example.com/a?b=c.", 25, "https://example.com/a?b=c", ""},
		{"[x](HTTP://a.b/c_(d)) e", 4, "HTTP://a.b/c_(d)", ""},
		{"│http://a.b│", 3, "http://a.b", ""},
		{"see https://a.b.", 15, "", ""},
		{"url=https://a.b", 1, "", ""},
		{"http://a.b http://c.d", 10, "", ""},
		{"https:// a", 2, "", ""},
		{"ftp://a.b", 2, "", ""},
	} {
		term := newTerminal(cols, 9, c.input)
		url, r := term.LinkAt(Pos{c.offset / cols, c.offset % cols})
		if label := term.TextIn(r); url != c.url || label != pick(c.label == "", c.url, c.label) {
			t.Errorf("%q at %d gave %q over %q", c.input, c.offset, url, label)
		}
	}
}

func TestFindIgnoresCaseAndSoftWraps(t *testing.T) {
	term := newTerminal(5, 2, "a ÉCOle école\r\néco\r\nle\r\nabcd世界\u00a0x")
	for query, want := range map[string][]Range{
		"École": {{Pos{0, 2}, Pos{1, 2}}, {Pos{1, 3}, Pos{2, 3}}},
		"d世":    {{Pos{5, 3}, Pos{6, 2}}},
		"界 x":   {{Pos{6, 2}, Pos{7, 1}}},
		"none":  nil,
		"":      nil,
	} {
		if got := term.Find(query); !slices.Equal(got, want) {
			t.Errorf("%q is at %v, want %v", query, got, want)
		}
	}
}

func TestFindKeepsTheNewestMatches(t *testing.T) {
	got := newTerminal(200, 2, strings.Repeat("a", 200*60)).Find("a")
	if len(got) != MaxMatches || got[len(got)-1].End != (Pos{59, 200}) {
		t.Errorf("%d matches, ending at %v", len(got), got[len(got)-1])
	}
}
