package keeper

import "os"

// Leftover is what a session's next keeper takes over from its last.
type Leftover struct {
	// Unseen is the tail of a finished turn that nobody had looked at.
	Unseen string `json:"unseen,omitempty"`
	// First and Queue are unsent prompts. Only older keepers leave them here, and not in the queue's own file.
	First string   `json:"first,omitempty"`
	Queue []string `json:"queue,omitempty"`
}

// Leftover returns that of the keeper which ended last.
func (a Address) Leftover() Leftover { return a.remains().Leftover }

// RecordFailure stands in for the exit record of a keeper that could not start, so that left is not lost.
func (a Address) RecordFailure(state State, left Leftover) error {
	record := a.remains()
	record.State, record.Leftover = state, left
	if err := os.MkdirAll(a.stateDir(), 0o700); err != nil {
		return err
	}
	return a.writeExit(record)
}
