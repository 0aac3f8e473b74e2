package opencode

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"perch/sessions/agent/threads"
	"perch/sessions/decision"
)

// translator turns OpenCode's events into those of package threads. It passes over any that it does not know.
type translator struct {
	dir    string
	copyOf func(session string) string
	reply  func(call) error
	// inputs are those of the running tools, by call. A request names only the call.
	inputs map[string]input
	// refused has the sessions whose last step the user refused. Their turns end with no error, yet not because the work is done.
	refused map[string]bool
}

func newTranslator(dir string, copyOf func(string) string, reply func(call) error) *translator {
	return &translator{dir: dir, copyOf: copyOf, reply: reply, inputs: map[string]input{}, refused: map[string]bool{}}
}

func (t *translator) translate(e event) (events []threads.Event) {
	p := e.Properties
	add := func(event threads.Event) {
		event.Thread = p.SessionID
		events = append(events, event)
	}
	switch e.Type {
	case "perch.shown":
		add(threads.Event{Kind: threads.Shown, Text: t.copyOf(p.SessionID)})
	case "perch.dialog":
		add(threads.Event{Kind: either(p.Open, threads.DialogOpened, threads.DialogClosed)})
	case "session.created", "session.updated":
		add(threads.Event{Kind: threads.Named, Text: p.Info.title()})
	case "session.deleted":
		add(threads.Event{Kind: threads.TurnInterrupted})
	case "session.status":
		t.translateStatus(p, add)
	case "session.error":
		if p.SessionID != "" { // else it is about a plugin or a setting
			add(threads.Event{Kind: either(p.Error.interrupted(), threads.TurnInterrupted, threads.TurnFailed), Text: p.Error.text()})
		}
	case "message.updated":
		if p.Info.Role == "user" { // a reply may be from the agent that compacts
			add(threads.Event{Kind: threads.ModeChosen, Text: p.Info.Agent})
		}
		if p.Info.Role == "assistant" {
			add(threads.Event{Kind: threads.ModelChosen, Text: p.Info.ModelID})
			add(threads.Event{Kind: threads.WindowKnown, Tokens: p.Window})
		}
	case "message.part.updated":
		if !p.Past {
			t.translatePart(p, add)
		}
	case "permission.asked":
		add(threads.Event{Kind: threads.Asked, ID: p.ID, Request: t.permission(p)})
	case "question.asked":
		add(threads.Event{Kind: threads.Asked, ID: p.ID, Request: t.question(p)})
	case "permission.replied", "question.replied", "question.rejected":
		t.refused[p.SessionID] = p.Reply == "reject" || e.Type == "question.rejected"
		add(threads.Event{Kind: threads.Settled, ID: p.RequestID})
	}
	return events
}

func either(first bool, a, b threads.Kind) threads.Kind {
	if first {
		return a
	}
	return b
}

func (t *translator) translateStatus(p properties, add func(threads.Event)) {
	switch p.Status.Type {
	case "busy":
		add(threads.Event{Kind: threads.TurnStarted})
	case "retry":
		add(threads.Event{Kind: threads.TurnStarted})
		add(threads.Event{Kind: threads.Retrying, Text: p.Status.Message})
	case "idle":
		add(threads.Event{Kind: either(t.refused[p.SessionID], threads.TurnInterrupted, threads.TurnCompleted)})
		delete(t.refused, p.SessionID)
	}
}

func (t *translator) translatePart(p properties, add func(threads.Event)) {
	switch part, state := p.Part, p.Part.State; {
	case part.isPrompt():
		add(threads.Event{Kind: threads.Prompted, Text: part.Text})
	case part.isReply():
		add(threads.Event{Kind: threads.Said, Text: part.Text})
	case part.Type == "step-start":
		delete(t.refused, p.SessionID)
	case part.Type == "step-finish":
		add(threads.Event{Kind: threads.Stepped})
	case part.Type == "tool" && state.Status == "running":
		t.inputs[part.CallID] = state.Input
		summary := part.Tool + ": " + decision.ShortPath(t.dir, state.Input.summary())
		add(threads.Event{Kind: threads.ToolStarted, ID: part.CallID, Text: strings.TrimSuffix(summary, ": ")})
	case part.toolEnded():
		delete(t.inputs, part.CallID)
		for _, path := range editedBy(part) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(t.dir, path)
			}
			add(threads.Event{Kind: threads.FileEdited, Text: path})
		}
		add(threads.Event{Kind: threads.ToolEnded, ID: part.CallID, Text: state.Input.text("command"), Output: state.Output})
	}
}

func editedBy(p part) (paths []string) {
	switch {
	case p.State.Status != "completed":
	case p.Tool == "edit", p.Tool == "write":
		return []string{p.State.Input.text("filePath")}
	case p.Tool == "apply_patch":
		var files []struct {
			Path string `json:"filePath"`
		}
		_ = json.Unmarshal(p.State.Metadata.Files, &files) // in another form they go unnoted
		for _, file := range files {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
