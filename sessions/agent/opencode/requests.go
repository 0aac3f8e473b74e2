package opencode

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
)

func (t *translator) permission(p properties) threads.Request {
	in := input{}
	maps.Copy(in, p.Metadata)
	maps.Copy(in, t.inputs[p.Tool.CallID])
	summary := cmp.Or(in.summary(), in.text("filepath"), strings.Join(p.Patterns, ", "))
	return threads.Request{
		Tool: p.Permission, Summary: decision.ShortPath(t.dir, summary), Shown: t.describe(p, in),
		Reply: func(a decision.Answer) error {
			c := call{Method: "permission", RequestID: p.ID, Reply: "once"}
			switch a.Action {
			case decision.Always:
				c.Reply = "always"
			case decision.Deny:
				c.Reply, c.Message = "reject", a.Refusal() // with no message, the turn would end
			}
			return t.reply(c)
		},
	}
}

// describe takes over in, which has all that the request and its tool call say.
func (t *translator) describe(p properties, in input) decision.Request {
	const maxDescription = 200
	r := decision.Request{Heading: "Wants to use " + plain.Visible(p.Permission)}
	for _, pattern := range p.Always {
		r.Always = append(r.Always, plain.Visible("Allow "+p.Permission+" for "+pattern+" until OpenCode quits"))
	}
	rest := decision.Plain
	switch changes := decision.DiffLines(p.Metadata.text("diff")); {
	case p.Permission == "bash" && in.text("command") != "":
		r.Heading, r.Lines = "Wants to run", decision.Lines(decision.Plain, in.text("command"))
		r.Description, rest = decision.Prose(plain.Line(in.text("description"), maxDescription)), decision.Note
		maps.DeleteFunc(in, func(name string, _ json.RawMessage) bool {
			return name == "command" || name == "description" || name == "timeout"
		})
	case p.Permission == "edit" && len(p.Patterns) == 1 && len(changes) > 0:
		r.Heading, r.Lines = "Wants to edit", append(decision.Lines(decision.Note, decision.ShortPath(t.dir, cmp.Or(p.Metadata.text("filepath"), p.Patterns[0]))), changes...)
		return r
	case !slices.Equal(p.Patterns, []string{"*"}):
		r.Lines = decision.Lines(decision.Note, strings.Join(p.Patterns, "\n"))
	}
	r.Lines = append(r.Lines, decision.Lines(rest, in.String())...)
	return r
}

func (t *translator) question(p properties) threads.Request {
	r := threads.Request{Tool: "question", Reply: func(a decision.Answer) error {
		if a.Action == decision.Deny {
			return t.reply(call{Method: "dismiss", RequestID: p.ID})
		}
		return t.reply(call{Method: "answer", RequestID: p.ID, Answers: a.Choices})
	}}
	for _, q := range p.Questions {
		asked := decision.Question{Text: q.Question, Multi: q.Multiple}
		for _, o := range q.Options {
			asked.Options = append(asked.Options, decision.Option(o))
		}
		r.Questions, r.Summary = append(r.Questions, asked), cmp.Or(r.Summary, q.Question)
	}
	return r
}
