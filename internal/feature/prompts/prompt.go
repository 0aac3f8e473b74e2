// Package prompts keeps the user's saved prompts, and fills in their placeholders.
//
// A prompt's text is never trimmed, quoted or escaped: only its placeholders change.
package prompts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"perch/internal/base/plain"
)

const maxName = 80

// ID names a prompt for good, whatever becomes of its name.
type ID string

// Prompt is a named text that starts a session. One that was published is never modified.
type Prompt struct {
	ID ID `json:"id"`
	// Name is one printable line, and no other prompt has it.
	Name string `json:"name"`
	Text string `json:"text"`
	// Literal are the names that stay in the text as written, braces and all. They are listed
	// here, as any mark in the text could be in a prompt that means something else by it.
	Literal []string `json:"literal,omitempty"`
	// Workspace is the id of the one that it is for, or empty for all.
	Workspace string `json:"workspace,omitempty"`
	// Worktree asks for a fresh worktree at each start.
	Worktree bool `json:"worktree,omitempty"`
	// Agent is the kind that it starts, or empty for the workspace's.
	Agent string `json:"agent,omitempty"`
	// Args go to the agent, after the workspace's.
	Args []string `json:"args,omitempty"`
	// Schedule says when it runs by itself, unless it is Paused.
	Schedule string `json:"schedule,omitempty"`
	Paused   bool   `json:"paused,omitempty"`
	// Error is why it must not run: a key of it is misspelt in the file, and may have been meant to hold it back.
	Error string `json:"-"`
}

// Find returns the prompt that has ref as its id or name.
func Find(list []Prompt, ref string) (Prompt, error) {
	i := index(list, ID(ref))
	if i < 0 {
		name := plain.Line(ref, maxName)
		i = slices.IndexFunc(list, func(p Prompt) bool { return strings.EqualFold(p.Name, name) })
	}
	if i < 0 {
		return Prompt{}, notFound(ref)
	}
	return list[i], nil
}

func index(list []Prompt, id ID) int {
	return slices.IndexFunc(list, func(p Prompt) bool { return p.ID == id })
}

func notFound(ref string) error {
	return fmt.Errorf("there is no saved prompt %q; perch prompt ls lists them", ref)
}

// check says why p conflicts with the others, or is invalid.
func (p Prompt) check(others []Prompt) error {
	switch {
	case p.Name == "":
		return errors.New("a prompt needs a name")
	case p.ID == "":
		return fmt.Errorf("the prompt %q has no id; any word will do", p.Name)
	case strings.TrimSpace(p.Text) == "":
		return fmt.Errorf("the prompt %q has no text", p.Name)
	}
	for _, other := range others {
		switch {
		case other.ID == p.ID:
			return fmt.Errorf("two prompts have the id %q", p.ID)
		case strings.EqualFold(other.Name, p.Name):
			return fmt.Errorf("there is a prompt named %q already; choose another name", other.Name)
		}
	}
	return nil
}
