package permission

import (
	"cmp"
	"encoding/json"
	"strings"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/decision"
)

// suggestion is a change to Claude's permissions.
type suggestion struct {
	Type        string
	Behavior    string
	Destination string
	Mode        string
	Directories []string
	Rules       []struct{ ToolName, RuleContent string }
}

// suggestionsFor returns what Always would change. A plan comes with no suggestion, though its dialog offers a change of mode.
func suggestionsFor(a decision.Asked) json.RawMessage {
	if a.Tool == hookserver.ExitPlanMode {
		return json.RawMessage(`[{"type":"setMode","mode":"acceptEdits","destination":"session"}]`)
	}
	return a.Suggestions
}

// describeRules returns a line for each change, or nothing if any is of a kind that it cannot word.
func describeRules(raw json.RawMessage) (rules []string) {
	var suggestions []suggestion
	if json.Unmarshal(raw, &suggestions) != nil {
		return nil
	}
	for _, s := range suggestions {
		changes := s.changes()
		if len(changes) == 0 {
			return nil
		}
		for _, change := range changes {
			rules = append(rules, plain.Visible(change+" "+s.scope()))
		}
	}
	return rules
}

func (s suggestion) changes() (changes []string) {
	switch {
	case s.Type == "addRules" && s.Behavior == "allow":
		for _, r := range s.Rules {
			changes = append(changes, "Allow "+strings.TrimSuffix(r.ToolName+"("+r.RuleContent+")", "()"))
		}
	case s.Type == "addDirectories":
		for _, dir := range s.Directories {
			changes = append(changes, "Allow access to "+dir)
		}
	case s.Type == "setMode" && s.Mode == "acceptEdits":
		changes = []string{"Accept all edits"}
	case s.Type == "setMode":
		changes = []string{"Switch to the " + s.Mode + " permission mode"}
	}
	return changes
}

func (s suggestion) scope() string {
	return cmp.Or(map[string]string{
		"session":         "for this session",
		"localSettings":   "in this project",
		"projectSettings": "in this project, for everyone",
		"userSettings":    "in all your projects",
	}[s.Destination], "in "+s.Destination)
}
