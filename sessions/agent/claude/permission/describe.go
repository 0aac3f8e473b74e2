// Package permission shows the user what Claude Code asks, and words their answer for it.
package permission

import (
	"encoding/json"
	"maps"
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

func questionsIn(a decision.Asked) (questions []decision.Question) {
	if a.Tool != hookserver.AskUserQuestion {
		return nil
	}
	for _, q := range (hookserver.Event{Input: a.Input}).Arguments().Questions {
		asked := decision.Question{Text: q.Text, Multi: q.MultiSelect}
		for _, o := range q.Options {
			asked.Options = append(asked.Options, decision.Option{Label: o.Label, Description: o.Description})
		}
		questions = append(questions, asked)
	}
	return questions
}

// Describe returns what to show of a. It reads the file that an edit would change.
func Describe(a decision.Asked) decision.Request {
	if questions := questionsIn(a); len(questions) > 0 {
		return decision.Asking(questions)
	}
	r := decision.Request{Heading: "Wants to use " + plain.Visible(a.Tool), Always: describeRules(suggestionsFor(a))}
	var args arguments
	if json.Unmarshal(a.Input, &args) != nil {
		r.Lines = decision.Lines(decision.Plain, string(a.Input))
		return r
	}
	rest := decision.Note
	switch a.Tool {
	case "Bash", "PowerShell":
		r.Heading, r.Lines = "Wants to run", decision.Lines(decision.Plain, args.take("command"))
		r.Description = decision.Prose(plain.Line(args.take("description"), maxDescription))
		delete(args, "timeout")
	case "Read":
		r.Heading, r.Lines = "Wants to read", decision.Lines(decision.Plain, decision.ShortPath(a.Dir, args.take("file_path")))
	case "Edit":
		path, old, replacement := args.take("file_path"), args.take("old_string"), args.take("new_string")
		r.Heading, r.Lines = "Wants to edit", append(decision.Lines(decision.Note, decision.ShortPath(a.Dir, path)), changes(old, replacement)...)
		r.Patch = editPatch(path, old, replacement, string(args["replace_all"]) == "true")
	case "Write":
		path, content := args.take("file_path"), args.take("content")
		r.Heading, r.Lines = "Wants to write the whole file", append(decision.Lines(decision.Note, decision.ShortPath(a.Dir, path)), decision.Lines(decision.Added, content)...)
		r.Patch = writePatch(path, content)
	case hookserver.ExitPlanMode:
		r.Plan = args.take("plan")
		r.Heading, r.Lines = "Proposes a plan", decision.Lines(decision.Plain, r.Plan)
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
		r.Lines = append(r.Lines, decision.Lines(rest, name+": "+value)...)
	}
	return r
}

// changes returns the difference between an edit's two texts, with a little of what stays around it.
func changes(before, after string) []decision.Line {
	return decision.DiffLines(string(diff.Diff("", []byte(before+"\n"), "", []byte(after+"\n"))))
}
