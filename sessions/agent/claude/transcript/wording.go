package transcript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/sessions/agent"
)

const maxSummary = 200

// userText undoes the tags in which Claude Code records commands, their output and its own notices.
func userText(text string, byUser bool) agent.Message {
	text = without(text, "system-reminder")
	switch tag := firstTag(text); {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return agent.Message{Role: agent.Notice, Text: "Interrupted"}
	case tag == "command-name", tag == "command-message":
		return agent.Message{Role: agent.User, Text: strings.TrimSpace(within(text, "command-name") + " " + within(text, "command-args"))}
	case tag == "bash-input":
		return agent.Message{Role: agent.User, Text: "! " + within(text, tag)}
	case tag == "bash-stdout", tag == "bash-stderr":
		return agent.Message{Role: agent.ToolResult, Text: within(text, "bash-stdout") + "\n" + within(text, "bash-stderr")}
	case tag == "local-command-stdout", tag == "local-command-stderr":
		return agent.Message{Role: agent.ToolResult, Text: within(text, tag)}
	case tag == "local-command-caveat", strings.HasPrefix(tag, "ide_"):
		return agent.Message{}
	case tag == "task-notification", tag == "teammate-message", !byUser:
		return agent.Message{Role: agent.Notice, Text: plain.Line(cmp.Or(within(text, "summary"), within(text, tag), text), maxSummary)}
	}
	return agent.Message{Role: agent.User, Text: replaceElements(text, "pasted_content", func(pasted string) string { return pasted })}
}

func firstTag(text string) string {
	rest, opens := strings.CutPrefix(strings.TrimSpace(text), "<")
	if end := strings.IndexAny(rest, " >"); opens && end > 0 {
		return rest[:end]
	}
	return ""
}

// cutElement cuts text around the first element with a tag. Both its ends may have attributes.
func cutElement(text, tag string) (before, content, after string, found bool) {
	before, rest, opened := strings.Cut(text, "<"+tag)
	_, rest, _ = strings.Cut(rest, ">")
	content, rest, closed := strings.Cut(rest, "</"+tag)
	_, after, ended := strings.Cut(rest, ">")
	if tag == "" || !opened || !closed || !ended {
		return text, "", "", false
	}
	return before, strings.Trim(content, "\n"), after, true
}

func within(text, tag string) string {
	_, content, _, _ := cutElement(text, tag)
	return content
}

func without(text, tag string) string {
	return replaceElements(text, tag, func(string) string { return "" })
}

func replaceElements(text, tag string, replace func(content string) string) string {
	var all strings.Builder
	for {
		before, content, after, found := cutElement(text, tag)
		all.WriteString(before)
		if !found {
			return all.String()
		}
		all.WriteString(replace(content))
		text = after
	}
}

// toolCall writes the input as a line for each field, with the one that says most first. The summary has a path as from dir.
func toolCall(b block, dir string) agent.Message {
	call := agent.Message{Role: agent.ToolCall, Call: b.ID, Tool: b.Name}
	leading := []string{"command", "file_path", "notebook_path", "pattern", "url", "query", "skill", "subject", "description", "old_string", "new_string"}
	rank := func(key string) uint { return uint(slices.Index(leading, key)) } // the others come last
	keys := slices.SortedFunc(maps.Keys(b.Input), func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
	var questions []struct{ Question string }
	if json.Unmarshal(b.Input["questions"], &questions) == nil && len(questions) > 0 {
		call.Summary = plain.Line(questions[0].Question, maxSummary)
	}
	var lines []string
	for _, key := range keys {
		var value string
		if json.Unmarshal(b.Input[key], &value) != nil {
			indented, _ := json.MarshalIndent(b.Input[key], "", "  ") // it has been decoded once
			value = string(indented)
		} else if call.Summary == "" {
			call.Summary = plain.Line(value, maxSummary)
			if inside, found := strings.CutPrefix(call.Summary, dir+string(filepath.Separator)); found && dir != "" && key != "command" {
				call.Summary = inside
			}
		}
		switch {
		case key == "command":
			lines = append(lines, value)
		case strings.Contains(value, "\n"):
			lines = append(lines, key+":", value)
		default:
			lines = append(lines, key+": "+value)
		}
	}
	call.Text = strings.Join(lines, "\n")
	return call
}
