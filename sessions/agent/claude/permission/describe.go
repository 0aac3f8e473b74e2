// Package permission shows the user what Claude Code asks, and words their answer for it.
package permission

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/decision"
)

const maxDescription = 200

// arguments are those of a call that have yet to be shown.
type arguments map[string]json.RawMessage

// take removes and returns an argument that is text.
func (args arguments) take(name string) (text string) {
	if json.Unmarshal(args[name], &text) == nil {
		delete(args, name)
	}
	return text
}

func questionsIn(a decision.Asked) []hookserver.Question {
	if a.Tool != hookserver.AskUserQuestion {
		return nil
	}
	return hookserver.Event{Input: a.Input}.Arguments().Questions
}

// Describe returns what to show of a. It reads the file that an edit would change.
func Describe(a decision.Asked) decision.Request {
	if questions := questionsIn(a); len(questions) > 0 {
		return describeQuestions(questions)
	}
	r := decision.Request{Heading: "Wants to use " + plain.Visible(a.Tool), Always: describeRules(suggestionsFor(a))}
	var args arguments
	if json.Unmarshal(a.Input, &args) != nil {
		r.Lines = lines(decision.Plain, string(a.Input))
		return r
	}
	rest := decision.Note
	switch a.Tool {
	case "Bash", "PowerShell":
		r.Heading, r.Lines = "Wants to run", lines(decision.Plain, args.take("command"))
		r.Description = prose(plain.Line(args.take("description"), maxDescription))
		delete(args, "timeout")
	case "Read":
		r.Heading, r.Lines = "Wants to read", lines(decision.Plain, short(a, args.take("file_path")))
	case "Edit":
		path, old, replacement := args.take("file_path"), args.take("old_string"), args.take("new_string")
		r.Heading, r.Lines = "Wants to edit", append(lines(decision.Note, short(a, path)), changes(old, replacement)...)
		r.Patch = editPatch(path, old, replacement, string(args["replace_all"]) == "true")
	case "Write":
		path, content := args.take("file_path"), args.take("content")
		r.Heading, r.Lines = "Wants to write the whole file", append(lines(decision.Note, short(a, path)), lines(decision.Added, content)...)
		r.Patch = writePatch(path, content)
	case hookserver.ExitPlanMode:
		r.Plan = args.take("plan")
		r.Heading, r.Lines = "Proposes a plan", lines(decision.Plain, r.Plan)
		args.take("planFilePath")
	default:
		rest = decision.Plain
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		value := string(args[name])
		if rest == decision.Note && value == "false" { // the default of every switch that those tools have
			continue
		}
		if strings.HasPrefix(value, `"`) {
			value = args.take(name)
		}
		r.Lines = append(r.Lines, lines(rest, name+": "+value)...)
	}
	return r
}

func short(a decision.Asked, path string) string {
	if inside, ok := strings.CutPrefix(path, a.Dir+string(filepath.Separator)); ok && a.Dir != "" && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

func lines(kind decision.Kind, text string) (shown []decision.Line) {
	for line := range strings.Lines(text) {
		shown = append(shown, decision.Line{Kind: kind, Text: plain.Visible(strings.TrimSuffix(line, "\n"))})
	}
	return shown
}

// changes returns the difference between an edit's two texts, with a little of what stays around it.
func changes(before, after string) (shown []decision.Line) {
	const headerLines = 3
	patch := diff.Diff("", []byte(before+"\n"), "", []byte(after+"\n"))
	for i, line := range slices.Collect(bytes.Lines(patch)) {
		switch text := string(line[1:]); {
		case i <= headerLines: // and the first hunk's own
		case line[0] == '+':
			shown = append(shown, lines(decision.Added, text)...)
		case line[0] == '-':
			shown = append(shown, lines(decision.Removed, text)...)
		case line[0] == ' ':
			shown = append(shown, lines(decision.Plain, text)...)
		default:
			shown = append(shown, decision.Line{Kind: decision.Gap, Text: "…"})
		}
	}
	return shown
}

func describeQuestions(questions []hookserver.Question) decision.Request {
	r := decision.Request{Heading: "Asks"}
	for _, q := range questions {
		shown := decision.Question{Text: prose(q.Text), Multi: q.MultiSelect}
		for _, o := range q.Options {
			shown.Options = append(shown.Options, decision.Option{Label: prose(o.Label), Description: prose(o.Description)})
		}
		r.Questions = append(r.Questions, shown)
	}
	return r
}

// prose is for text that is read rather than run, in which line breaks and an emoji's selector hide nothing.
func prose(text string) string {
	return plain.Visible(strings.Join(strings.Fields(strings.ReplaceAll(text, "\ufe0f", "")), " "))
}
