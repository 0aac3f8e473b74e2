package app

import (
	"context"
	"reflect"
	"time"

	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/keeper"
)

const (
	// journalTimeout keeps one stopped keeper from holding up the others.
	journalTimeout = 2 * time.Second
	journalRetry   = 3 * time.Second
)

// journalVersion tells one state of a session's journal from another.
type journalVersion struct{ keeper, journaled int }

// journal is what is known of one session's.
type journal struct {
	read    bool
	version journalVersion
	retryAt time.Time // set while reading it fails
	edits   worktree.Edits
}

// followJournals binds pull requests to the sessions that made them, and tells where live
// sessions' edits meet, until ctx ends. It reads a journal only when that has changed.
func (p parts) followJournals(ctx context.Context, a *service.Actions) {
	var journals map[sessions.ID]journal
	var edits map[sessions.ID]worktree.Edits
	for ctx.Err() == nil {
		list, changed := a.Sessions().Next()
		next, liveEdits := map[sessions.ID]journal{}, map[sessions.ID]worktree.Edits{}
		var retry <-chan time.Time
		for _, s := range list {
			j := p.updateJournal(ctx, a, s, journals[s.ID])
			next[s.ID] = j
			if !s.Status.Ended && s.Journaled != 0 {
				liveEdits[s.ID] = j.edits
			}
			if !j.retryAt.IsZero() {
				retry = time.After(journalRetry)
			}
		}
		if !reflect.DeepEqual(liveEdits, edits) {
			a.SetOverlaps(overlaps(liveEdits))
		}
		journals, edits = next, liveEdits
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

func (p parts) updateJournal(ctx context.Context, a *service.Actions, s sessions.Session, last journal) journal {
	version := journalVersion{s.Keeper, s.Journaled}
	if last.read && last.version == version || time.Now().Before(last.retryAt) {
		return last
	}
	ctx, cancel := context.WithTimeout(ctx, journalTimeout)
	defer cancel()
	facts, err := p.sessions.Address(s.ID).Journal(ctx)
	if err != nil {
		p.log.Debug("journal not read", "session", s.ID, "error", err)
		last.read, last.retryAt = false, time.Now().Add(journalRetry)
		return last
	}
	var paths []string
	for _, fact := range facts {
		switch fact.Kind {
		case keeper.FileEdited:
			paths = append(paths, fact.Subject)
		case keeper.PullRequestMade:
			p.bindPull(a, s.ID, fact.Subject)
		}
	}
	return journal{read: true, version: version, edits: worktree.Place(paths)}
}

func overlaps(edits map[sessions.ID]worktree.Edits) map[service.Pair]worktree.Overlap {
	found := map[service.Pair]worktree.Overlap{}
	for id, own := range edits {
		for otherID, other := range edits {
			if id >= otherID {
				continue
			}
			if overlap := own.Meet(other); overlap.Checkout != "" || len(overlap.Files) > 0 {
				found[service.Pair{id, otherID}], found[service.Pair{otherID, id}] = overlap, overlap
			}
		}
	}
	return found
}
