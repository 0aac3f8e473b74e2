package codex

import (
	"cmp"
	"regexp"
	"strings"

	"perch/sessions/agent/threads"
	"perch/sessions/decision"
)

func (t *translator) startItem(thread string, it item) {
	started := threads.Event{Kind: threads.ToolStarted, ID: it.ID}
	switch it.Type {
	case "commandExecution":
		started.Text, started.Lasting = "Shell: "+script(it.Command), true
	case "fileChange":
		t.edits[it.ID], started.Text = it.Changes, "Edit: "+t.paths(it.Changes)
	case "mcpToolCall":
		started.Text = it.Server + ": " + it.Tool
	case "dynamicToolCall", "collabAgentToolCall":
		started.Text = it.Tool
	case "webSearch":
		started.Text = strings.TrimSuffix("Search: "+it.Query, ": ")
	default:
		return
	}
	t.emit(thread, started)
}

func (t *translator) endItem(thread string, it item) {
	switch it.Type {
	case "userMessage":
		t.emit(thread, threads.Event{Kind: threads.Prompted, Text: textOf(it.Content)})
	case "agentMessage", "plan":
		t.emit(thread, threads.Event{Kind: threads.Said, Text: it.Text})
		if it.Delivery == "async" && len(it.Questions) > 0 {
			t.emit(thread, threads.Event{Kind: threads.Asked, ID: it.ID, Request: t.openQuestion(thread, it)})
		}
	case "commandExecution", "fileChange", "mcpToolCall", "dynamicToolCall", "collabAgentToolCall", "webSearch":
		delete(t.edits, it.ID)
		for _, c := range it.Changes {
			if it.Status == "completed" {
				t.emit(thread, threads.Event{Kind: threads.FileEdited, Text: cmp.Or(c.Kind.MovePath, c.Path)})
			}
		}
		t.emit(thread, threads.Event{Kind: threads.ToolEnded, ID: it.ID, Text: script(it.Command), Output: it.Output})
	}
}

func textOf(content []input) string {
	var texts []string
	for _, piece := range content {
		if piece.Text != "" {
			texts = append(texts, piece.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (t *translator) paths(changes []change) string {
	var paths []string
	for _, c := range changes {
		paths = append(paths, decision.ShortPath(t.dir, c.Path))
	}
	return strings.Join(paths, ", ")
}

// script returns what a command has the system's shell run, if no quoting stands in the way, and else the command.
func script(command string) string {
	found := regexp.MustCompile(`^(?:/usr)?/bin/(?:ba|z)?sh -l?c (?:'([^']*)'|"([^"\\$` + "`" + `]*)"|([\w./-]+))$`).FindStringSubmatch(command)
	if found == nil {
		return command
	}
	return cmp.Or(found[1], found[2], found[3], command)
}
