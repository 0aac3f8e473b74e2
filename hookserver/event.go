// Package hookserver receives Claude Code's hooks for one session.
//
// It listens on loopback only and accepts only requests that carry the session's
// secret. A payload of any size is read in bounded memory. Events and fields that
// it does not know are ignored, because Claude Code gains them faster than Perch releases.
package hookserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"perch/internal/base/jsonclip"
)

// Name is the kind of an Event.
type Name string

// The events that Perch listens for. Claude Code stops at a dialog when its settings
// name an event it does not know, so all of these date from 2.1.242 or before.
const (
	SessionStart       Name = "SessionStart"
	UserPromptSubmit   Name = "UserPromptSubmit"
	PreToolUse         Name = "PreToolUse"
	PermissionRequest  Name = "PermissionRequest"
	PostToolUse        Name = "PostToolUse"
	PostToolUseFailure Name = "PostToolUseFailure"
	PostToolBatch      Name = "PostToolBatch"
	Notification       Name = "Notification"
	MessageDisplay     Name = "MessageDisplay"
	SubagentStart      Name = "SubagentStart"
	SubagentStop       Name = "SubagentStop"
	Stop               Name = "Stop"
	StopFailure        Name = "StopFailure"
	Elicitation        Name = "Elicitation"
	ElicitationResult  Name = "ElicitationResult"
)

// Event is one hook's payload. Which fields are set depends on Name.
type Event struct {
	Name         Name   `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	// Agent is set inside a subagent, and empty on the main thread.
	Agent     string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Mode       string `json:"permission_mode"`
	Model      string `json:"model"`
	Effort     struct {
		Level string `json:"level"`
	} `json:"effort"`
	Context struct {
		Size int `json:"context_window_size"`
	} `json:"context_window"`

	Source string `json:"source"`
	Prompt string `json:"prompt"`

	Tool   string          `json:"tool_name"`
	CallID string          `json:"tool_use_id"`
	Input  json.RawMessage `json:"tool_input"`
	// Suggestions are the changes to permissions that "always allow" would make.
	Suggestions json.RawMessage `json:"permission_suggestions"`
	Response    ToolResponse    `json:"tool_response"`

	Delta            string `json:"delta"`
	Message          string `json:"message"`
	NotificationType string `json:"notification_type"`
	Server           string `json:"mcp_server_name"`

	LastMessage string           `json:"last_assistant_message"`
	Error       string           `json:"error"`
	Background  []BackgroundTask `json:"background_tasks"`
	Crons       []Cron           `json:"session_crons"`

	Limits Limits `json:"perch_plan_limits"`

	// Clipped says that Input was too long to keep whole.
	Clipped bool `json:"-"`
}

// BackgroundTask is an entry in Stop's list of work that goes on.
type BackgroundTask struct {
	ID          string `json:"id"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Command     string `json:"command"`
}

// Cron is a prompt that Claude has scheduled for itself.
type Cron struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`
}

// Payloads hold whole files and images, of which Perch needs little.
const maxString = 128 << 10

// Decode reads one payload.
func Decode(body io.Reader) (Event, error) {
	c := jsonclip.Clipper{Limits: jsonclip.Limits{String: maxString, Member: 4 * maxString, Total: 16 * maxString}}
	if _, err := io.CopyBuffer(&c, body, make([]byte, 4<<10)); err != nil {
		return Event{}, err
	}
	e := Event{Clipped: c.Lost("tool_input")}
	if err := unmarshalKnown(c.Bytes(), &e); err != nil {
		return Event{}, fmt.Errorf("malformed hook payload: %w", err)
	}
	if e.Name == "" {
		return Event{}, errors.New("malformed hook payload: no hook_event_name")
	}
	return e, nil
}

// WholePrompt reports whether Prompt is too short to have been clipped.
func (e Event) WholePrompt() bool { return len(e.Prompt) < maxString/2 }

// unmarshalKnown passes over a field of an unexpected type, since tools and
// events reuse one name for values of different shapes.
func unmarshalKnown[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}
