// Package mockapi is a scripted stand-in for the Messages and Responses APIs, complete enough
// to drive the real Claude Code, Codex and OpenCode with the same scripts.
//
// A script is a phrase and a list of replies. The newest user message that holds
// a phrase picks the script, and the number of assistant messages after it picks
// the reply. So the server keeps no place in any conversation, and sessions,
// subagents, retries and resumes can all share it.
package mockapi

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// What the server says when no script decides.
const (
	Unscripted  = "Nothing is scripted for that."
	EndOfScript = "That is all."
	Title       = "Tend the orchard"
)

// Server is an http.Handler for ANTHROPIC_BASE_URL. The zero Server is ready to use.
type Server struct {
	serial atomic.Int64

	mu       sync.Mutex // guards the fields below
	scripts  []script
	requests []Request
	windows  []planWindow
}

type script struct {
	phrase  string
	replies []Reply
}

// On scripts the replies to a message that holds phrase, one for each step of the
// turn. It takes the place of an earlier script for the same phrase.
func (s *Server) On(phrase string, replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts = append(s.scripts, script{phrase, replies})
}

// Requests returns those made for conversations so far, oldest first.
// Side requests, such as that for a title, are left out.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.addLimits(w.Header(), r)
	switch r.Method + " " + r.URL.Path {
	case "POST /v1/messages":
		var req Request
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			Fail(http.StatusBadRequest, "invalid_request_error", err.Error()).failure.write(w)
			return
		}
		reply := s.pick(req)
		if reply.compute != nil {
			reply = reply.compute(req)
		}
		if req.fromOpenCode() {
			reply = reply.translated(forOpenCode)
		}
		s.answer(r.Context(), w, req, reply)
	case "POST /v1/responses":
		s.respond(w, r)
	case "POST /v1/messages/count_tokens":
		writeJSON(w, http.StatusOK, usage{InputTokens: inputTokens})
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) pick(req Request) Reply {
	if len(req.Tools) == 0 {
		if strings.Contains(string(req.OutputConfig), "title") {
			return Say(`{"title":"` + Title + `"}`)
		}
		if strings.Contains(string(req.System), "You are a title generator") { // OpenCode's
			return Say(Title)
		}
		return Say("ok")
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, req)
	step := 0
	for _, m := range slices.Backward(req.Messages) {
		if m.Role == "assistant" {
			step++
		} else if replies, ok := s.lastNamedIn(m); ok {
			if step >= len(replies) {
				return Say(EndOfScript)
			}
			return replies[step]
		}
	}
	return Say(Unscripted)
}

// lastNamedIn prefers the last phrase, as Claude Code joins a prompt that was
// never answered to the next one.
func (s *Server) lastNamedIn(m Message) (replies []Reply, ok bool) {
	if m.Role != "user" {
		return nil, false
	}
	text, last := m.Content.String(), -1
	for _, script := range s.scripts {
		if at := strings.LastIndex(text, script.phrase); at >= max(last, 0) {
			last, replies = at, script.replies
		}
	}
	return replies, last >= 0
}
