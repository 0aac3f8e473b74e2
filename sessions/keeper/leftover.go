package keeper

import "time"

// Leftover is what a session's next keeper takes over from its last.
type Leftover struct {
	// Unseen is the tail of a finished turn that nobody had looked at.
	Unseen string `json:"unseen,omitempty"`
	// RestingSince is zero unless the session was at rest.
	RestingSince time.Time `json:"resting_since,omitzero"`
	// First and Queue are unsent prompts. Only older keepers leave them here, and not in the queue's own file.
	First string   `json:"first,omitempty"`
	Queue []string `json:"queue,omitempty"`
}

// Leftover returns that of the keeper which ended last.
func (a Address) Leftover() Leftover { return a.lastExit().Leftover }
