package workload

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

type generator struct {
	*rand.Rand
	bytes.Buffer
}

func (g *generator) between(lo, hi int) int { return lo + g.IntN(hi-lo+1) }

func (g *generator) runeFrom(first rune, count int) rune { return first + rune(g.IntN(count)) }

// prose returns n bytes of ASCII words.
func (g *generator) prose(n int) string {
	words := [...]string{"build", "ok", "cache", "GET", "/api/v1/items", "404", "retrying", "in", "12ms", "worker", "=", "finished"}
	var b strings.Builder
	for b.Len() < n {
		b.WriteString(words[g.IntN(len(words))] + " ")
	}
	return b.String()[:n]
}

// logLine averages 80 columns. One in fifty wraps.
func logLine(g *generator) {
	n := g.between(20, 100)
	if g.IntN(50) == 0 {
		n += 150
	}
	fmt.Fprintf(g, "%08d DEBUG %s\r\n", g.Len(), g.prose(n))
}

// colourLine changes style every five cells or so, in all three colour forms.
func colourLine(g *generator) {
	for col := 0; col < 100; {
		styles := [...]string{
			fmt.Sprintf("%d;%d", 1+2*g.IntN(2), g.between(30, 37)),
			fmt.Sprintf("38;5;%d", g.IntN(256)),
			fmt.Sprintf("38;2;%d;%d;%d", g.IntN(256), g.IntN(256), g.IntN(256)),
			fmt.Sprintf("0;48;2;%d;%d;%d", g.IntN(64), g.IntN(64), g.IntN(64)),
		}
		text := g.prose(g.between(2, 8))
		fmt.Fprintf(g, "\x1b[%sm%s", styles[g.IntN(len(styles))], text)
		col += len(text)
	}
	g.WriteString("\x1b[0m\r\n")
}

// cjkLine mixes Han, Hangul, emoji, accents and ASCII. It has no emoji
// sequences, on whose width emulators differ.
func cjkLine(g *generator) {
	for range g.between(20, 70) {
		switch percent := g.IntN(100); {
		case percent < 55:
			g.WriteRune(g.runeFrom('一', 3000))
		case percent < 65:
			g.WriteRune(g.runeFrom('가', 2000))
		case percent < 75:
			g.WriteRune(g.runeFrom('😀', 64))
		case percent < 80:
			g.WriteString(string("aeiou"[g.IntN(5)]) + "\u0301")
		default:
			g.WriteString(g.prose(2))
		}
	}
	g.WriteString("\r\n")
}

// frame repaints a boxed table on the alternate screen.
func frame(g *generator) {
	const border = "\x1b[38;5;240m"
	if g.Len() == 0 {
		g.WriteString("\x1b[?1049h")
	}
	edge := strings.Repeat("─", Cols-2)
	fmt.Fprintf(g, "\x1b[?2026h\x1b[?25l\x1b[H%s┌%s┐", border, edge)
	for row := 2; row < Rows; row++ {
		fmt.Fprintf(g, "\x1b[%d;1H%s│\x1b[0m %c ", row, border, g.runeFrom('⠀', 256))
		fmt.Fprintf(g, "\x1b[1;%dm%s\x1b[0m %s", g.between(31, 36), g.prose(14), g.prose(g.between(20, 90)))
		fmt.Fprintf(g, "\x1b[K\x1b[%dG%s│", Cols, border)
	}
	fmt.Fprintf(g, "\x1b[%d;1H└%s┘\x1b[0m\x1b[2;3H\x1b[?25h\x1b[?2026l", Rows, edge)
}

// numberLine is what seq prints.
func numberLine(g *generator) { fmt.Fprintf(g, "%d\r\n", g.Len()) }

// cyrillicParagraph is two-byte text that wraps several times.
func cyrillicParagraph(g *generator) {
	for range g.between(10, 90) {
		for range g.between(2, 10) {
			g.WriteRune(g.runeFrom('а', 32))
		}
		g.WriteByte(' ')
	}
	g.WriteString("\r\n")
}

// linkLine is a search result, with a link of its own.
func linkLine(g *generator) {
	file := fmt.Sprintf("src/part%d.go", g.IntN(5000))
	fmt.Fprintf(g, "\x1b]8;;file:///project/%s\x1b\\\x1b[35m%[1]s\x1b[0m\x1b]8;;\x1b\\:\t%s\r\n", file, g.prose(g.between(10, 80)))
}

// regionEdit is an editor at work: it scrolls part of the screen and edits a line.
func regionEdit(g *generator) {
	top := g.between(2, 10)
	fmt.Fprintf(g, "\x1b[%d;%dr\x1b[%dH\x1b[%d%c", top, Rows-2, g.between(top, Rows-2), g.between(1, 3), "LM"[g.IntN(2)])
	fmt.Fprintf(g, "%s\x1b[%dG\x1b[%d%c\x1b[r", g.prose(g.between(20, 100)), g.between(1, 20), g.between(1, 8), "@PX"[g.IntN(3)])
}
