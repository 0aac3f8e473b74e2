package vt

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes the property tests repeatable. To explore, pass -rapid.seed=0
// and a larger -rapid.checks.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

var texts = []string{
	"a", "bc", "hello world", " ", "q#", "é", "─", "世", "界世界", "😀", "\u0301", "\u200b", "\u200d", "\ufe0f", "⚠",
	"👨\u200d", "👩", "🏽", "🇩", "🇪", "\u1100", "\u1161", "한", "क्", "ष", "ा", "ำ", "1", "\u20e3", "☝", "\u0600", "\xff", "\xe4\xb8", "\xf0\x9f", "\u009b",
}

var sequences = []string{
	"\r", "\n", "\r\n", "\b", "\t", "\x0e", "\x0f", "\x18", "\a", "\x7f",
	"\x1b", "\x1b[", "\x1b[3", "\x1b[?", "\x1b[1 ", "\x1b[1?", "\x1b]", "\x1bP", "\x1b_", "\x1b\\", ";", ":",
	"\x1b7", "\x1b8", "\x1bD", "\x1bE", "\x1bH", "\x1bM", "\x1b=", "\x1bn", "\x1b(0", "\x1b)0", "\x1b*A", "\x1b(B", "\x1b#8", "\x1bc",
	"\x1b[m", "\x1b[1;3m", "\x1b[41m", "\x1b[92;7m", "\x1b[4:3;58;5;9m", "\x1b[38:2::1:2:3m", "\x1b[48;5;200m",
	"\x1b]8;;http://a\a", "\x1b]8;id=1;http://b\x1b\\", "\x1b]8;;\a", "\x1b]0;✳ one\a", "\x1b[22t", "\x1b[23t",
	protectOn, protectOn, protectOff, "\x1b[?J", "\x1b[?1J", "\x1b[?2J", "\x1b[?K", "\x1b[?1K", "\x1b[?2K",
	"\x1b[4h", "\x1b[4l", "\x1b[20h", "\x1b[!p", "\x1b[5 q", "\x1b[>4;2m", "\x1b[6n", "\x1b[c", "\x1b]11;?\a", "\x1bP$qm\x1b\\",
}

func fragment() *rapid.Generator[string] {
	small := rapid.IntRange(0, 9)
	return rapid.OneOf(
		rapid.SampledFrom(texts), rapid.SampledFrom(texts), rapid.SampledFrom(sequences),
		rapid.Custom(func(t *rapid.T) string {
			final := rapid.SampledFrom([]byte("@ABCDEFGHIJKLMPSTXZbdegr")).Draw(t, "final")
			return fmt.Sprintf("\x1b[%d%s%c", small.Draw(t, "n"), pick(final == 'H' || final == 'r', fmt.Sprint(";", small.Draw(t, "m")), ""), final)
		}),
		rapid.Custom(func(t *rapid.T) string {
			n := rapid.SampledFrom([]mode{7, 6, 1049, 47, 1048, 1, 25, 45, 1002, 1003, 1006, 2004, 2026}).Draw(t, "mode")
			return string(appendMode(nil, n, rapid.Bool().Draw(t, "on")))
		}),
	)
}

func stream() *rapid.Generator[string] {
	// Nested lists make long streams likely, and still shrink well.
	return rapid.Map(rapid.SliceOfN(rapid.SliceOfN(fragment(), 1, 12), 0, 12), func(parts [][]string) string {
		return strings.Join(slices.Concat(parts...), "")
	})
}

func drawSize(t *rapid.T) (cols, rows int) {
	return rapid.IntRange(MinCols, 12).Draw(t, "cols"), rapid.IntRange(MinRows, 6).Draw(t, "rows")
}

func drawOptions(t *rapid.T) Options {
	cols, rows := drawSize(t)
	return Options{Cols: cols, Rows: rows, Scrollback: rapid.SampledFrom([]int{100, 3, 0}).Draw(t, "scrollback")}
}

// drawPieces cuts s at any bytes.
func drawPieces(t *rapid.T, s string) (pieces []string) {
	for s != "" {
		n := rapid.IntRange(1, min(len(s), 9)).Draw(t, "piece")
		pieces, s = append(pieces, s[:n]), s[n:]
	}
	return pieces
}

func TestAnySplitGivesTheSameScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		opts, input := drawOptions(t), stream().Draw(t, "input")
		whole, split := New(opts), New(opts)
		whole.feed(input)
		for _, piece := range drawPieces(t, input) {
			split.feed(piece)
		}
		if d := difference(split.state(), whole.state()); d != "" {
			t.Fatal(d)
		}
	})
}

