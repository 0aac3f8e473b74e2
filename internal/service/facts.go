package service

import (
	"perch/internal/base/latest"
	"perch/sessions"
	"perch/sessions/agent/claude/transcript"
)

// Facts is what a session's checkout and transcripts tell of it. What is unknown is zero.
type Facts struct {
	// Branch is the short hash when HEAD is detached.
	Branch string
	Dirty  bool
	// Added and Removed count lines from where the branch left the default one to the working tree.
	Added, Removed int
	ContextPercent int
	// Tokens covers every conversation that the session has had, with their subagents.
	Tokens transcript.Tokens
}

// Facts is the facts of each session. It does no I/O.
func (a *Actions) Facts() latest.Reader[map[sessions.ID]Facts] { return &a.facts }

// SetFacts publishes facts, which must not be modified afterwards.
func (a *Actions) SetFacts(facts map[sessions.ID]Facts) { a.facts.Set(facts) }
