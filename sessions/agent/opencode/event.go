package opencode

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"perch/sessions/agent"
)

// event is one of OpenCode's or, with a type that begins "perch.", the plugin's own.
type event struct {
	Type       string     `json:"type"`
	Properties properties `json:"properties"`
}

// properties has what is used of every type of event.
type properties struct {
	SessionID string `json:"sessionID"`
	Info      info   `json:"info"`
	Part      part   `json:"part"`
	Status    struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"status"`
	Error failure `json:"error"`

	// ID is that of a request as it is made, and RequestID as it is settled.
	ID         string   `json:"id"`
	RequestID  string   `json:"requestID"`
	Reply      string   `json:"reply"`
	Permission string   `json:"permission"`
	Patterns   []string `json:"patterns"`
	Always     []string `json:"always"`
	Metadata   input    `json:"metadata"`
	Tool       struct {
		CallID string `json:"callID"`
	} `json:"tool"`
	Questions []question `json:"questions"`

	// The plugin adds these. Past marks a message from before the conversation was put on screen.
	Past    bool   `json:"past"`
	Window  int    `json:"window"`
	Open    bool   `json:"open"`
	Call    int    `json:"call"`
	Failure string `json:"failure"`
}

// info describes a session or a message.
type info struct {
	ID        string `json:"id"`
	ParentID  string `json:"parentID"`
	Directory string `json:"directory"`
	Title     string `json:"title"`
	Role      string `json:"role"`
	Agent     string `json:"agent"`
	ModelID   string `json:"modelID"`
	Time      struct {
		Created int64 `json:"created"`
	} `json:"time"`
	Error failure `json:"error"`
}

// title is empty until OpenCode has named the session.
func (i info) title() string {
	if strings.HasPrefix(i.Title, "New session - ") {
		return ""
	}
	return i.Title
}

type failure struct {
	Name string `json:"name"`
	Data struct {
		Message string `json:"message"`
	} `json:"data"`
}

func (f failure) interrupted() bool { return f.Name == "MessageAbortedError" }
func (f failure) text() string      { return cmp.Or(f.Data.Message, f.Name, "The turn failed") }

type question struct {
	Question string `json:"question"`
	Multiple bool   `json:"multiple"`
	Options  []struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	} `json:"options"`
}

// part is a piece of a message.
type part struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Time      span   `json:"time"`
	Tool      string `json:"tool"`
	CallID    string `json:"callID"`
	State     struct {
		Status   string `json:"status"`
		Input    input  `json:"input"`
		Output   string `json:"output"`
		Error    string `json:"error"`
		Time     span   `json:"time"`
		Metadata struct {
			Files json.RawMessage `json:"files"`
		} `json:"metadata"`
	} `json:"state"`
	Tokens struct {
		Input     int64 `json:"input"`
		Output    int64 `json:"output"`
		Reasoning int64 `json:"reasoning"`
		Cache     struct {
			Read  int64 `json:"read"`
			Write int64 `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
}

// span is in milliseconds since 1970.
type span struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// A prompt's text has no time, and a reply's has an end once it is whole.
func (p part) isPrompt() bool { return p.Type == "text" && !p.Synthetic && p.Time == span{} }
func (p part) isReply() bool {
	return p.Type == "text" && !p.Synthetic && p.Time.End != 0 && p.Text != ""
}
func (p part) toolEnded() bool {
	return p.Type == "tool" && (p.State.Status == "completed" || p.State.Status == "error")
}

func (p part) tokens() agent.Tokens {
	t := p.Tokens
	return agent.Tokens{Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write}
}

func timeOf(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }

// input is the arguments of a tool, by name.
type input map[string]json.RawMessage

// text returns an argument that is a string as it is, and any other as JSON.
func (in input) text(name string) (text string) {
	if json.Unmarshal(in[name], &text) != nil {
		return string(in[name])
	}
	return text
}

// summary returns the argument that says most about a call.
func (in input) summary() string {
	return cmp.Or(in.text("command"), in.text("filePath"), in.text("url"), in.text("pattern"), in.text("query"), in.text("description"))
}

// String returns every argument, with its name.
func (in input) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(in)) {
		lines = append(lines, name+": "+in.text(name))
	}
	return strings.Join(lines, "\n")
}
