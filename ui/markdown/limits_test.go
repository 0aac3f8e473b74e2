package markdown

import (
	"runtime"
	"strings"
	"testing"
)

func textOf(blocks []block) string {
	var all strings.Builder
	for _, b := range blocks {
		for _, s := range b.cells[0] {
			all.WriteString(s.text)
		}
	}
	return all.String()
}

func TestATextThatIsSlowToParseIsShownAsItIsWithTheReason(t *testing.T) {
	for source, reason := range map[string]string{
		strings.Repeat("[a](", maxMarkdown/4):                        "too much markup",
		strings.Repeat("*a_ ", maxMarkdown/4):                        "too much markup",
		"# " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000): "too much markup",
		"a|b\n-|-\n" + strings.Repeat("[a](", 9000):                  "too much markup",
		"- - a" + strings.Repeat("\n", maxLines+1):                   "10000 lines",
		strings.Repeat("a", maxMarkdown+1):                           "128 KB",
	} {
		blocks := parse(source)
		if !strings.Contains(textOf(blocks[:1]), reason) || textOf(blocks[1:]) != strings.ReplaceAll(source, "\n", "") {
			t.Errorf("%.20q shows as %.80q", source, textOf(blocks))
		}
	}
}

func TestNestingPastTheLimitStaysText(t *testing.T) {
	for _, mark := range []string{">", "> ", "- ", "1. ", "> - "} {
		count := maxMarkdown/len(mark) - 20
		shown := textOf(parse(strings.Repeat(mark, count) + "deep\n\n**after**"))
		if len(shown) < (count-maxNesting)*len(mark) || !strings.HasSuffix(shown, "deepafter") {
			t.Errorf("%q shows as %d bytes: %.40q", mark, len(shown), shown)
		}
	}
}

func TestALongOrdinaryTextIsFormatted(t *testing.T) {
	for _, source := range []string{
		strings.Repeat("- **Fix** `a_b` in [#418](https://example.com/418)\n", 2000),
		"a|b\n-|-\n" + strings.Repeat("**Fix** `a_b`|[#418](https://example.com/418)\n", 2000),
		"**Fix**\n```\n" + strings.Repeat("a[i] *= b_c[j];\n", 5000) + "```",
	} {
		if shown := textOf(parse(source)); !strings.Contains(shown, "Fix") || strings.Contains(shown, "**") {
			t.Errorf("%.20q shows as %.80q", source, shown)
		}
	}
}

func TestALongAddressIsReadOnceHoweverOftenItIsUsed(t *testing.T) {
	source := "[a]: https://example.com/" + strings.Repeat("b", 8000) + "\n\n" + strings.Repeat("[a]\n\n", 4000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	blocks := parse(source)
	runtime.ReadMemStats(&after)
	if used, last := after.TotalAlloc-before.TotalAlloc, blocks[len(blocks)-1].cells[0][0]; used > 30<<20 || len(last.link) < 8000 {
		t.Errorf("it took %d MB, and the last link is %.40q", used>>20, last.link)
	}
}

func TestLettersOfNoWidthStillWrap(t *testing.T) {
	widths := ruler{{r: '\u0301'}: 0}
	if l, _ := widths.next([]span{{text: strings.Repeat("\u0301", 5*maxLetters)}}, place{}, 400); len(l.spans[0].text) > 2*maxLetters {
		t.Errorf("a line has %d bytes", len(l.spans[0].text))
	}
}
