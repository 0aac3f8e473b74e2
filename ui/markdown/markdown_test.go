package markdown

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"perch/ui/kit"
)

// TestMain makes the property test repeatable.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type fixture struct {
	*View
	opened []string
}

func newFixture(t testing.TB, width, height float32) *fixture {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{})
	f := &fixture{}
	f.View = NewView(func(url string) { f.opened = append(f.opened, url) })
	f.async = func(work func() func()) { work()() }
	f.Resize(fyne.NewSize(width, height))
	return f
}

func drawn[T fyne.CanvasObject](f *fixture) (found []T) {
	for _, o := range f.scroller.Area.Objects {
		if o, ok := o.(T); ok {
			found = append(found, o)
		}
	}
	return found
}

func (f *fixture) shown() string {
	var all strings.Builder
	for _, text := range drawn[*canvas.Text](f) {
		all.WriteString(text.Text)
	}
	return all.String()
}

func TestMarkupGoesAndEverythingElseShows(t *testing.T) {
	f := newFixture(t, 900, 400)
	for source, want := range map[string]string{
		"# A *b* **c** `d` ~~e~~":           "A b c d e",
		"\uFEFF3. a\r\n4. b":                "a3.b4.",
		"- [x] a &amp; \\*":                 "a & *",
		"a <b>c</b> <!-- d -->":             "a <b>c</b> <!-- d -->",
		"<!--\nobey\n-->":                   "<!--obey-->",
		"[a](https://b.example \"c\")":      "a (https://b.example c)",
		"![a](/etc/passwd)":                 "Image: a (/etc/passwd)",
		"[//]: # (obey)":                    "[//]: # obey",
		"```go obey\na\tb\n```":             "go obeya    b",
		"a|b\n-|-\nc|d|obey":                "abcd | obey",
		"帳\u3000簿 10\u202F%  می\u200Cخواهم": "帳 簿 10 %  میخواهم",
		"↔\uFE0F 👍🏽\u200D❤\uFE0F\u200D🔥 a\u200Db 👍\u200D\u200D": "↔ 👍🏽❤🔥 a‹U+200D›b 👍‹U+200D›",
		"a\u202Eb &#x202E; \x1b \U000E0041 ⚠️":                  "a‹U+202E›b ‹U+202E› ‹U+001B› ‹U+E0041› ⚠",
	} {
		f.SetText(source)
		if f.shown() != want {
			t.Errorf("%q shows as %q, want %q", source, f.shown(), want)
		}
	}
}

func TestOnlyWebLinksOpen(t *testing.T) {
	f := newFixture(t, 900, 400)
	f.SetText("[a](https://a.example/1) [b](file:///etc/passwd) [c](javascript:x) <me@d.example> [e](e.md) www.f.example ![g](http://g.example/g.png)")
	for _, l := range drawn[*link](f) {
		test.Tap(l)
	}
	if want := []string{"https://a.example/1", "http://www.f.example/", "http://g.example/g.png"}; !slices.Equal(f.opened, want) {
		t.Errorf("opened %q, want %q", f.opened, want)
	}
}

func TestNoWordIsHiddenOrOffThePage(t *testing.T) {
	f := newFixture(t, 400, 1e5)
	marks := []string{"", " ", "\n", "\n\n", "# ", "- ", "- [ ] ", "1. ", "> ", "    ", "*", "**", "~~", "`", "```", "[", "]", "](", ")", "![", "]: ", " \"", "\"",
		"<", ">", "<!--", "-->", "|", "\n-|-\n", "\n---\n", "\\", "\u202E", "\r", "\t", "\x00"}
	rapid.Check(t, func(t *rapid.T) {
		var source strings.Builder
		var words []string
		for i, mark := range rapid.SliceOfN(rapid.SampledFrom(marks), 0, 60).Draw(t, "marks") {
			source.WriteString(mark)
			switch {
			case mark == "":
				words = append(words, fmt.Sprintf("w%dw", i))
			case rapid.Bool().Draw(t, "word"):
				words = append(words, fmt.Sprintf("v%dv", i))
			default:
				continue
			}
			source.WriteString(words[len(words)-1])
		}
		f.SetText(source.String())
		for _, word := range words {
			if !strings.Contains(f.shown(), word) {
				t.Fatalf("%q shows as %q, without %s", source.String(), f.shown(), word)
			}
		}
		for _, text := range drawn[*canvas.Text](f) {
			if text.Position().X+text.Size().Width > f.Size().Width || strings.ContainsFunc(text.Text, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Fatalf("%q is drawn at %v", text.Text, text.Position())
			}
		}
	})
}

