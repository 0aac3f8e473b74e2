// Package decision shows the user what Claude asks, and words their answer for Claude.
//
// A Request holds every argument of the call, whole, with nothing invisible in it:
// nobody should approve what they did not see.
package decision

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
)

// Asked is a permission request as Claude sent it.
type Asked struct {
	Tool        string          `json:"tool"`
	Input       json.RawMessage `json:"input,omitempty"`
	Suggestions json.RawMessage `json:"suggestions,omitempty"`
	// Dir is the session's folder, within which paths are shown short.
	Dir string `json:"dir"`
}

// Request is an Asked made fit to show.
type Request struct {
	Heading string `json:"heading"`
	// Lines are all that allowing would approve.
	Lines []Line `json:"lines,omitempty"`
	// Questions, if there are any, are answered with Choose rather than allowed.
	Questions []Question `json:"questions,omitempty"`
	// Always lists what that verdict would change. It is not on offer when this is empty.
	Always []string `json:"always,omitempty"`
}

// Line is one line of a Request.
type Line struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
}

// Kind says how to draw a Line.
type Kind string

// The kinds of Line. A Note is about the call, rather than part of its command or content.
const (
	Plain   Kind = "plain"
	Added   Kind = "added"
	Removed Kind = "removed"
	Note    Kind = "note"
)

// Question is one of Claude's, with the answers it offers. Any other text answers it too.
type Question struct {
	Text    string   `json:"text"`
	Options []Option `json:"options"`
	Multi   bool     `json:"multi,omitempty"`
}

// Option is an answer on offer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// arguments are those of a call that have yet to be shown.
type arguments map[string]json.RawMessage

// take removes and returns an argument that is text.
func (args arguments) take(name string) (text string) {
	if json.Unmarshal(args[name], &text) == nil {
		delete(args, name)
	}
	return text
}

func (a Asked) questions() []hookserver.Question {
	if a.Tool != hookserver.AskUserQuestion {
		return nil
	}
	return hookserver.Event{Input: a.Input}.Arguments().Questions
}

// Describe returns what to show of a.
func (a Asked) Describe() Request {
	if questions := a.questions(); len(questions) > 0 {
		return describeQuestions(questions)
	}
	r := Request{Heading: "Wants to use " + plain.Visible(a.Tool), Always: describeRules(a.Suggestions)}
	var args arguments
	if json.Unmarshal(a.Input, &args) != nil {
		r.Lines = lines(Plain, string(a.Input))
		return r
	}
	rest := Note
	switch a.Tool {
	case "Bash", "PowerShell":
		r.Heading, r.Lines = "Wants to run", lines(Plain, args.take("command"))
		args.take("description") // the model's word for it, which does nothing and may mislead
		delete(args, "timeout")
	case "Read":
		r.Heading, r.Lines = "Wants to read", lines(Plain, a.short(args.take("file_path")))
	case "Edit":
		r.Heading, r.Lines = "Wants to edit", lines(Note, a.short(args.take("file_path")))
		r.Lines = append(r.Lines, changes(args.take("old_string"), args.take("new_string"))...)
	case "Write":
		r.Heading, r.Lines = "Wants to write the whole file", lines(Note, a.short(args.take("file_path")))
		r.Lines = append(r.Lines, lines(Added, args.take("content"))...)
	case hookserver.ExitPlanMode:
		r.Heading, r.Lines = "Proposes a plan", lines(Plain, args.take("plan"))
		args.take("planFilePath")
	default:
		rest = Plain
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		value := string(args[name])
		if rest == Note && value == "false" { // the default of every switch that those tools have
			continue
		}
		if strings.HasPrefix(value, `"`) {
			value = args.take(name)
		}
		r.Lines = append(r.Lines, lines(rest, name+": "+value)...)
	}
	return r
}

func (a Asked) short(path string) string {
	if inside, ok := strings.CutPrefix(path, a.Dir+string(filepath.Separator)); ok && a.Dir != "" && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

func lines(kind Kind, text string) (shown []Line) {
	for line := range strings.Lines(text) {
		shown = append(shown, Line{Kind: kind, Text: plain.Visible(strings.TrimSuffix(line, "\n"))})
	}
	return shown
}

// changes returns the difference between an edit's two texts, with a little of what stays around it.
func changes(before, after string) (shown []Line) {
	const headerLines = 3
	patch := diff.Diff("", []byte(before+"\n"), "", []byte(after+"\n"))
	for i, line := range slices.Collect(bytes.Lines(patch)) {
		switch text := string(line[1:]); {
		case i <= headerLines: // and the first hunk's own
		case line[0] == '+':
			shown = append(shown, lines(Added, text)...)
		case line[0] == '-':
			shown = append(shown, lines(Removed, text)...)
		case line[0] == ' ':
			shown = append(shown, lines(Plain, text)...)
		default:
			shown = append(shown, Line{Kind: Note, Text: "…"})
		}
	}
	return shown
}

func describeQuestions(questions []hookserver.Question) Request {
	r := Request{Heading: "Asks"}
	for _, q := range questions {
		shown := Question{Text: prose(q.Text), Multi: q.MultiSelect}
		for _, o := range q.Options {
			shown.Options = append(shown.Options, Option{Label: prose(o.Label), Description: prose(o.Description)})
		}
		r.Questions = append(r.Questions, shown)
	}
	return r
}

// prose is for text that is read rather than run, in which line breaks and an emoji's selector hide nothing.
func prose(text string) string {
	return plain.Visible(strings.Join(strings.Fields(strings.ReplaceAll(text, "\ufe0f", "")), " "))
}
