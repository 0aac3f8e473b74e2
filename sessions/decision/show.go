package decision

import (
	"path/filepath"
	"strings"

	"perch/internal/base/plain"
)

// Lines returns text as lines of one kind, with what is invisible spelled out.
func Lines(kind Kind, text string) (shown []Line) {
	for line := range strings.Lines(text) {
		shown = append(shown, Line{Kind: kind, Text: plain.Visible(strings.TrimSuffix(line, "\n"))})
	}
	return shown
}

// DiffLines returns the hunks of a unified diff as lines, without what comes before the first.
func DiffLines(diff string) (shown []Line) {
	inHunk := false
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "@@") && inHunk:
			shown = append(shown, Line{Kind: Gap, Text: "…"})
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case !inHunk:
		case line[0] == '+':
			shown = append(shown, Lines(Added, line[1:])...)
		case line[0] == '-':
			shown = append(shown, Lines(Removed, line[1:])...)
		case line[0] == ' ':
			shown = append(shown, Lines(Plain, line[1:])...)
		default:
			shown = append(shown, Lines(Note, line)...)
		}
	}
	return shown
}

// ShortPath returns path from dir, if it is inside that.
func ShortPath(dir, path string) string {
	if inside, ok := strings.CutPrefix(path, dir+string(filepath.Separator)); ok && dir != "" && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// Prose is for text that is read rather than run, in which line breaks and an emoji's selector hide nothing.
func Prose(text string) string {
	return plain.Visible(strings.Join(strings.Fields(strings.ReplaceAll(text, "\ufe0f", "")), " "))
}

// Asking returns the Request that shows questions, which are as an agent worded them.
func Asking(questions []Question) Request {
	r := Request{Heading: "Asks"}
	for _, q := range questions {
		shown := Question{Text: Prose(q.Text), Multi: q.Multi}
		for _, o := range q.Options {
			shown.Options = append(shown.Options, Option{Label: Prose(o.Label), Description: Prose(o.Description)})
		}
		r.Questions = append(r.Questions, shown)
	}
	return r
}
