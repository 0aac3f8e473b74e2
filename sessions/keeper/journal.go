package keeper

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"perch/sessions/agent"
	"perch/sessions/status"
)

// maxEntries bounds the journal for each kind, so that edits cannot push out a pull request.
const maxEntries = 500

// withEntry returns a new journal that ends with entry, and has each subject once.
func withEntry(journal []agent.Entry, entry agent.Entry) []agent.Entry {
	ofKind := 0
	next := []agent.Entry{entry}
	for _, old := range slices.Backward(journal) {
		if old.Kind == entry.Kind {
			ofKind++
			if old.Subject == entry.Subject || ofKind >= maxEntries {
				continue
			}
		}
		next = append(next, old)
	}
	slices.Reverse(next)
	return next
}

func (t *tracker) record(entries []agent.Entry) {
	for _, entry := range entries {
		t.update(func(status.Machine, time.Time) {
			t.journal = withEntry(t.journal, entry)
			state := t.state.Get()
			state.JournalVersion++
			t.state.Set(state)
		})
	}
}

func (t *tracker) entries() []agent.Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.journal
}

// Journal returns what the session has done since its launch, oldest first, even if
// it has ended since. It is all there each time, so an app that was away misses nothing.
func (a Address) Journal(ctx context.Context) ([]agent.Entry, error) {
	answer, err := a.call(ctx, request{Op: opJournal})
	if !errors.Is(err, ErrEnded) {
		return answer.Journal, err
	}
	record, err := a.readExit()
	if errors.Is(err, fs.ErrNotExist) { // it never started, or its keeper died
		return nil, nil
	}
	return record.Journal, err
}
