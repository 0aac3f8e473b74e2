package hookserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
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

// Additions are what Perch adds to the user's settings.
type Additions struct {
	// Forward is a command that calls Endpoint.Forward and always exits 0.
	Forward []string
	// ByCommand has every hook run Forward, which is slower than http but meets no proxy.
	ByCommand bool
	// Allowed are commands that Claude may run without asking. They become rules, so that Claude's own
	// parser judges a command that has more in it, and the user's "ask" and "deny" rules still win.
	Allowed []string
	// Writable are folders that commands may write to under Claude's sandbox.
	Writable []string
	// StatusLine, if set, is a command that replaces the user's. Claude keeps the rest of their statusLine, from whichever file.
	StatusLine string
}

// shellTools are those with which Claude runs commands on a system.
func shellTools(goos string) []string {
	if goos == "windows" {
		return []string{"Bash", "PowerShell"}
	}
	return []string{"Bash"}
}

// Settings returns the content of a file for Claude's --settings flag: the user's
// own, which may be empty, with hooks that report to e and the other additions.
func (e Endpoint) Settings(users []byte, add Additions) ([]byte, error) {
	settings := object{}
	if len(users) > 0 {
		if err := json.Unmarshal(users, &settings); err != nil {
			return nil, fmt.Errorf("the --settings value is not a JSON object: %w", err)
		}
		if settings == nil {
			return nil, errors.New("the --settings value is null, not a JSON object")
		}
	}
	var faults []error
	for name, h := range e.hooks(add) {
		faults = append(faults, appendAt(settings, matcher{Hooks: []hook{h}}, "hooks", string(name)))
	}
	for _, command := range add.Allowed {
		for _, tool := range shellTools(runtime.GOOS) {
			faults = append(faults, appendAt(settings, tool+"("+command+":*)", "permissions", "allow"))
		}
	}
	for _, folder := range add.Writable {
		faults = append(faults, appendAt(settings, folder, "sandbox", "filesystem", "allowWrite"))
	}
	if !add.ByCommand { // the sandbox may yet be switched on, or by settings that Perch cannot see
		faults = append(faults, appendAt(settings, e.address(), "sandbox", "network", "allowedDomains"))
	}
	if add.StatusLine != "" {
		faults = append(faults, settings.setStatusLine(add.StatusLine))
	}
	if err := cmp.Or(faults...); err != nil {
		return nil, fmt.Errorf("in the --settings value, %w", err)
	}
	return json.Marshal(settings)
}

// object is a JSON object whose members are kept as they were written.
type object map[string]json.RawMessage

func (o object) setStatusLine(command string) (err error) {
	const key = "statusLine"
	var given object
	if o[key] != nil && json.Unmarshal(o[key], &given) != nil {
		return fmt.Errorf("%q is not an object", key)
	}
	line := object{"type": json.RawMessage(`"command"`)}
	maps.Copy(line, given)
	line["command"], err = json.Marshal(command)
	if err == nil {
		o[key], err = json.Marshal(line)
	}
	return err
}

// appendAt adds an item to the list at a path of keys, and makes what is missing of that path.
func appendAt[Item string | matcher](o object, item Item, path ...string) (err error) {
	key, old := path[0], o[path[0]]
	if old == nil {
		old = json.RawMessage("null")
	}
	if len(path) == 1 {
		var list []json.RawMessage
		if json.Unmarshal(old, &list) != nil {
			return fmt.Errorf("%q is not a list", key)
		}
		added, err := json.Marshal(item)
		if err != nil {
			return err
		}
		o[key], err = json.Marshal(append(list, added))
		return err
	}
	var inner object
	if json.Unmarshal(old, &inner) != nil {
		return fmt.Errorf("%q is not an object", key)
	}
	if inner == nil {
		inner = object{}
	}
	if err := appendAt(inner, item, path[1:]...); err != nil {
		return fmt.Errorf("under %q, %w", key, err)
	}
	o[key], err = json.Marshal(inner)
	return err
}

func (e Endpoint) hooks(add Additions) map[Name]hook {
	command := hook{Type: "command", Command: add.Forward[0], Args: add.Forward[1:], Timeout: hookTimeout}
	usual := hook{Type: "http", URL: e.URL, Headers: &headers{e.authorization()}, Timeout: hookTimeout}
	if add.ByCommand {
		usual = command
	}
	hooks := map[Name]hook{SessionStart: command}
	for _, name := range []Name{
		UserPromptSubmit, PreToolUse, PostToolUse, PostToolUseFailure, PostToolBatch,
		Notification, MessageDisplay, SubagentStart, SubagentStop, Stop, StopFailure, Elicitation, ElicitationResult,
	} {
		hooks[name] = usual
	}
	usual.Timeout = holdTimeout
	hooks[PermissionRequest] = usual
	return hooks
}
