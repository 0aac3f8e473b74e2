package kit

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

const ellipsis = "…"

// Font is a size and weight of text.
type Font struct {
	Size float32
	Bold bool
	// Mono gives every letter the same width.
	Mono bool
}

func (f Font) style() fyne.TextStyle { return fyne.TextStyle{Bold: f.Bold, Monospace: f.Mono} }

// LineHeight is the distance between two lines.
func (f Font) LineHeight() float32 { return float32(math.Ceil(float64(f.Size) * 1.38)) }

// Width is the room that text needs, in whole units.
func (f Font) Width(text string) float32 {
	var width float32
	for _, r := range text {
		width += f.advance(r)
	}
	return float32(math.Ceil(float64(width)))
}

// advance measures a rune alone. Fyne caches that, whereas it would shape each
// new string afresh; and kerning and joining only make a line shorter.
func (f Font) advance(r rune) float32 { return fyne.MeasureText(string(r), f.Size, f.style()).Width }

// fit returns the length in bytes of the longest start of text that fits in width.
func (f Font) fit(text string, width float32) int {
	var advance float32
	for i, r := range text {
		// One measurement does for a run of monospaced ASCII, of which there may be megabytes.
		if i == 0 || !f.Mono || r >= utf8.RuneSelf || text[i-1] >= utf8.RuneSelf {
			advance = f.advance(r)
		}
		width -= advance
		if width < -0.01 {
			return i
		}
	}
	return len(text)
}

// Shorten returns text whole if it fits in width, and else its start and an ellipsis.
func (f Font) Shorten(text string, width float32) string {
	if f.fit(text, width) == len(text) {
		return text
	}
	width -= f.Width(ellipsis)
	if width < 0 {
		return ""
	}
	return strings.TrimRight(text[:f.fit(text, width)], " ") + ellipsis
}

// Wrap breaks text into lines that fit in width: at a space if it can, else after a slash, else anywhere.
func (f Font) Wrap(text string, width float32) []string {
	var lines []string
	for rest := range strings.Lines(text) {
		for rest = strings.TrimSpace(rest); rest != ""; {
			n := f.lineEnd(rest, width)
			lines = append(lines, strings.TrimRight(rest[:n], " "))
			rest = strings.TrimLeft(rest[n:], " ")
		}
	}
	return lines
}

// WrapTo is Wrap in at most limit lines. The last has all that is left, for a Text to cut short.
func (f Font) WrapTo(text string, width float32, limit int) []string {
	lines := f.Wrap(text, width)
	if len(lines) > limit {
		lines = append(lines[:limit-1], strings.Join(lines[limit-1:], " "))
	}
	return lines
}

// Break cuts one line into pieces that fit in width. Unlike Wrap, it drops no space.
func (f Font) Break(line string, width float32) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := line; ; {
			n := f.lineEnd(rest, width)
			if !yield(rest[:n]) || n == len(rest) {
				return
			}
			rest = rest[n:]
		}
	}
}

func (f Font) lineEnd(text string, width float32) int {
	n := f.fit(text, width)
	if n == len(text) || n > 0 && text[n] == ' ' {
		return n
	}
	for _, after := range []string{" ", `/\`} {
		if i := strings.LastIndexAny(text[:n], after); i > n/3 {
			return i + 1
		}
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(n, first)
}
