package hookserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

// Timeouts are in seconds.
const (
	// hookTimeout bounds what a stopped keeper can cost a turn.
	hookTimeout = 5
	// holdTimeout lets a request wait over a holiday. Claude's own dialog is up meanwhile.
	holdTimeout = 14 * 24 * 60 * 60
)

type hook struct {
	Type    string   `json:"type"`
	URL     string   `json:"url,omitempty"`
	Headers *headers `json:"headers,omitempty"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout"`
}

type headers struct {
	Authorization string
}

type matcher struct {
	Hooks []hook `json:"hooks"`
}

// Settings returns the content of a file for Claude's --settings flag: the user's
// own, which may be empty, with hooks added that report to e, and leave to run the
// allowed commands. The forward command must call e.Forward and always exit 0.
func (e Endpoint) Settings(users []byte, forward, allowed []string) ([]byte, error) {
	settings := map[string]json.RawMessage{}
	hooks := map[Name][]json.RawMessage{}
	if len(users) > 0 {
		if err := json.Unmarshal(users, &settings); err != nil {
			return nil, fmt.Errorf("the --settings value is not a JSON object: %w", err)
		}
		if settings == nil {
			return nil, errors.New("the --settings value is null, not a JSON object")
		}
	}
	if own := settings["hooks"]; own != nil && string(own) != "null" {
		if err := json.Unmarshal(own, &hooks); err != nil {
			return nil, fmt.Errorf(`"hooks" in the --settings value is not an object of lists: %w`, err)
		}
	}
	for name, h := range e.hooks(forward) {
		entry, err := json.Marshal(matcher{Hooks: []hook{h}})
		if err != nil {
			return nil, err
		}
		hooks[name] = append(hooks[name], entry)
	}
	var err error
	if settings["hooks"], err = json.Marshal(hooks); err != nil {
		return nil, err
	}
	if len(allowed) > 0 {
		if settings["permissions"], err = allowing(settings["permissions"], allowed); err != nil {
			return nil, fmt.Errorf(`"permissions" in the --settings value is not an object with a list to "allow": %w`, err)
		}
	}
	return json.Marshal(settings)
}

// allowing adds rules rather than answering requests, so that Claude's own parser judges
// a command that has more in it, and the user's "ask" and "deny" rules still win.
func allowing(users json.RawMessage, commands []string) (json.RawMessage, error) {
	var permissions map[string]json.RawMessage
	var known struct{ Allow []string }
	if users != nil {
		if err := cmp.Or(json.Unmarshal(users, &permissions), json.Unmarshal(users, &known)); err != nil {
			return nil, err
		}
	}
	for _, command := range commands {
		known.Allow = append(known.Allow, "Bash("+command+":*)")
	}
	allow, err := json.Marshal(known.Allow)
	if err != nil {
		return nil, err
	}
	merged := map[string]json.RawMessage{}
	maps.Copy(merged, permissions)
	merged["allow"] = allow
	return json.Marshal(merged)
}

func (e Endpoint) hooks(forward []string) map[Name]hook {
	hooks := map[Name]hook{
		SessionStart: {Type: "command", Command: forward[0], Args: forward[1:], Timeout: hookTimeout},
	}
	for _, name := range []Name{
		UserPromptSubmit, PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure, PostToolBatch,
		Notification, MessageDisplay, SubagentStart, SubagentStop, Stop, StopFailure, Elicitation, ElicitationResult,
	} {
		hooks[name] = hook{Type: "http", URL: e.URL, Headers: &headers{e.authorization()}, Timeout: hookTimeout}
	}
	request := hooks[PermissionRequest]
	request.Timeout = holdTimeout
	hooks[PermissionRequest] = request
	return hooks
}
