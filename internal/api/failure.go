package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"perch/internal/feature/board"
	"perch/internal/feature/github"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions/keeper"
)

// sentinels are the errors that callers test for, by the names under which they travel.
var sentinels = map[string]error{
	"held": service.ErrHeld, "headless": service.ErrHeadless, "blocked": keeper.ErrBlocked, "card-changed": board.ErrChanged,
	"teardown": service.ErrTeardown, "unconfirmed": worktree.ErrUnconfirmed, "not-adopted": service.ErrNotAdopted, "wait-cut-off": service.ErrWaitCutOff,
}

// failure is an error as it crosses the socket, with whatever result came beside it.
type failure struct {
	Text     string          `json:"error"`
	Sentinel string          `json:"sentinel,omitempty"`
	GitHub   *github.Error   `json:"github,omitempty"`
	Result   json.RawMessage `json:"result,omitempty"`
}

func (f *failure) Error() string { return f.Text }

func (f *failure) Unwrap() error {
	if f.GitHub != nil {
		return f.GitHub
	}
	return sentinels[f.Sentinel]
}

const jsonType = "application/json"

func reply(w http.ResponseWriter, result any, cause error) {
	body, err := json.Marshal(result)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", jsonType)
	if cause == nil {
		_, _ = w.Write(body) // the caller may have gone
		return
	}
	f := failure{Text: cause.Error(), Result: body}
	f.GitHub, _ = errors.AsType[*github.Error](cause)
	for name, sentinel := range sentinels {
		if errors.Is(cause, sentinel) {
			f.Sentinel = name
		}
	}
	w.WriteHeader(http.StatusConflict)
	_ = json.NewEncoder(w).Encode(f) // as above
}

// readFailure returns the error in a response, and fills in result unless that is nil.
func readFailure(response *http.Response, result any) error {
	body, _ := io.ReadAll(response.Body) // as much as arrived
	f := &failure{}
	if response.Header.Get("Content-Type") != jsonType || json.Unmarshal(body, f) != nil {
		f = &failure{Text: strings.TrimSpace(string(body))}
	}
	if _, isFar := response.Body.(*bounded); isFar {
		f.Text = f.Text[:min(len(f.Text), maxFailure)]
	}
	if result != nil {
		_ = json.Unmarshal(f.Result, result) // the error matters more
	}
	return f
}
