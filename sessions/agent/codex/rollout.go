package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
	"perch/sessions/status"
)

// line is what Perch uses of every kind of line in a rollout. The format is not documented.
type line struct {
	Type    string    `json:"type"`
	At      time.Time `json:"timestamp"`
	Payload struct {
		Type   string `json:"type"`
		Cwd    string `json:"cwd"`
		Source struct {
			Subagent json.RawMessage `json:"subagent"`
		} `json:"source"`
		Item      item            `json:"item"`
		Message   string          `json:"message"`
		Error     failure         `json:"error"`
		Name      string          `json:"name"`
		Call      string          `json:"call_id"`
		Arguments string          `json:"arguments"`
		Input     string          `json:"input"`
		Output    json.RawMessage `json:"output"`
		Info      struct {
			Total tokenCount `json:"total_token_usage"`
			Last  tokenCount `json:"last_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

// tokenCount has the cached tokens among its Input too.
type tokenCount struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
	Total      int64 `json:"total_tokens"`
}

func usageIn(text []byte) (usage agent.Usage, found bool) {
	var l line
	if jsonl.Decode(text, &l) != nil || l.Payload.Info.Total.Total == 0 {
		return usage, false
	}
	t := l.Payload.Info.Total
	tokens := agent.Tokens{Input: max(t.Input-t.CacheRead-t.CacheWrite, 0), Output: t.Output, CacheRead: t.CacheRead, CacheWrite: t.CacheWrite}
	return agent.Usage{Tokens: tokens, Context: l.Payload.Info.Last.Total}, true
}

// Searchable implements agent.Transcripts.
func (Agent) Searchable(text []byte) bool {
	words := []string{`"session_meta"`, `"UserMessage"`, `"AgentMessage"`, `"Plan"`, `"user_message"`, `"agent_message"`}
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// ParseLine takes prompts and replies from the events, as what went to the model has Codex's own additions among them.
func (Agent) ParseLine(text []byte) agent.Line {
	var l line
	if jsonl.Decode(text, &l) != nil {
		return agent.Line{}
	}
	if l.Type == "session_meta" {
		return agent.Line{Dir: l.Payload.Cwd, Aside: l.Payload.Source.Subagent != nil}
	}
	m := l.message()
	if m.Text == "" && m.Call == "" {
		return agent.Line{}
	}
	m.At = l.At
	return agent.Line{Messages: []agent.Message{m}}
}

func (l line) message() agent.Message {
	switch p := l.Payload; cmp.Or(p.Item.Type, p.Type) {
	case "UserMessage", "user_message":
		return agent.Message{Role: agent.User, Text: cmp.Or(textOf(p.Item.Content), p.Message)}
	case "AgentMessage", "Plan", "agent_message":
		if l.Type == "event_msg" {
			return agent.Message{Role: agent.Assistant, Text: cmp.Or(textOf(p.Item.Content), p.Item.Text, p.Message)}
		}
	case "function_call", "custom_tool_call":
		var arguments struct {
			Command string `json:"cmd"`
		}
		_ = jsonl.Decode([]byte(p.Arguments), &arguments) // only the shell's have one
		given := cmp.Or(arguments.Command, p.Arguments, p.Input)
		return agent.Message{Role: agent.ToolCall, Call: p.Call, Tool: p.Name, Text: given, Summary: plain.Line(given, status.MaxTail)}
	case "function_call_output", "custom_tool_call_output":
		var (
			whole  string
			pieces []input
		)
		_, _ = jsonl.Decode(p.Output, &whole), jsonl.Decode(p.Output, &pieces) // it is one or the other
		return agent.Message{Role: agent.ToolResult, Call: p.Call, Text: cmp.Or(whole, textOf(pieces))}
	case "turn_aborted":
		return agent.Message{Role: agent.Notice, Text: "Interrupted"}
	case "task_complete":
		return agent.Message{Role: agent.Notice, Text: causeIn(p.Error.Message), Failed: true}
	}
	return agent.Message{}
}
