package transcript

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"perch/sessions/agent"
)

// fullLine is what a reader of the conversation needs of a line.
type fullLine struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	Timestamp string `json:"timestamp"`
	Cwd       string `json:"cwd"`
	Sidechain bool   `json:"isSidechain"`
	Summary   bool   `json:"isCompactSummary"`
	APIError  bool   `json:"isApiErrorMessage"`
	author
	Message struct {
		Model   string `json:"model"`
		Content blocks `json:"content"`
	} `json:"message"`
	// An attachment is how a prompt is recorded that was typed during a turn.
	Attachment struct {
		Type   string `json:"type"`
		Prompt blocks `json:"prompt"`
		author
	} `json:"attachment"`
	// Content is that of a system line.
	Content     blocks `json:"content"`
	CustomTitle string `json:"customTitle"`
	AITitle     string `json:"aiTitle"`
}

// author tells the user's own words from those that Claude Code records as the user's.
type author struct {
	Meta   bool `json:"isMeta"`
	Origin struct {
		Kind string `json:"kind"`
	} `json:"origin"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// These are of a tool call.
	ID    string                     `json:"id"`
	Name  string                     `json:"name"`
	Input map[string]json.RawMessage `json:"input"`
	// These are of its result.
	Call    string `json:"tool_use_id"`
	Content blocks `json:"content"`
	Failed  bool   `json:"is_error"`
}

// blocks is content, which may also be written as one string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	case '[':
		return json.Unmarshal(data, (*[]block)(b))
	}
	return nil
}

func (b blocks) text() string {
	var texts []string
	for _, each := range b {
		switch each.Type {
		case "text":
			texts = append(texts, each.Text)
		case "image", "document":
			texts = append(texts, "["+each.Type+"]")
		}
	}
	return strings.Join(texts, "\n")
}

// isRequest reports whether a line is a copy of what was sent to the API, which can be most of a file.
func isRequest(line []byte) bool { return bytes.HasPrefix(line, []byte(`{"type":"api-request`)) }

// Searchable rules out tool calls, their results, and what Claude Code attaches by itself.
// A word in quotes is never part of a string, where they would be escaped.
func Searchable(line []byte) bool {
	has := func(word string) bool { return bytes.Contains(line, []byte(word)) }
	switch {
	case isRequest(line):
		return false
	case bytes.Contains(line[:min(len(line), 128)], []byte(`"attachment":{`)):
		return has(`"queued_command"`)
	case has(`"text"`):
		return true
	}
	return !has(`"type":"tool_result"`) && !has(`"type":"tool_use"`) // text cannot hold these, as its quotes are escaped
}

// Parse returns what a line holds of the main conversation.
func Parse(line []byte) agent.Line {
	var r fullLine
	if isRequest(line) || json.Unmarshal(line, &r) != nil || r.Sidechain {
		return agent.Line{}
	}
	parsed := agent.Line{Dir: r.Cwd, Name: r.CustomTitle, Title: r.AITitle}
	at, _ := time.Parse(time.RFC3339, r.Timestamp) // a message can do without
	for _, m := range r.messages() {
		m.At, m.Text = at, strings.Trim(m.Text, "\n")
		if strings.TrimSpace(m.Text) != "" || m.Call != "" {
			parsed.Messages = append(parsed.Messages, m)
		}
	}
	return parsed
}

func (r fullLine) messages() []agent.Message {
	switch {
	case r.Type == "assistant" && r.APIError:
		return []agent.Message{{Role: agent.Notice, Text: r.Message.Content.text(), Failed: true}}
	case r.Type == "assistant" && r.Message.Model != "<synthetic>":
		return fromModel(r.Message.Content, r.Cwd)
	case r.Type == "user" && !r.Summary:
		return fromUser(r.author, r.Message.Content)
	case r.Type == "attachment" && r.Attachment.Type == "queued_command":
		return fromUser(r.Attachment.author, r.Attachment.Prompt)
	case r.Subtype == "local_command":
		return fromUser(r.author, r.Content)
	case r.Subtype == "compact_boundary":
		return []agent.Message{{Role: agent.Notice, Text: "The conversation was compacted"}}
	}
	return nil
}

func fromModel(content blocks, dir string) (messages []agent.Message) {
	for _, b := range content {
		switch b.Type {
		case "text":
			messages = append(messages, agent.Message{Role: agent.Assistant, Text: b.Text})
		case "tool_use":
			messages = append(messages, toolCall(b, dir))
		}
	}
	return messages
}

func fromUser(by author, content blocks) (messages []agent.Message) {
	for _, b := range content {
		switch {
		case b.Type == "tool_result":
			messages = append(messages, agent.Message{Role: agent.ToolResult, Call: b.Call, Text: without(b.Content.text(), "system-reminder"), Failed: b.Failed})
		case b.Type == "text" && !by.Meta:
			messages = append(messages, userText(b.Text, by.Origin.Kind == "" || by.Origin.Kind == "human"))
		}
	}
	return messages
}
