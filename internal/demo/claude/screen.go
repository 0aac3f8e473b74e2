package claude

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"perch/internal/demo/fixtures"
)

const (
	// textWidth suits a tile of the deck. footerWidth is under the least that a session is
	// given, so that the footer, which is drawn again and again, never wraps.
	textWidth   = 54
	footerWidth = 44

	reset, bold, dim        = "\x1b[m", "\x1b[1m", "\x1b[38;5;246m"
	green, red, blue, amber = "\x1b[38;5;78m", "\x1b[38;5;203m", "\x1b[38;5;111m", "\x1b[38;5;215m"
	hideCursor, showCursor  = "\x1b[?25l", "\x1b[?25h"
	added, removed          = "\x1b[48;2;20;48;31m", "\x1b[48;2;58;27;30m"
)

// screen is the output so far, above a footer that is redrawn.
type screen struct {
	out io.Writer
	// cursorRow is the row of the footer that the cursor is on.
	cursorRow int
}

func (s *screen) erase() string {
	rows := s.cursorRow
	s.cursorRow = 0
	return "\r" + strings.Repeat("\x1b[A", rows) + "\x1b[J"
}

func (s *screen) print(lines ...string) {
	fmt.Fprint(s.out, s.erase(), strings.Join(lines, reset+"\r\n"), reset+"\r\n")
}

// footer draws rows below the output, and leaves the cursor at the end of the last.
func (s *screen) footer(rows ...string) { s.draw(rows, nil) }

// inputBox is a footer that ends with what the user has typed, between two rules as Claude Code has it.
func (s *screen) inputBox(typed string, above ...string) {
	rule := dim + strings.Repeat("─", footerWidth+2)
	s.draw(append(above, rule, "❯ "+tail(strings.ReplaceAll(typed, "\n", " "))), []string{rule})
}

func (s *screen) draw(rows, below []string) {
	below = append(below, dim+"Demo: this session follows a script")
	fmt.Fprint(s.out, s.erase(), "\r\n", strings.Join(append(rows, below...), reset+"\r\n"), reset,
		strings.Repeat("\x1b[A", len(below)), "\r", rows[len(rows)-1], reset)
	s.cursorRow = len(rows)
}

// report is the OSC 7501 by which Claude Code tells its terminal of its state.
func (s *screen) report(state, message string) {
	fmt.Fprintf(s.out, "\x1b]7501;state=%s:msg=%s\a", state, base64.StdEncoding.EncodeToString([]byte(message)))
}

func (s *screen) paragraph(mark, ink, text string) {
	lines := []string{""}
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && utf8.RuneCountInString(line+word) > textWidth {
				lines, line, mark = append(lines, mark+" "+ink+line), "", " "
			}
			line += word + " "
		}
		lines, mark = append(lines, mark+" "+ink+line), " "
	}
	s.print(lines...)
}

func (s *screen) tool(name, target string) {
	s.print("", green+"● "+reset+bold+name+reset+"("+target+")")
}

func (s *screen) result(ink, text string) { s.print(dim + "  └ " + ink + text) }

// diff leaves unmarked the lines with which both sides begin.
func (s *screen) diff(e fixtures.Edit, first int) {
	split := func(text string) []string {
		return strings.Split(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\t", "  "), "\n")
	}
	before, after := split(e.Old), split(e.New)
	var lines []string
	for ; len(before) > 0 && len(after) > 0 && before[0] == after[0]; before, after, first = before[1:], after[1:], first+1 {
		lines = append(lines, fmt.Sprintf("  %s%3d   %s", dim, first, before[0]))
	}
	for i, line := range before {
		lines = append(lines, fmt.Sprintf("  %s%3d - %-*s", removed, first+i, footerWidth, line))
	}
	for i, line := range after {
		lines = append(lines, fmt.Sprintf("  %s%3d + %-*s", added, first+i, footerWidth, line))
	}
	s.print(lines...)
}

func tail(text string) string {
	runes := []rune(text)
	return string(runes[max(len(runes)-footerWidth, 0):])
}