func TestAttachStreamRebuildsTheTerminalWhereverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := New(drawOptions(t))
		for _, piece := range drawPieces(t, stream().Draw(t, "input")) {
			twin := term.rebuilt()
			if d := difference(twin.state(), term.state()); d != "" {
				t.Fatalf("after %q: %s", term.AppendRestore(nil), d)
			}
			if rapid.IntRange(0, 9).Draw(t, "resize") == 9 {
				term.Resize(drawSize(t))
				twin.Resize(term.Size())
			}
			term.feed(piece)
			twin.feed(piece)
			if d := term.flaw() + difference(twin.state(), term.state()); d != "" {
				t.Fatalf("after live %q: %s", piece, d)
			}
		}
	})
}

func TestResizingLosesNoText(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "word ", " ", "世界", "e\u0301", "⚠\ufe0f", "\x1b[41m", "\x1b[m", "\t", "\r\n"})
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := drawSize(t)
		term := New(Options{Cols: cols, Rows: rows, Scrollback: 1000})
		term.feed(strings.ReplaceAll(strings.Join(rapid.SliceOfN(word, 10, 60).Draw(t, "words"), ""), "\t", "\tx") + "$")
		text := func() string {
			e := term.Extent()
			return strings.TrimRight(term.TextIn(Range{Pos{e.First, 0}, Pos{e.End, 0}}), "\n")
		}
		want := text()
		for range 4 {
			term.Resize(drawSize(t))
			term.feed("$") // lands at the end only if the cursor has kept its place
			want += "$"
			if text() != want {
				t.Fatalf("got %q, want %q", text(), want)
			}
		}
	})
}

func TestEqualRevisionsLookTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := New(drawOptions(t))
		drawn := map[uint64][]Cell{}
		for _, piece := range drawPieces(t, stream().Draw(t, "input")) {
			if rapid.IntRange(0, 19).Draw(t, "resize") == 19 {
				term.Resize(drawSize(t))
			}
			term.feed(piece)
			for n := term.Extent().First; n < term.Extent().End; n++ {
				revision, cells := term.Revision(n), term.Line(n, nil).Cells
				if old, ok := drawn[revision]; ok && !slices.Equal(old, cells) {
					t.Fatalf("line %d went from %v to %v unnoticed", n, old, cells)
				}
				drawn[revision] = cells
			}
		}
	})
}

func TestRelayedOutputAsksNothingAtAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := stream().Draw(t, "input")
		var relay Relay
		var got []byte
		for _, piece := range drawPieces(t, input) {
			got = relay.Append(got, []byte(piece))
		}
		if want := new(Relay).Append(nil, []byte(input)); string(got) != string(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		New(Options{Reply: func(answer []byte) { t.Fatalf("%q drew the answer %q", got, answer) }}).feed(string(got))
	})
}

func TestLeavingUndoesEveryMode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		opts := drawOptions(t)
		term := New(opts)
		term.feed(stream().Draw(t, "input"))
		term.feed(string(term.AppendLeave(nil)))
		settings := func(t *Terminal) string {
			c := t.cursor
			return fmt.Sprintf("%+v", []any{t.modes, c.pen, c.origin, c.charsets, t.top, t.bottom, t.tabs[:t.cols], t.titles, t.parser.state})
		}
		if d := difference(settings(term), settings(New(opts))); d != "" {
			t.Fatal(d)
		}
	})
}

// FuzzTerminal checks on arbitrary bytes what the tests above check on likely ones.
func FuzzTerminal(f *testing.F) {
	f.Add(strings.Join(texts, ""), uint8(7), uint8(3), uint16(40), uint8(4))
	for i, s := range sequences {
		f.Add("ab世界\r\n"+s+texts[i%len(texts)]+"\x1b[2;3r\x1b[?6;1049h\x1b[3b", uint8(i), uint8(i/3), uint16(i), uint8(i/2))
	}
	f.Fuzz(func(t *testing.T, input string, cols, rows uint8, cut uint16, newCols uint8) {
		opts := Options{Cols: int(cols % 20), Rows: int(rows % 8), Scrollback: 10, Reply: func([]byte) {}}
		head := input[:int(cut)%(len(input)+1)]
		whole, split := New(opts), New(opts)
		whole.feed(input)
		split.feed(head)
		twin := split.rebuilt()
		twin.feed(input[len(head):])
		if d := whole.flaw() + difference(twin.state(), whole.state()); d != "" {
			t.Fatal(d)
		}
		split.Resize(int(newCols%20), int(newCols/20))
		split.feed(input[len(head):])
		if d := split.flaw() + difference(split.rebuilt().state(), split.state()); d != "" {
			t.Fatal("after a resize:", d)
		}
		at := split.Cursor().Pos
		split.LinkAt(at)
		split.Find(split.TextIn(split.WordAt(at)))
	})
}
