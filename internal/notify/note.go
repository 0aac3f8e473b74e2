package notify

import (
	"strings"

	"perch/internal/plain"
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
	title := plain.Line(s.Name, maxName)
	switch s.Kind {
	case Waiting:
		title += " needs you"
	case Failed:
		title += " failed"
	case Finished:
		title += " finished"
	}
	return Note{ID: s.ID, Kind: s.Kind, Title: title, Body: plain.Line(s.Text, maxBody)}
}

// toastSafe swaps for look-alikes the characters that would be interpreted on
// Windows, where a toast's text goes unescaped into XML CDATA and, when COM
// fails, into a PowerShell here-string that evaluates $(...).
func toastSafe(line string) string {
	return strings.NewReplacer("$", "＄", "`", "ˋ", "]]>", "]] >").Replace(line)
}
