package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"

	"perch/persist"
	"perch/sessions/status"
)

// intent is what the user last meant a session to do. Quit, shutdown and signals
// leave it running, which is what gets resumed.
type intent string

const (
	intentRunning intent = "running"
	intentAsleep  intent = "asleep"
	intentExited  intent = "exited"
)

// record is what is saved of a session. It never holds an environment or a prompt.
type record struct {
	ID     ID       `json:"id"`
	Intent intent   `json:"intent"`
	Name   string   `json:"name,omitempty"` // the user's
	Label  string   `json:"label,omitempty"`
	Dir    string   `json:"dir"`
	Args   []string `json:"args,omitempty"`
	Exec   bool     `json:"exec,omitempty"`

	Title        string `json:"title,omitempty"` // Claude's
	Conversation string `json:"conversation,omitempty"`
	// Used says that the user has typed in it, or sent it a prompt, at any time.
	Used bool `json:"used,omitempty"`
	// InTurn tells what was cut off when the power went, which leaves no exit record.
	InTurn bool `json:"in_turn,omitempty"`
}

func (r record) name() string {
	return cmp.Or(r.Name, r.Label, r.Title, cleanName(filepath.Base(r.Dir)))
}

// follow takes from a snapshot the conversation to resume.
func (r *record) follow(s status.Snapshot) {
	if s.Conversation != "" && s.Conversation != r.Conversation {
		r.Conversation, r.Title = s.Conversation, ""
	}
	r.Used = r.Used || s.Used
	r.Title = cmp.Or(cleanName(s.Title), r.Title)
}

// saved is the content of sessions.json.
type saved struct {
	Sessions []record `json:"sessions"`
	// Closed are the last sessions that the user closed, newest first.
	Closed []record `json:"closed,omitempty"`
}

func savedFile(home persist.Home) persist.File[saved] {
	return persist.File[saved]{Path: filepath.Join(home.State, "sessions.json"), Version: 1, Check: saved.check}
}

func (s saved) check() error {
	wellFormed, seen := regexp.MustCompile(`^[a-z0-9]{1,12}$`), map[ID]bool{}
	for _, list := range [][]record{s.Sessions, s.Closed} {
		for _, r := range list {
			if !wellFormed.MatchString(string(r.ID)) || seen[r.ID] {
				return fmt.Errorf("the session id %q is malformed or repeated", r.ID)
			}
			if r.Exec && len(r.Args) == 0 {
				return fmt.Errorf("session %s has no command", r.ID)
			}
			seen[r.ID] = true
		}
	}
	return nil
}
