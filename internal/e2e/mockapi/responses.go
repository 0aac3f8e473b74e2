package mockapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// This file has OpenAI's Responses API, which Codex speaks.

type responsesRequest struct {
	Model string            `json:"model"`
	Tools []json.RawMessage `json:"tools"`
	Input []struct {
		Type, Role      string
		Content, Output Texts
	} `json:"input"`
	Text struct {
		Format json.RawMessage `json:"format"`
	} `json:"text"`
}

// asMessages joins the items of each reply into one message. A request for JSON is for a title, whatever tools it lists.
func (r responsesRequest) asMessages() Request {
	req := Request{Model: r.Model, Tools: r.Tools}
	if r.Text.Format != nil {
		return Request{OutputConfig: r.Text.Format}
	}
	for _, item := range r.Input {
		m := Message{Role: item.Role, Content: item.Content, Results: item.Output}
		switch n := len(req.Messages); {
		case item.Role != "assistant" && item.Type != "function_call":
		case n > 0 && req.Messages[n-1].Role == "assistant":
			continue
		default:
			m.Role = "assistant"
		}
		req.Messages = append(req.Messages, m)
	}
	return req
}

type responsesEvent struct {
	Type     string    `json:"type"`
	Response *response `json:"response,omitempty"`
	Item     *item     `json:"item,omitempty"`
	ItemID   string    `json:"item_id,omitempty"`
	Delta    string    `json:"delta,omitempty"`
}

type response struct {
	ID    string `json:"id"`
	Usage struct {
		usage
		Total int `json:"total_tokens"`
	} `json:"usage"`
}

type item struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Role      string  `json:"role,omitempty"`
	Content   []block `json:"content"`
	CallID    string  `json:"call_id,omitempty"`
	Namespace string  `json:"namespace,omitempty"`
	Name      string  `json:"name,omitempty"`
	Arguments string  `json:"arguments,omitempty"`
}

// UsingCodex has the reply tell Codex what percentage of its five-hour window is used.
func (r Reply) UsingCodex(percent int, resets time.Time) Reply {
	const primary = "X-Codex-Primary-"
	r.header = http.Header{
		primary + "Used-Percent": {strconv.Itoa(percent)}, primary + "Window-Minutes": {"300"}, primary + "Reset-At": {strconv.FormatInt(resets.Unix(), 10)},
	}
	return r
}

func (s *Server) respond(w http.ResponseWriter, r *http.Request) {
	var req responsesRequest
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		Fail(http.StatusBadRequest, "invalid_request_error", err.Error()).failure.write(w)
		return
	}
	reply := s.pick(req.asMessages()).translated(forCodex)
	if reply.failure != nil {
		reply.failure.write(w)
		return
	}
	maps.Copy(w.Header(), reply.header)
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(e responsesEvent) {
		data, _ := json.Marshal(e)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", e.Type, data)
		_ = http.NewResponseController(w).Flush()
	}
	whole := response{ID: s.newID("resp")}
	send(responsesEvent{Type: "response.created", Response: &whole})
	for i, b := range reply.blocks {
		it := item{Type: "function_call", ID: s.newID("item"), CallID: s.newID("call"), Name: b.Name, Arguments: string(b.Input)}
		if namespace, name, found := strings.Cut(b.Name, "."); found {
			it.Namespace, it.Name = namespace, name
		}
		if b.Text != nil {
			it = item{Type: "message", ID: it.ID, Role: "assistant", Content: []block{}}
			send(responsesEvent{Type: "response.output_item.added", Item: &it})
			send(responsesEvent{Type: "response.output_text.delta", ItemID: it.ID, Delta: *b.Text})
			it.Content = []block{{Type: "output_text", Text: b.Text}}
		}
		if reply.release != nil && i == len(reply.blocks)-1 {
			select {
			case <-reply.release:
			case <-r.Context().Done():
				return
			}
		}
		send(responsesEvent{Type: "response.output_item.done", Item: &it})
	}
	whole.Usage.usage, whole.Usage.Total = usage{inputTokens, outputTokens}, inputTokens+outputTokens
	send(responsesEvent{Type: "response.completed", Response: &whole})
}
