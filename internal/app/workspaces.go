package app

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"perch/internal/actions"
	"perch/internal/worktree"
	"perch/sessions"
	"perch/sessions/keeper"
)

// journalLimit keeps one stopped keeper from holding up the others' notes.
const journalLimit = 2 * time.Second

// openWorkspaces comes after the sessions are loaded, and before any is launched.
func (p parts) openWorkspaces(ctx context.Context, background *sync.WaitGroup, a *actions.Actions) {
	folders := map[string]string{}
	for _, s := range slices.Concat(a.Sessions().Get(), a.Closed().Get()) {
		folders[string(s.ID)] = s.Dir
	}
	a.Report("saved workspaces", p.workspaces.Open(folders), "Check that no workspace is missing.")
	a.Report("saved worktrees", p.worktrees.Open(), "Any worktree that Perch has forgotten is still in git worktree list.")
	background.Go(func() { a.KeepNotes(ctx) })
	background.Go(func() { a.KeepOffers(ctx) })
	background.Go(func() { p.compareEdits(ctx, a) })
}

func (p parts) restore(ctx context.Context) {
	// An app that is ending may still launch one, which must not go without its account for that.
	forget := p.identities.ReadAhead(context.WithoutCancel(ctx), p.sessions.List().Get(), p.env)
	defer forget()
	p.sessions.Restore(ctx)
}

// edition tells one state of a session's journal from another.
type edition struct{ keeper, journaled int }

type editor struct {
	edition
	edits worktree.Edits
}

// compareEdits tells where live sessions' edits meet, until ctx ends. It reads a journal only when that has changed.
func (p parts) compareEdits(ctx context.Context, a *actions.Actions) {
	var editors map[sessions.ID]editor
	for list := range a.Sessions().Watch(ctx) {
		now, changed := map[sessions.ID]editor{}, false
		for _, s := range list {
			if s.Status.Ended || s.Journaled == 0 {
				continue
			}
			e := editors[s.ID]
			if current := (edition{s.Keeper, s.Journaled}); e.edition != current {
				edits := p.readEdits(ctx, s.ID)
				e, changed = editor{current, edits}, changed || !reflect.DeepEqual(edits, e.edits)
			}
			now[s.ID] = e
		}
		if changed || len(now) != len(editors) {
			a.SetOverlaps(overlaps(now))
		}
		editors = now
	}
}

func (p parts) readEdits(ctx context.Context, id sessions.ID) worktree.Edits {
	ctx, cancel := context.WithTimeout(ctx, journalLimit)
	defer cancel()
	journal, err := p.sessions.Address(id).Journal(ctx)
	if err != nil {
		p.log.Debug("journal not read", "session", id, "error", err)
	}
	var paths []string
	for _, fact := range journal {
		if fact.Kind == keeper.FileEdited {
			paths = append(paths, fact.Subject)
		}
	}
	return worktree.Place(paths)
}

func overlaps(editors map[sessions.ID]editor) map[actions.Pair]worktree.Overlap {
	found := map[actions.Pair]worktree.Overlap{}
	for id, e := range editors {
		for otherID, other := range editors {
			if id >= otherID {
				continue
			}
			if overlap := e.edits.Meet(other.edits); overlap.Checkout != "" || len(overlap.Files) > 0 {
				found[actions.Pair{id, otherID}], found[actions.Pair{otherID, id}] = overlap, overlap
			}
		}
	}
	return found
}
