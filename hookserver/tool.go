package hookserver

import (
	"cmp"
	"errors"
	"slices"
)

// ToolInput holds the arguments of Claude's built-in tools that Perch shows or follows.
type ToolInput struct {
	Command     string `json:"command"`
	File        string `json:"file_path"`
	Notebook    string `json:"notebook_path"`
	Pattern     string `json:"pattern"`
	URL         string `json:"url"`
	Query       string `json:"query"`
	Skill       string `json:"skill"`
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
	Plan        string `json:"plan"`

	Questions []Question `json:"questions"`

	ID      string `json:"id"`
	TaskID  string `json:"taskId"`
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Todos   []Todo `json:"todos"`
}

// Question is one of AskUserQuestion's.
type Question struct {
	Text        string   `json:"question"`
	Options     []Option `json:"options"`
	MultiSelect bool     `json:"multiSelect"`
}

// Option is an answer on offer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Todo is an entry in TodoWrite's list.
type Todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

// ToolResponse holds the parts of a tool's result that name what it started or made.
type ToolResponse struct {
	// Text is a command's output, or an MCP tool's.
	Text    string `json:"stdout"`
	ID      string `json:"id"`
	AgentID string `json:"agentId"`
	TaskID  string `json:"taskId"`
	ShellID string `json:"backgroundTaskId"`
	Summary string `json:"summary"`
	Status  string `json:"status"`
	Task    struct {
		ID string `json:"id"`
	} `json:"task"`
	Git struct {
		PR struct {
			URL    string `json:"url"`
			Action string `json:"action"`
		} `json:"pr"`
	} `json:"gitOperation"`
}

// UnmarshalJSON also takes the shapes that MCP tools have: a string, or a list of blocks.
func (r *ToolResponse) UnmarshalJSON(data []byte) error {
	type fields ToolResponse
	var blocks []struct{ Text string }
	err := errors.Join(unmarshalKnown(data, (*fields)(r)), unmarshalKnown(data, &r.Text), unmarshalKnown(data, &blocks))
	for _, block := range blocks {
		r.Text += block.Text
	}
	return err
}

// The tools whose dialog asks for an opinion rather than for permission.
const (
	AskUserQuestion = "AskUserQuestion"
	ExitPlanMode    = "ExitPlanMode"
)

// Arguments decodes Input. Arguments of other tools are left out.
func (e Event) Arguments() ToolInput {
	var in ToolInput
	_ = unmarshalKnown(e.Input, &in) // Decode has checked the syntax; no input leaves in empty
	return in
}

// Target is what the call acts on: a command, a file, an address or a question.
func (in ToolInput) Target() string {
	if len(in.Questions) > 0 {
		return in.Questions[0].Text
	}
	return cmp.Or(in.Command, in.File, in.Notebook, in.Pattern, in.URL, in.Query, in.Skill, in.Subject, in.Description, in.Plan)
}

// EditedFile returns the file that the event reports as changed, if any.
func (e Event) EditedFile() string {
	if e.Name != PostToolUse || !slices.Contains([]string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, e.Tool) {
		return ""
	}
	in := e.Arguments()
	return cmp.Or(in.File, in.Notebook)
}
