package mockapi

import (
	"encoding/json"
	"slices"
	"strings"
)

// toolInput has the inputs of the tools that a script can use with any agent, under Claude Code's names.
type toolInput struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
	Path        string `json:"file_path"`
	Content     string `json:"content"`
	Questions   []struct {
		ID       string          `json:"id"`
		Question string          `json:"question"`
		Header   string          `json:"header"`
		Options  json.RawMessage `json:"options"`
	} `json:"questions"`
}

// Write replaces a file's content.
func Write(path, content string) Reply {
	return Use("Write", map[string]string{"file_path": path, "content": content})
}

// translated returns the reply with each call as translate words it. That returns the zero Reply for a call to leave as it is.
func (r Reply) translated(translate func(tool string, in toolInput) Reply) Reply {
	r.blocks = slices.Clone(r.blocks)
	for i, b := range r.blocks {
		var in toolInput
		_ = json.Unmarshal(b.Input, &in) // text has none
		if call := translate(b.Name, in); call.blocks != nil {
			r.blocks[i] = call.blocks[0]
		}
	}
	return r
}

func (r Request) fromOpenCode() bool {
	return slices.ContainsFunc(r.Tools, func(tool json.RawMessage) bool {
		var named struct{ Name string }
		return json.Unmarshal(tool, &named) == nil && named.Name == "bash"
	})
}

func forOpenCode(tool string, in toolInput) Reply {
	switch tool {
	case "Bash":
		return Use("bash", map[string]string{"command": in.Command, "description": in.Description})
	case "Write":
		return Use("write", map[string]string{"filePath": in.Path, "content": in.Content})
	case "AskUserQuestion":
		return Use("question", map[string]any{"questions": in.Questions})
	case "Agent":
		return Use("task", map[string]string{"description": in.Description, "prompt": in.Prompt, "subagent_type": "general"})
	}
	return Reply{}
}

// forCodex names a tool in a namespace as NAMESPACE.TOOL. Codex asks about a command only if the model wants it run outside the sandbox.
func forCodex(tool string, in toolInput) Reply {
	switch tool {
	case "Bash":
		return Use("exec_command", map[string]string{"cmd": in.Command, "sandbox_permissions": "require_escalated", "justification": in.Description})
	case "Write":
		patch := "*** Begin Patch\n*** Add File: " + in.Path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(in.Content, "\n"), "\n", "\n+") + "\n*** End Patch"
		return Use("exec_command", map[string]string{"cmd": "apply_patch <<'END'\n" + patch + "\nEND"})
	case "AskUserQuestion":
		for i := range in.Questions {
			in.Questions[i].ID = in.Questions[i].Header
		}
		return Use("message_user.request_user_input", map[string]any{"questions": in.Questions})
	case "Agent":
		return Use("multi_agent_v1.spawn_agent", map[string]string{"message": in.Prompt})
	}
	return Reply{}
}
