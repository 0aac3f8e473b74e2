package keeper

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"perch/hookserver"
)

// maxFacts bounds the journal for each kind, so that edits cannot push out a pull request.
const maxFacts = 500

// Fact is something that a session did, which stays true whatever its status.
type Fact struct {
	Kind FactKind `json:"kind"`
	// Subject is the file's absolute path, or the pull request's URL.
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

// FactKind says what a Fact is about.
type FactKind string

// The kinds of Fact.
const (
	FileEdited      FactKind = "file_edited"
	PullRequestMade FactKind = "pull_request_made"
)

func factsIn(e hookserver.Event, now time.Time) (facts []Fact) {
	if file := e.EditedFile(); file != "" {
		facts = append(facts, Fact{Kind: FileEdited, Subject: file, At: now})
	}
	for _, url := range e.PullRequestsMade() {
		facts = append(facts, Fact{Kind: PullRequestMade, Subject: url, At: now})
	}
	return facts
}

// withFact returns a new journal that ends with fact, and has each subject once.
func withFact(journal []Fact, fact Fact) []Fact {
	ofKind := 0
	next := []Fact{fact}
	for _, old := range slices.Backward(journal) {
		if old.Kind == fact.Kind {
			if ofKind++; old.Subject == fact.Subject || ofKind >= maxFacts {
				continue
			}
		}
		next = append(next, old)
	}
	slices.Reverse(next)
	return next
}

// note is called under t.mu.
func (t *tracker) note(facts []Fact) {
	for _, fact := range facts {
		t.journal = withFact(t.journal, fact)
		state := t.state.Get()
		state.Facts++
		t.state.Set(state)
	}
}

func (t *tracker) facts() []Fact {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.journal
}

// Journal returns what the session has done since its launch, oldest first, even if
// it has ended since. It is all there each time, so an app that was away misses nothing.
func (a Address) Journal(ctx context.Context) ([]Fact, error) {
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
