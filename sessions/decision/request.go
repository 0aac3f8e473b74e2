// Package decision has an agent's requests as the user sees them, and the user's answers.
//
// A Request holds every argument of the call, whole, with nothing invisible in it:
// nobody should approve what they did not see.
package decision

import (
	"encoding/json"
)

// Asked is a permission request as the agent sent it, which only that agent can read.
type Asked struct {
	Tool        string          `json:"tool"`
	Input       json.RawMessage `json:"input,omitempty"`
	Suggestions json.RawMessage `json:"suggestions,omitempty"`
	// Dir is the session's folder, within which paths are shown short.
	Dir string `json:"dir"`
}

// Request is an Asked made fit to show.
type Request struct {
	Heading string `json:"heading"`
	// Lines are all that allowing would approve.
	Lines []Line `json:"lines,omitempty"`
	// Patch is an edit as a unified diff of its file, and Plan is a plan as Markdown. Either may
	// stand in for the Lines that are not notes. Both are raw, so their views spell out what is invisible.
	Patch string `json:"patch,omitempty"`
	Plan  string `json:"plan,omitempty"`
	// Description is the agent's own account of a command, which does nothing and may mislead.
	Description string `json:"description,omitempty"`
	// Questions, if there are any, are answered with Choose rather than allowed.
	Questions []Question `json:"questions,omitempty"`
	// Always lists what that answer would change. It is not on offer when this is empty.
	Always []string `json:"always,omitempty"`
}

// Line is one line of a Request.
type Line struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
}

// Kind says how to draw a Line.
type Kind string

// The kinds of Line. A Note is about the call, rather than part of its command or content.
// A Gap stands for unchanged lines.
const (
	Plain   Kind = "plain"
	Added   Kind = "added"
	Removed Kind = "removed"
	Note    Kind = "note"
	Gap     Kind = "gap"
)

// Question is one of the agent's, with the answers it offers. Any other text answers it too.
type Question struct {
	Text    string   `json:"text"`
	Options []Option `json:"options"`
	Multi   bool     `json:"multi,omitempty"`
}

// Option is an answer on offer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}
