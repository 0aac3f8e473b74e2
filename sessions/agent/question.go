package agent

import "time"

// Question is what a keeper asks the app.
type Question struct {
	About Topic  `json:"about,omitempty"`
	Text  string `json:"text"`
}

// Topic is what a Question is about.
type Topic string

// The topics, and what comes of an answer on each.
const (
	// AboutPrompt is a prompt that the user typed. The agent shows the answer, and returns the prompt to its input box.
	AboutPrompt Topic = ""
	// AboutTurn is a prompt that the agent is about to act on. The answer is empty, and says that the app has noted the files.
	AboutTurn Topic = "turn"
	// AboutStart is the start of a conversation, or its compaction. The model is told the answer.
	AboutStart Topic = "start"
	// AboutStop is a turn that is about to end with no subagent still at work. It goes on, with the answer as the reason.
	AboutStop Topic = "stop"
)

// Timeout is how long the agent waits for an answer. It is short for a prompt, as a person is waiting too.
func (t Topic) Timeout() time.Duration {
	switch t {
	case AboutPrompt:
		return 300 * time.Millisecond
	case AboutTurn:
		return 700 * time.Millisecond
	}
	return 1500 * time.Millisecond
}
