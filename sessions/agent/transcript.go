package agent

import (
	"time"

	"perch/sessions/launch"
)

// Transcripts is what an Agent also implements if its conversations can be read and searched.
//
// A transcript is a file of JSON objects, one a line, that grows at its end. FindTranscript gives a session's.
type Transcripts interface {
	// ListTranscripts returns every conversation of the user's, whoever started it, without reading any.
	// known are paths that sessions have told of, which may lie in other folders than env names.
	ListTranscripts(env launch.Env, known []string) ([]Transcript, error)
	// ParseLine returns what one line holds, which is nothing if it is damaged. It has no other line to go by,
	// as a transcript is read from its end too. Very long strings arrive cut. It must not keep line.
	ParseLine(line []byte) Line
	// Searchable is a quick test, false for a line that cannot hold a prompt, a reply, a title or the first
	// mention of the folder. It only saves time: true is never wrong.
	Searchable(line []byte) bool
}

// Transcript is the file of one conversation.
type Transcript struct {
	Conversation string `json:"conversation"`
	Path         string `json:"path"`
}

// Line is what one line of a transcript holds. Any part may be empty.
type Line struct {
	Messages []Message
	// Dir is the folder that the agent worked in. A conversation is resumed in its first.
	Dir string
	// Name is what the user calls the conversation, and Title what the agent does. The last of each counts.
	Name, Title string
	// Aside, on a transcript's first line, says that it is a subagent's and no conversation of the user's. It is not searched.
	Aside bool
}

// Message is one step of a conversation.
type Message struct {
	Role Role      `json:"role"`
	At   time.Time `json:"at,omitzero"`
	// Text is Markdown in a reply, and otherwise plain. For a tool call it is the input, fit to read.
	Text string `json:"text"`
	// Tool names the tool of a call, and Summary says in one line what it was given, such as a command or a path.
	Tool    string `json:"tool,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Call is the id that a tool call shares with its result.
	Call string `json:"call,omitempty"`
	// Failed says that a result, or a notice, is an error.
	Failed bool `json:"failed,omitempty"`
}

// Role says what a Message is.
type Role string

// The roles. Only the first two are searched, so what the agent adds to a prompt by itself must not be User's.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolCall   Role = "tool"
	ToolResult Role = "result"
	// Notice is a short line about the conversation, such as an interruption or an API error.
	Notice Role = "notice"
)

// Said reports whether m is a prompt or a reply.
func (m Message) Said() bool { return m.Role == User || m.Role == Assistant }
