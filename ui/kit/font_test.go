package kit

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func samples() []string {
	return []string{
		"Retry failed uploads with exponential backoff",
		"/home/pat/projects/orchard/internal/report/query_test.go",
		strings.Repeat("W", 60),
		"Größenänderung — проверка ширины строки",
	}
}

func TestShortenedTextFitsAsFyneDrawsIt(t *testing.T) {
	test.NewTempApp(t)
	font := Font{Size: NameSize, Bold: true}
	for _, text := range samples() {
		if got := font.Shorten(text, font.Width(text)); got != text {
			t.Errorf("with just enough room, %q became %q", text, got)
		}
		for width := float32(40); width < 200; width += 7 {
			got := font.Shorten(text, width)
			drawn := fyne.MeasureText(got, font.Size, font.style()).Width
			if !strings.HasSuffix(got, ellipsis) || !utf8.ValidString(got) || drawn > width+1 || drawn < width-25 {
				t.Errorf("in %v, %q became %q, which is %v wide", width, text, got, drawn)
			}
		}
	}
}

func TestWrappingLosesNothing(t *testing.T) {
	test.NewTempApp(t)
	font := Font{Size: TailSize}
	squeeze := func(s string) string { return strings.ReplaceAll(s, " ", "") }
	for _, text := range samples() {
		for _, width := range []float32{1, 60, 150} {
			lines := font.Wrap(text, width)
			if squeeze(strings.Join(lines, "")) != squeeze(text) {
				t.Errorf("in %v, %q became %q", width, text, lines)
			}
			for _, line := range lines {
				if font.Width(line) > width+1 && utf8.RuneCountInString(line) > 1 {
					t.Errorf("%q is wider than %v", line, width)
				}
			}
		}
	}
}
