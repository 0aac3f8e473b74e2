package service

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/agent"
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
	edits   []string  // the checkouts that it has edited in
}

// journalReader binds pull requests to the sessions that made them, and finds the live
// sessions that edit one checkout. It reads a keeper's journal only when that has changed.
type journalReader struct {
	state   *State
	manager *sessions.Manager
	owners  *PullOwners
	notes   *Notes
	log     *slog.Logger
}

func (r *journalReader) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() { r.run(ctx) })
}

func (r *journalReader) run(ctx context.Context) {
	var journals map[sessions.ID]journal
	var edits map[sessions.ID][]string
	for ctx.Err() == nil {
		list, changed := r.state.Sessions.Next()
		next, liveEdits := map[sessions.ID]journal{}, map[sessions.ID][]string{}
		var retry <-chan time.Time
		for _, s := range list {
			j := r.update(ctx, s, journals[s.ID])
			next[s.ID] = j
			if !s.Status.Ended && s.Journaled != 0 {
				liveEdits[s.ID] = j.edits
			}
			if !j.retryAt.IsZero() {
				retry = time.After(journalRetry)
			}
		}
		if !reflect.DeepEqual(liveEdits, edits) {
			r.notes.shared.Set(sharedCheckouts(liveEdits))
		}
		journals, edits = next, liveEdits
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

func (r *journalReader) update(ctx context.Context, s sessions.Session, last journal) journal {
	version := journalVersion{s.Keeper, s.Journaled}
	if last.read && last.version == version || time.Now().Before(last.retryAt) {
		return last
	}
	ctx, cancel := context.WithTimeout(ctx, journalTimeout)
	defer cancel()
	facts, err := r.manager.Address(s.ID).Journal(ctx)
	if err != nil {
		r.log.Debug("journal not read", "session", s.ID, "error", err)
		last.read, last.retryAt = false, time.Now().Add(journalRetry)
		return last
	}
	var roots []string
	for _, fact := range facts {
		switch fact.Kind {
		case agent.FileEdited:
			if c, _, ok := git.Locate(fact.Subject); ok && !slices.Contains(roots, c.Root) {
				roots = append(roots, c.Root)
			}
		case agent.PullRequestMade:
			r.owners.bind(s.ID, fact.Subject)
		}
	}
	return journal{read: true, version: version, edits: roots}
}

func sharedCheckouts(edits map[sessions.ID][]string) map[pair]string {
	found := map[pair]string{}
	for id, own := range edits {
		for otherID, other := range edits {
			if i := slices.IndexFunc(own, func(root string) bool { return slices.Contains(other, root) }); i >= 0 && id != otherID {
				found[pair{id, otherID}] = own[i]
			}
		}
	}
	return found
}
