package notify

import (
	"strings"
	"unicode"
)

// Lengths in characters, beyond which no desktop shows the text anyway.
const (
	maxName = 80
	maxBody = 240
)

// Note is one notification. Title and Body are single lines of valid UTF-8, and
// plain text: they hold model output and shell commands, so a Desk must see to
// it that nothing interprets them.
type Note struct {
	ID          string // of its Subject
	Kind        Kind
	Title, Body string
}

func noteFor(s Subject) Note {
	title := oneLine(s.Name, maxName)
	switch s.Kind {
	case Waiting:
		title += " needs you"
	case Failed:
		title += " failed"
	case Finished:
		title += " finished"
	}
	return Note{ID: s.ID, Kind: s.Kind, Title: title, Body: oneLine(s.Text, maxBody)}
}

// oneLine also repairs the encoding, as D-Bus refuses invalid UTF-8 and NUL.
func oneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}

// toastSafe swaps for look-alikes the characters that would be interpreted on
// Windows, where a toast's text goes unescaped into XML CDATA and, when COM
// fails, into a PowerShell here-string that evaluates $(...).
func toastSafe(line string) string {
	return strings.NewReplacer("$", "＄", "`", "ˋ", "]]>", "]] >").Replace(line)
}
