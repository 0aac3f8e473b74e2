// Package plain makes text from users, models and programs safe to show:
// whatever it held, it can no longer move a cursor or reorder its neighbours.
package plain

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line of at most limit characters, with runs of white
// space folded, control and direction characters dropped, and an ellipsis where it was cut.
func Line(text string, limit int) string {
	if len(text) <= limit && alreadyPlain(text) {
		return text
	}
	var line []rune
	gap := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			gap = len(line) > 0
			continue
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			continue
		case gap:
			line, gap = append(line, ' '), false
		}
		line = append(line, r)
		if len(line) > limit {
			return string(line[:limit-1]) + "…"
		}
	}
	return string(line)
}

// alreadyPlain spots the usual case, printable ASCII with single spaces, without Unicode's tables.
func alreadyPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

// FirstLine returns the first line of text that is not blank.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// LastLine returns the last line of text that is not blank.
func LastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Visible returns one line of text with invisible and reordering characters spelled
// out as ‹U+XXXX›. Tabs stay. Nothing is dropped.
func Visible(line string) string {
	var visible strings.Builder
	for _, r := range line {
		hidden := !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		if hidden && r != '\t' {
			fmt.Fprintf(&visible, "‹%U›", r)
		} else {
			visible.WriteRune(r)
		}
	}
	return visible.String()
}

// Sentence gives a clause, such as an error's text, a capital letter and a full stop.
func Sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + clause[size:] + "."
}

// Unstyled is Visible for a line of a program's output, of which it keeps what a terminal would end up showing, without colour.
func Unstyled(line string) string {
	line = line[strings.LastIndexByte(strings.TrimRight(line, "\r"), '\r')+1:]
	if strings.Contains(line, "\x1b") {
		line = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(line, "")
	}
	return Visible(strings.TrimRight(line, "\r"))
}
