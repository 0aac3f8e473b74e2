package mockapi

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// Reply is one scripted answer of the model.
type Reply struct {
	blocks  []block
	failure *failure
	release <-chan struct{}
	compute func(Request) Reply
	header  http.Header // for Codex
}

// Say answers with text.
func Say(text string) Reply {
	return Reply{blocks: []block{{Type: "text", Text: &text}}}
}

// Use calls a tool. It panics if input cannot be written as JSON.
func Use[Input any](tool string, input Input) Reply {
	data, err := json.Marshal(input)
	if err != nil {
		panic(err)
	}
	return Reply{blocks: []block{{Type: "tool_use", Name: tool, Input: data}}}
}

// Fail answers with an API error, and asks the client not to try again.
func Fail(status int, kind, message string) Reply {
	return Reply{failure: &failure{status: status, Type: kind, Message: message}}
}

// UsageLimit answers as for a subscriber who has used up the five-hour allowance.
func UsageLimit(resets time.Time) Reply {
	r := Fail(http.StatusTooManyRequests, "rate_limit_error", "The usage limit is reached")
	r.failure.resets = resets
	return r
}

// And returns a reply with the blocks of both, as for tools called in parallel.
func (r Reply) And(more Reply) Reply {
	r.blocks = slices.Concat(r.blocks, more.blocks)
	return r
}

// Until streams the reply but leaves its last block unfinished until release is
// closed or the client hangs up, so that a test can act in the middle of a turn.
func (r Reply) Until(release <-chan struct{}) Reply {
	r.release = release
	return r
}

type bashInput struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Background  bool   `json:"run_in_background,omitempty"`
}

// Bash runs a shell command.
func Bash(command string) Reply {
	return Use("Bash", bashInput{Command: command, Description: "Run a command"})
}

// BackgroundBash starts a shell command and goes on without it.
func BackgroundBash(command string) Reply {
	return Use("Bash", bashInput{Command: command, Description: "Start a command", Background: true})
}

// Subagent starts a subagent in the background. Its prompt can pick a script of its own.
func Subagent(prompt string) Reply { return Teammate("", prompt) }

// Teammate starts a subagent with a name, which lives on between tasks where agent teams are switched on.
func Teammate(name, prompt string) Reply {
	return Use("Agent", struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Type        string `json:"subagent_type"`
		Name        string `json:"name,omitempty"`
	}{"Help out", prompt, "general-purpose", name})
}

// Workflow runs one whose only step is a subagent with that prompt.
func Workflow(prompt string) Reply {
	return Use("Workflow", struct {
		Script string `json:"script"`
	}{"export const meta = {name: 'chores', description: 'Do the chores'}\nreturn await agent(" + strconv.Quote(prompt) + ")"})
}

// Ask puts a question to the user, with two to four options.
func Ask(text string, labels ...string) Reply {
	type option struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	}
	type question struct {
		Question    string   `json:"question"`
		Header      string   `json:"header"`
		Options     []option `json:"options"`
		MultiSelect bool     `json:"multiSelect"`
	}
	q := question{Question: text, Header: "Choice"}
	for _, label := range labels {
		q.Options = append(q.Options, option{label, "Choose " + label})
	}
	return Use("AskUserQuestion", struct {
		Questions []question `json:"questions"`
	}{[]question{q}})
}

// WritePlan writes the file that Claude Code names in plan mode, and shows for ProposePlan.
func WritePlan(plan string) Reply {
	return Reply{compute: func(req Request) Reply {
		path := req.find(regexp.MustCompile(`/\S+/plans/\S+\.md`))
		return Use("Write", struct {
			Path    string `json:"file_path"`
			Content string `json:"content"`
		}{path, plan})
	}}
}

// ProposePlan asks to leave plan mode.
func ProposePlan() Reply { return Use("ExitPlanMode", struct{}{}) }
