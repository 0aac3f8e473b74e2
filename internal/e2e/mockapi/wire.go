package mockapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Made-up counts, far from any that would start a compaction.
const (
	inputTokens  = 900
	outputTokens = 40
)

// unified begins the headers about a subscription's limits.
const unified = "Anthropic-Ratelimit-Unified-"

type message struct {
	ID         string  `json:"id"`
	Type       string  `json:"type"`
	Role       string  `json:"role"`
	Model      string  `json:"model"`
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason,omitempty"`
	Usage      usage   `json:"usage"`
}

type block struct {
	Type  string          `json:"type"`
	Text  *string         `json:"text,omitempty"`
	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
}

type usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

type delta struct {
	Type        string `json:"type,omitempty"`
	Text        string `json:"text,omitempty"`
	PartialJSON string `json:"partial_json,omitempty"`
	StopReason  string `json:"stop_reason,omitempty"`
}

type event struct {
	Type    string   `json:"type"`
	Index   *int     `json:"index,omitempty"`
	Message *message `json:"message,omitempty"`
	Block   *block   `json:"content_block,omitempty"`
	Delta   *delta   `json:"delta,omitempty"`
	Usage   *usage   `json:"usage,omitempty"`
	Error   *failure `json:"error,omitempty"`
}

type failure struct {
	status  int
	resets  time.Time // of a usage limit
	Type    string    `json:"type"`
	Message string    `json:"message"`
}

func (f *failure) write(w http.ResponseWriter) {
	w.Header().Set("X-Should-Retry", "false")
	if !f.resets.IsZero() {
		w.Header().Set(unified+"Status", "rejected")
		w.Header().Set(unified+"Representative-Claim", "five_hour")
		w.Header().Set(unified+"Reset", strconv.FormatInt(f.resets.Unix(), 10))
	}
	writeJSON(w, f.status, event{Type: "error", Error: f})
}

// writeJSON, like send, drops errors: a client that hangs up is an interrupted turn.
func writeJSON[Body message | usage | event](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func send(w http.ResponseWriter, e event) {
	data, _ := json.Marshal(e)
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", e.Type, data)
	_ = http.NewResponseController(w).Flush()
}

func (s *Server) answer(ctx context.Context, w http.ResponseWriter, req Request, reply Reply) {
	if reply.failure != nil {
		reply.failure.write(w)
		return
	}
	m := message{
		ID: s.newID("msg"), Type: "message", Role: "assistant", Model: req.Model,
		StopReason: "end_turn", Usage: usage{inputTokens, outputTokens},
	}
	for _, b := range reply.blocks {
		if b.Type == "tool_use" {
			b.ID, m.StopReason = s.newID("toolu"), "tool_use"
		}
		m.Content = append(m.Content, b)
	}
	if req.Stream {
		stream(ctx, w, m, reply.release)
	} else {
		writeJSON(w, http.StatusOK, m)
	}
}

func (s *Server) newID(prefix string) string {
	return fmt.Sprintf("%s_%08d", prefix, s.serial.Add(1))
}

func stream(ctx context.Context, w http.ResponseWriter, m message, release <-chan struct{}) {
	w.Header().Set("Content-Type", "text/event-stream")
	opening := m
	opening.Content, opening.StopReason = []block{}, ""
	send(w, event{Type: "message_start", Message: &opening})
	for i, b := range m.Content {
		empty, deltas := split(b)
		send(w, event{Type: "content_block_start", Index: &i, Block: &empty})
		for _, d := range deltas {
			send(w, event{Type: "content_block_delta", Index: &i, Delta: &d})
		}
		if release != nil && i == len(m.Content)-1 {
			select {
			case <-release:
			case <-ctx.Done():
				return
			}
		}
		send(w, event{Type: "content_block_stop", Index: &i})
	}
	send(w, event{Type: "message_delta", Delta: &delta{StopReason: m.StopReason}, Usage: &m.Usage})
	send(w, event{Type: "message_stop"})
}

// split returns a block as it starts, and the deltas that fill it.
func split(b block) (empty block, deltas []delta) {
	empty = b
	if b.Text == nil {
		empty.Input = json.RawMessage("{}")
		return empty, []delta{{Type: "input_json_delta", PartialJSON: string(b.Input)}}
	}
	empty.Text = new("")
	for line := range strings.Lines(*b.Text) {
		deltas = append(deltas, delta{Type: "text_delta", Text: line})
	}
	return empty, deltas
}
