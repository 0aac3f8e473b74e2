package vt

import (
	"strings"
	"testing"
)

func TestSequencesDrawTheScreen(t *testing.T) {
	const digits = "1\r\n2\r\n3\r\n4"
	const full = "aaaaa\r\nbbbbb\r\nccccc\x1b[2;3H"
	const capitals = "a" + protectOn + "B" + protectOff + "c" + protectOn + "D" + protectOff + "e\r\n"
	const mixed = capitals + capitals + capitals + "\x1b[2;3H"
	for _, c := range []struct{ name, input, want string }{
		{"text wraps", "abcdefg", `abcde\fg`},
		{"a full row and a newline are one row", "abcde\r\nf", "abcde|f"},
		{"no wrap overwrites the last column", "\x1b[?7labcdefg", "abcdg"},
		{"line feed keeps the column", "a\nb", "a| b"},
		{"newline mode", "\x1b[20ha\nb", "a|b"},
		{"backspace from a pending wrap", "abcde\bX", "abcXe"},
		{"reverse wrap", "\x1b[?45habcdef\b\bX", `abcdX\f`},
		{"movement stops at the edges", "\x1b[99;99HX\x1b[99A\x1b[99DY", "Y|||    X"},
		{"relative movement", "\x1b[2Ba\x1b[Fb\x1b[2Ec\x1b[3`d\x1b[1de", "   e|b|a|c d"},
		{"save and restore", "a\x1b7\x1b[3;3Hb\x1b8c", "ac||  b"},
		{"restore keeps a pending wrap", "abcde\x1b7\x1b[H\x1b8f", `abcde\f`},
		{"tab stops at the edge", "\tX", "    X"},
		{"set tab, back tab", "\x1b[3G\x1bH\r\ta\x1b[5G\x1b[Zb", "  b"},
		{"clear tabs", "\x1b[3G\x1bH\x1b[3g\r\ta", "    a"},
		{"erase right", full + "\x1b[K", "aaaaa|bb|ccccc"},
		{"erase left", full + "\x1b[1K", "aaaaa|   bb|ccccc"},
		{"erase line", full + "\x1b[2K", "aaaaa||ccccc"},
		{"erase below", full + "\x1b[J", "aaaaa|bb"},
		{"erase above", full + "\x1b[1J", "|   bb|ccccc"},
		{"erase right spares a full row", "abcde\x1b[Kf", `abcde\f`},
		{"erase left ends the wait to wrap", "abcde\x1b[1Kf", "    f"},
		{"erase line ends the wait to wrap", "abcde\x1b[2Kf", "    f"},
		{"selective erase right", mixed + "\x1b[?K", "aBcDe|aB D|aBcDe"},
		{"selective erase left", mixed + "\x1b[?1K", "aBcDe| B De|aBcDe"},
		{"selective erase line", mixed + "\x1b[?2K", "aBcDe| B D|aBcDe"},
		{"selective erase below", mixed + "\x1b[?J", "aBcDe|aB D| B D"},
		{"selective erase above", mixed + "\x1b[?1J", " B D| B De|aBcDe"},
		{"selective erase screen", mixed + "\x1b[?2J", " B D| B D| B D"},
		{"plain erasing ignores protection", mixed + "\x1b[2X\x1b[1J", "|    e|aBcDe"},
		{"protection outlasts SGR 0", protectOn + "\x1b[mA\x1b[2\"qb\x1b[?2K", "A"},
		{"protection is saved with the cursor", protectOn + "\x1b7" + protectOff + "\x1b8A\x1b[?2K", "A"},
		{"soft reset ends protection", protectOn + "A\x1b[!pb\x1b[?2K", "A"},
		{"protection moves with its cell", "a" + protectOn + "世\r\x1b[@\x1b[4G\x1b[?1K", "  世"},
		{"a protected last column still waits to wrap", protectOn + "abcde\x1b[?2Kf", `abcde\f`},
		{"entering the alternate screen again clears it", "\x1b[?1049ha\x1b[?1049hb", " b"},
		{"each screen has a saved cursor", "a\x1b7\x1b[?47h\x1b[3;3H\x1b7\x1b[?47l\x1b8b", "ab"},
		{"that of the alternate screen lasts", "\x1b[?1049h\x1b[3;3H\x1b7\x1b[?1049l\x1b[?1049h\x1b8a", "||  a"},
		{"erase right ends a wrap", "abcdef\x1b[1;3H\x1b[K", "ab|f"},
		{"erase screen keeps scrollback", digits + "\r\n5\x1b[2J", "1"},
		{"erase scrollback", digits + "\r\n5\x1b[3J", "2|3|4|5"},
		{"insert characters", "abcde\x1b[2G\x1b[2@", "a  bc"},
		{"delete characters", "abcde\x1b[2G\x1b[2P", "ade"},
		{"erase characters", "abcde\x1b[2G\x1b[2X", "a  de"},
		{"insert mode", "abcd\r\x1b[4hXY", "XYabc"},
		{"insert lines", digits + "\x1b[2H\x1b[2Lx", "1|x||2"},
		{"delete lines", digits + "\x1b[H\x1b[2M", "3|4"},
		{"scroll up feeds scrollback", digits + "\x1b[2Sx", "1|2|3|4|| x"},
		{"scroll down", digits + "\x1b[T", "|1|2|3"},
		{"region scrolls alone", digits + "\x1b[2;3r\x1b[3H\nx", "1|3|x|4"},
		{"region at the top feeds scrollback", digits + "\x1b[1;2r\x1b[2H\nx", "1|2|x|3|4"},
		{"region taller than the screen", digits + "\x1b[1;40r\x1b[4H\nx", "1|2|3|4|x"},
		{"reverse index", digits + "\x1b[2;3r\x1b[2H\x1bMx", "1|x|2|4"},
		{"origin mode", "\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", "|a| b"},
		{"repeat", "ab\x1b[4b", `abbbb\b`},
		{"repeat needs a character just before", "a\x1b[m\x1b[3b", "a"},
		{"line drawing", "\x1b(0lqk\x1b(Bq\x1b)0\x0ex\x0f", "┌─┐q│"},
		{"alignment pattern", "\x1b#8", "EEEEE|EEEEE|EEEEE|EEEEE"},
		{"alternate screen", "main\x1b[?1049h\x1b[Halt", "alt"},
		{"back from the alternate screen", "ab\x1b[?1049h" + digits + "\n\n\x1b[?1049lc", "abc"},
		{"column mode is off limits", "a\x1b[?3l", "a"},
		{"column mode clears when allowed", "a\x1b[?40h\x1b[?3lb", "b"},
		{"soft reset keeps the text", "a\x1b[4h\x1b(0\x1b[!p\rq", "q"},
		{"full reset", digits + "\n\x1b(0\x1bcq", "q"},

		{"wide character wraps whole", "abcd世", `abcd\世`},
		{"wide character cannot wrap", "\x1b[?7labcd世", "abcd"},
		{"overwriting a left half", "世界\rx", "x 界"},
		{"overwriting a right half", "世界\x1b[2Gx", " x界"},
		{"deleting half", "a世b\x1b[3G\x1b[P", "a b"},
		{"pushing half off the edge", "abc世\r\x1b[@", " abc"},
		{"mark joins in the last column", "abcde\u0301f", "abcde\u0301\\f"},
		{"mark joins after a style", "e\x1b[1m\u0301", "e\u0301"},
		{"mark alone is dropped", "\u0301a", "a"},
		{"emoji that widens at the edge wraps", "abcd⚠\ufe0f", "abcd\\⚠\ufe0f"},
		{"invalid bytes", "a\xff\xe4\xb8b", "a���b"},
		{"surrogate", "\xed\xa0\x80", "���"},
		{"C1 controls do nothing", "a\u009b2J", "a2J"},

		{"control inside a sequence", "abc\x1b[\r1Cx", "axc"},
		{"cancelled sequence", "\x1b[3\x18a", "a"},
		{"unknown sequences", "\x1b[?1;2;3z\x1b[1$$q\x1b[1?2h\x1b%Ga", "a"},
		{"unknown strings", "\x1b_Gi=1\a;x\x1b\\\x1bPq#0\x1b\\\x1b]999;x\a\x1b^p\x1b\\a", "a"},
		{"0x9C in a title", "\x1b]0;✳ Claude\aa", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := newTerminal(5, 4, c.input).picture(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestClustersTakeOneCellEvenByteByByte(t *testing.T) {
	for text, width := range map[string]int{
		"é": 1, "e\u0301\u0323": 1, "⚠": 1, "⏺": 1, "世": 2, "⚠\ufe0f": 2, "1\ufe0f\u20e3": 2, "👍🏽": 2, "🇩🇪": 2,
		"👨\u200d👩\u200d👧": 2, "❤\ufe0f\u200d🔥": 2, "\u1112\u1161\u11ab": 2, "하\u11ab": 2,
		"☝🏽": 2, "👁\u200d🗨": 2, "🏳\u200d🌈": 2, "1\u20e3": 2, "a\ufe0f": 1, "#\ufe0f": 1, "กี่": 1, "कु": 1, "க்": 1,
	} {
		term := newTerminal(10, 2, "")
		for _, b := range []byte(text + text) {
			term.feed(string([]byte{b}))
		}
		want := Cell{Text: text, Width: width}
		if line := term.Line(0, nil); line.At(0) != want || line.At(width) != want || term.Cursor().Col != 2*width {
			t.Errorf("%+q twice gave %+v", text, line.Cells)
		}
	}
}

// The widths are those that Claude Code 2.1.358 leaves, and that glibc's wcswidth gives.
func TestAVowelThatTakesRoomHasACell(t *testing.T) {
	for text, width := range map[string]int{
		"กำ": 2, "น้ำ": 2, "ນ້ຳ": 2, "का": 2, "कों": 2, "क्ष": 2, "क्\u200dष": 2, "स्त्री": 4, "हिन्दी": 5, "கொ": 2, "தமிழ்": 4,
		"বাংলা": 5, "తెలుగు": 5, "മലയാളം": 6, "සිංහල": 4, "ខ្មែរ": 4, "မြန်မာ": 5, "ｶﾞ": 2, "a🏽": 3, "世ा": 3, "ൎക": 2,
	} {
		if term := newTerminal(10, 2, text); term.Cursor().Col != width || term.picture() != text {
			t.Errorf("%s took %d cells, not %d, and reads %s", text, term.Cursor().Col, width, term.picture())
		}
	}
}

func TestSGRSetsTheStyle(t *testing.T) {
	for params, want := range map[string]Style{
		"1;2;3;5;7;8;9;53":                   {Attr: Bold | Faint | Italic | Blink | Inverse | Hidden | Strike | Overline},
		"1;2;3;5;7;8;9;53;22;23;25;27;28;29": {Attr: Overline},
		"1;31;58;5;1;;3":                     {Attr: Italic},
		"31;102":                             {FG: Indexed(1), BG: Indexed(10)},
		"31;42;39;49":                        {},
		"38;5;0;48;2;1;2;3;1":                {FG: Indexed(0), BG: RGB(1, 2, 3), Attr: Bold},
		"38:2::1:2:3;48:2:4:5:6;3":           {FG: RGB(1, 2, 3), BG: RGB(4, 5, 6), Attr: Italic},
		"4:3;58:5:9":                         {Underline: CurlyUnderline, UnderlineColor: Indexed(9)},
		"21;58;2;1;2;3;59":                   {Underline: DoubleUnderline},
		"4;4:0":                              {},
		"31;38;7":                            {FG: Indexed(1)},
	} {
		// Scrolled off, so that the style also has to survive being packed.
		term := newTerminal(5, 2, "\x1b["+params+"mx\n\n")
		if got := term.Line(0, nil).At(0).Style; got != want {
			t.Errorf("SGR %s gave %+v, want %+v", params, got, want)
		}
	}
}

func TestErasingKeepsOnlyTheBackground(t *testing.T) {
	term := newTerminal(3, 2, "\x1b[1;4;31;44m\x1b[K")
	if got, want := term.Line(0, nil).At(2), (Cell{Width: 1, Style: Style{BG: Indexed(4)}}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, before string
		cols, rows   int
		after, want  string
		top          int // lines of scrollback
	}{
		{"narrower wraps", "abcde\r\nf", 3, 3, "X", `abc\de|fX`, 0},
		{"wider joins", "abcdefg", 9, 3, "X", "abcdefgX", 0},
		{"wider closes the gap of a wide character", "abcd世", 9, 3, "", "abcd世", 0},
		{"narrower keeps wide characters whole", "世界", 3, 3, "", `世\界`, 0},
		{"scrollback is wrapped too", "abcde\r\n1\r\n2\r\n3", 3, 3, "", `abc\de|1|2|3`, 2},
		{"the cursor stays on its character", "abcde\x1b[4G", 2, 3, "X", `ab\cX\e`, 0},
		{"the cursor waits at the end of a full row", "abcd", 4, 3, "X", `abcd\X`, 0},
		{"shorter drops blank rows first", "1\r\n2", 5, 2, "", "1|2", 0},
		{"shorter keeps the bottom", "1\r\n2\r\n3", 5, 2, "X", "1|2|3X", 1},
		{"taller pulls scrollback back", "1\r\n2\r\n3\r\n4", 5, 5, "X", "1|2|3|4X", 0},
		{"taller leaves a cleared screen clear", "1\r\n2\r\n3\r\n4\x1b[H\x1b[2J", 6, 5, "X", "1|X", 1},
		{"the alternate screen is cropped", "\x1b[?1049habcde", 3, 3, "", "abc", 0},
		{"the main screen reflows behind it", "abcde\x1b[?1049h", 3, 3, "\x1b[?1049lX", `abc\deX`, 0},
		{"new columns have tab stops", "\x1b[3g", 12, 3, "\tX", "        X", 0},
		{"in the middle of a sequence", "ab\x1b[1;", 9, 3, "9HX", "ab      X", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := newTerminal(5, 3, c.before)
			term.Resize(c.cols, c.rows)
			term.feed(c.after)
			if e := term.Extent(); term.picture() != c.want || e.Top-e.First != c.top {
				t.Errorf("got %q with %d above, want %q with %d", term.picture(), e.Top-e.First, c.want, c.top)
			}
		})
	}
}

func TestRecordingsSurviveAttachingAtAnyPoint(t *testing.T) {
	for _, w := range workloads(t, 30_000) {
		t.Run(w.Name, func(t *testing.T) {
			data := w.Data[:min(len(w.Data), 60_000)]
			relayed := played(nil)
			for rest := data; len(rest) > 0; {
				n := min(len(rest), 2999)
				relayed.feed(string(rest[:n]))
				relayed, rest = relayed.rebuilt(), rest[n:]
			}
			if d := difference(relayed.state(), played(data).state()); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestTextHasALinePerRow(t *testing.T) {
	term := newTerminal(4, 2, "old  \r\n世 x")
	if got, want := term.Text(true), "old\n\n世 x"; got != want {
		t.Errorf("with scrollback got %q, want %q", got, want)
	}
	term.ClearScrollback()
	if got, want := term.Text(true), "\n世 x"; got != want || term.Text(false) != want {
		t.Errorf("after clearing got %q, want %q", got, want)
	}
}

func TestTitles(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b]0;✳ Claude Code\a":                         "✳ Claude Code",
		"\x1b]2;a;b\x1b\\":                               "a;b",
		"\x1b]2;a\u009b\xff\nb\a":                        "ab",
		"\x1b]2;a\a\x1b[22;0t\x1b]2;b\a\x1b[23;0t":       "a",
		"\x1b]2;a\a\x1b]2;b\x18":                         "a",
		"\x1b]2;" + strings.Repeat("世", maxTitle) + "\a": strings.Repeat("世", maxTitle/3),
	} {
		if got := newTerminal(5, 2, input).Title(); got != want {
			t.Errorf("%.40q gave %q, want %q", input, got, want)
		}
	}
}
