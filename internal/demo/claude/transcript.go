package claude

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"time"
)

type transcriptLine struct {
	Type      string  `json:"type"`
	Timestamp string  `json:"timestamp"`
	Cwd       string  `json:"cwd"`
	Message   message `json:"message"`
}

type message struct {
	ID      string         `json:"id,omitempty"`
	Role    string         `json:"role"`
	Content []block        `json:"content,omitempty"`
	Usage   map[string]int `json:"usage,omitempty"`
}

type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text,omitempty"`
	ID      string          `json:"id,omitempty"`
	Name    string          `json:"name,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	Call    string          `json:"tool_use_id,omitempty"`
	Content string          `json:"content,omitempty"`
}

// write adds a message to the transcript. Like Claude Code, the session carries on if it cannot.
func (s *session) write(role string, m message) {
	file, err := os.OpenFile(s.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	m.Role = role
	_ = json.NewEncoder(file).Encode(transcriptLine{role, time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), s.dir, m})
}

// spend records the tokens of one step.
func (s *session) spend() {
	s.messages++
	cached := min(14_000+4_000*s.messages, contextWindow*3/4)
	s.write("assistant", message{ID: rand.Text(), Usage: map[string]int{"input_tokens": 900, "output_tokens": 400, "cache_read_input_tokens": cached}})
}
