package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"perch/internal/base/plain"
	"perch/persist"
	"perch/sessions/agent/jsonl"
	"perch/sessions/agent/threads"
	"perch/sessions/decision"
)

const maxReason = 200

// request returns what a call of the server's asks of the user. Perch answers only what it can show whole.
func (t *translator) request(m message, p params) (r threads.Request, found bool) {
	switch m.Method {
	case "item/commandExecution/requestApproval":
		return t.commandRequest(m, p), true
	case "item/fileChange/requestApproval":
		return t.editRequest(m, p), true
	case "item/tool/requestUserInput":
		return t.questionRequest(m, p), true
	case "item/permissions/requestApproval":
		return threads.Request{Tool: "Permissions", Summary: cmp.Or(p.Reason, "more than its sandbox allows")}, true
	case "mcpServer/elicitation/request":
		return threads.Request{Tool: p.Server, Summary: p.Message}, true
	}
	return r, false
}

func (t *translator) commandRequest(m message, p params) threads.Request {
	command := script(p.Command)
	r := threads.Request{Tool: "Shell", Summary: cmp.Or(command, p.Reason)}
	if command == "" || p.Kind != "" && p.Kind != "command" {
		return r
	}
	r.Shown = decision.Request{Heading: "Wants to run", Lines: decision.Lines(decision.Plain, command), Description: decision.Prose(plain.Line(p.Reason, maxReason))}
	note := func(label, text string) {
		if text != "" && text != "null" {
			r.Shown.Lines = append(r.Shown.Lines, decision.Lines(decision.Note, label+text)...)
		}
	}
	if p.Cwd != t.dir && p.Cwd != persist.Resolve(t.dir) {
		note("in ", p.Cwd)
	}
	note("with permissions: ", string(p.Permissions))
	note("network: ", string(p.Network))

	var always json.RawMessage
	for _, offer := range p.Decisions {
		var rule struct {
			Accept struct {
				Prefix []string `json:"execpolicy_amendment"`
			} `json:"acceptWithExecpolicyAmendment"`
		}
		if jsonl.Decode(offer, &rule) == nil && len(rule.Accept.Prefix) > 0 {
			for i, word := range rule.Accept.Prefix {
				rule.Accept.Prefix[i] = plain.ShellWord(word)
			}
			always, r.Shown.Always = offer, []string{plain.Visible("Allow commands that start with " + strings.Join(rule.Accept.Prefix, " ") + ", in all projects")}
		}
	}
	r.Reply = t.decider(m, p, always)
	return r
}

func (t *translator) editRequest(m message, p params) threads.Request {
	changes := t.edits[p.ItemID]
	r := threads.Request{Tool: "Edit", Summary: cmp.Or(t.paths(changes), p.Reason, "files")}
	if len(changes) == 0 {
		return r
	}
	r.Shown = decision.Request{
		Heading: "Wants to edit", Description: decision.Prose(plain.Line(p.Reason, maxReason)), Always: []string{"Allow edits to these files until Codex quits"},
	}
	add := func(lines []decision.Line) { r.Shown.Lines = append(r.Shown.Lines, lines...) }
	for _, c := range changes {
		switch path := decision.ShortPath(t.dir, c.Path); c.Kind.Type {
		case "add":
			add(decision.Lines(decision.Note, path+", the whole file"))
			add(decision.Lines(decision.Added, c.Diff))
		case "delete":
			add(decision.Lines(decision.Note, path+", deleted"))
			add(decision.Lines(decision.Removed, c.Diff))
		default:
			add(decision.Lines(decision.Note, strings.TrimSuffix(path+", moved to "+decision.ShortPath(t.dir, c.Kind.MovePath), ", moved to ")))
			add(decision.DiffLines(c.Diff))
		}
	}
	if p.GrantRoot != "" {
		add(decision.Lines(decision.Note, "and to write below "+p.GrantRoot+" until Codex quits"))
	}
	r.Reply = t.decider(m, p, json.RawMessage(`"acceptForSession"`))
	return r
}

func (t *translator) decider(m message, p params, always json.RawMessage) func(decision.Answer) error {
	return func(a decision.Answer) error {
		verdicts := map[decision.Action]json.RawMessage{decision.Allow: []byte(`"accept"`), decision.Always: always, decision.Deny: []byte(`"decline"`)}
		if a.Action == decision.Deny && a.Message != "" {
			// A refusal has no room for a reason. This joins the turn as soon as the request is settled.
			steer := turnParams{ThreadID: p.ThreadID, ExpectedTurn: p.TurnID, Input: []input{{"text", a.Message}}}
			if err := t.server.call(context.Background(), "turn/steer", steer, nil); err != nil {
				return err
			}
		}
		return t.server.reply(m.ID, struct {
			Decision json.RawMessage `json:"decision"`
		}{verdicts[a.Action]})
	}
}

func (t *translator) questionRequest(m message, p params) threads.Request {
	type answer struct {
		Answers []string `json:"answers"`
	}
	r := threads.Request{Tool: "Question", Reply: func(a decision.Answer) error {
		answers := map[string]answer{}
		for i, q := range p.Questions {
			answers[q.ID] = answer{[]string{a.Refusal()}}
			if a.Action == decision.Choose {
				answers[q.ID] = answer{a.Choices[i]}
			}
		}
		return t.server.reply(m.ID, struct {
			Answers map[string]answer `json:"answers"`
		}{answers})
	}}
	for _, q := range p.Questions {
		asked := decision.Question{Text: q.Question}
		for _, o := range q.Options {
			asked.Options = append(asked.Options, decision.Option(o))
		}
		r.Questions, r.Summary = append(r.Questions, asked), cmp.Or(r.Summary, q.Question)
		if q.Secret { // a tile would show what is typed
			r.Reply = nil
		}
	}
	return r
}

// openQuestion is one that Codex asks without waiting. The answer is the next prompt.
func (t *translator) openQuestion(thread string, it item) threads.Request {
	r := threads.Request{Tool: "Question", Summary: it.Questions[0].Title, Optional: true, Reply: func(a decision.Answer) error {
		text := a.Message
		if a.Action == decision.Choose {
			for i, q := range it.Questions {
				text += "\n\n" + plain.Quote(q.Title) + "\n" + strings.Join(a.Choices[i], ", ")
			}
		}
		if text == "" {
			return nil
		}
		return startTurn(context.Background(), t.server, thread, strings.TrimSpace(text), "")
	}}
	for _, q := range it.Questions {
		asked := decision.Question{Text: q.Title}
		for _, label := range q.Options {
			asked.Options = append(asked.Options, decision.Option{Label: label})
		}
		r.Questions = append(r.Questions, asked)
	}
	return r
}