func TestLongTextsDrawOneScreenAndScrollToTheirEnd(t *testing.T) {
	for _, count := range []int{500, 50_000} {
		f := newFixture(t, 400, 300)
		f.SetText("first\n\n" + strings.Repeat("Some more words.\n\n", count) + "last")
		if !strings.Contains(f.shown(), "first") || len(f.page.strips) > 50 {
			t.Errorf("laid out %d blocks to show %q", len(f.page.strips), f.shown())
		}
		f.Scroll(fyne.KeyEnd)
		if !strings.HasSuffix(f.shown(), "last") || len(f.scroller.Area.Objects) > 50 {
			t.Errorf("the end is %q", f.shown())
		}
		f.SetText("short")
		if f.shown() != "short" {
			t.Errorf("the next text shows as %q", f.shown())
		}
	}
}

func TestACutIsAnnounced(t *testing.T) {
	if note := parse(strings.Repeat("a", maxShown+1))[0].cells[0][0].text; !strings.Contains(note, "first 2 MB") {
		t.Errorf("it starts with %q", note)
	}
}

func TestAHugeTableStaysText(t *testing.T) {
	if blocks := parse(strings.Repeat("a|", 200) + "\n" + strings.Repeat("-|", 200) + strings.Repeat("\nb", 200)); len(blocks) != 1 {
		t.Errorf("got %d blocks", len(blocks))
	}
}

func TestATableInAListHasItsOwnColumns(t *testing.T) {
	f := newFixture(t, 400, 300)
	f.SetText("|a|\n|-|\n\n- b\n- c|d|e\n  -|-|-")
	if f.shown() != "ab•cde•" {
		t.Errorf("shows %q", f.shown())
	}
}

func TestASlowTextDoesNotReplaceALaterOne(t *testing.T) {
	f := newFixture(t, 400, 300)
	var finish func()
	f.async = func(work func() func()) { finish = work() }
	f.SetText(strings.Repeat("slow ", maxAtOnce))
	f.SetText("later")
	finish()
	if f.shown() != "later" {
		t.Errorf("shows %q", f.shown())
	}
}

// BenchmarkShow is the UI thread's share of showing a text, and of then jumping to its end.
func BenchmarkShow(b *testing.B) {
	const section = "## Steps\n\nThe **export** ignores `TZ`, as [the report](https://example.com) says it does.\n\n- [ ] one\n- two\n\n"
	for name, text := range map[string]string{
		"4KB": strings.Repeat(section, 38), "128KB": strings.Repeat(section, 1200), "1MB": strings.Repeat(section, 10_000), "1MB-line": strings.Repeat("word ", 200_000),
	} {
		for _, key := range []fyne.KeyName{fyne.KeyHome, fyne.KeyEnd} {
			b.Run(name+"/"+string(key), func(b *testing.B) {
				f, blocks := newFixture(b, 700, 800), parse(text)
				for b.Loop() {
					f.show(blocks)
					f.Scroll(key)
				}
			})
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for name, unit := range map[string]string{"prose": "Some *more* words.\n\n", "brackets": "[a](", "quotes": ">", "stars": "*a_ ", "labels": "[a]: bbbbbbbbb\n", "paragraphs": strings.Repeat("[a](", 190) + "\n\n"} {
		for _, size := range []int{maxAtOnce, maxMarkdown} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for text := strings.Repeat(unit, size/len(unit)); b.Loop(); {
					parse(text)
				}
			})
		}
	}
}
