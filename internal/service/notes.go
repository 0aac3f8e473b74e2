package service

import (
	"context"
	"maps"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/sessions"
	"perch/sessions/status"
)

const maxNote = 400

// NoteKind says what a Note is about.
type NoteKind string

// The kinds of Note, in the order in which a session has them.
const (
	// Conflicts is a trial merge that fails.
	Conflicts NoteKind = "conflicts"
	// ConflictsUnknown is one that git could not make.
	ConflictsUnknown NoteKind = "conflicts_unknown"
	// AccountNotAttached and AccountChanged call for a restart, the first once its cause is fixed.
	AccountNotAttached NoteKind = "account_not_attached"
	AccountChanged     NoteKind = "account_changed"
	SharesCheckout     NoteKind = "shares_checkout"
	// OlderKeeper offers a restart to a session at rest that an earlier version of Perch started.
	OlderKeeper NoteKind = "older_keeper"
	// TerminalOnly says that Perch has only its agent's terminal to go by.
	TerminalOnly NoteKind = "terminal_only"
	// Environment says that it started without part of what a terminal in its folder would have.
	Environment NoteKind = "environment"
	// The rest are about how its worktree was made, and go with the first turn's end.
	HookFailed      NoteKind = "hook_failed"
	HookRunning     NoteKind = "hook_running"
	SubmodulesEmpty NoteKind = "submodules_empty"
	KeysNotShared   NoteKind = "keys_not_shared"
	FilesNotCopied  NoteKind = "files_not_copied"
	SetupSkipped    NoteKind = "setup_skipped"
	StartedAfresh   NoteKind = "started_afresh"
	StaleBase       NoteKind = "stale_base"
	UnpushedBase    NoteKind = "unpushed_base"
)

// Note is a warning for a session's tile.
type Note struct {
	Kind NoteKind `json:"kind"`
	// Label is a few words for the tile, and Text the full explanation. Each is one printable line.
	Label string `json:"label"`
	Text  string `json:"text"`
	// Other is the session that it shares something with.
	Other sessions.ID `json:"other,omitempty"`
}

// pair is a session and another.
type pair [2]sessions.ID

// Notes works out each session's notes.
type Notes struct {
	state     *State
	bySession latest.Value[map[sessions.ID][]Note]
	// untried has the cause for each session with a trial merge that could not be made.
	untried latest.Reader[map[sessions.ID]string]
	// shared has the checkout that two live sessions have both edited in.
	shared   latest.Value[map[pair]string]
	worktree latest.Value[map[sessions.ID][]Note]
	mu       sync.Mutex // keeps changes to worktree in order
}

func (n *Notes) setWorktree(id sessions.ID, list []Note) {
	n.changeWorktree(id, func([]Note) []Note { return list })
}

// addWorktree puts a note in place of any of its kind.
func (n *Notes) addWorktree(id sessions.ID, note Note) {
	n.changeWorktree(id, func(list []Note) []Note {
		return append(slices.DeleteFunc(list, func(other Note) bool { return other.Kind == note.Kind }), note)
	})
}

func (n *Notes) changeWorktree(id sessions.ID, change func([]Note) []Note) {
	n.mu.Lock()
	defer n.mu.Unlock()
	list := change(slices.Clone(n.worktree.Get()[id]))
	all := map[sessions.ID][]Note{}
	maps.Copy(all, n.worktree.Get())
	all[id] = list
	if len(list) == 0 {
		delete(all, id)
	}
	n.worktree.Set(all)
}

func (n *Notes) start(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		for range latest.Changes(ctx, n.state.Sessions, n.state.Membership, n.state.Conflicts, n.untried, &n.shared, &n.worktree) {
			list := n.state.Sessions.Get()
			for _, s := range list {
				if n.worktree.Get()[s.ID] != nil && s.Status.State == status.Finished {
					n.setWorktree(s.ID, nil)
				}
			}
			if now := n.on(list); !maps.EqualFunc(now, n.bySession.Get(), slices.Equal) {
				n.bySession.Set(now)
			}
		}
	})
}

// on returns the notes of each session that has any. It does no I/O.
func (n *Notes) on(list []sessions.Session) map[sessions.ID][]Note {
	table, shared, ofWorktree := n.state.Membership.Get(), n.shared.Get(), n.worktree.Get()
	all := map[sessions.ID][]Note{}
	for _, s := range list {
		add := func(note Note) {
			note.Label, note.Text = plain.Line(note.Label, maxNote), plain.Line(note.Text, maxNote)
			all[s.ID] = append(all[s.ID], note)
		}
		for _, conflict := range n.state.Conflicts.Get()[s.ID] {
			if other, open := sessions.ByID(list, sessions.ID(conflict.With)); open || conflict.With == WithBase {
				add(conflictNote(conflict, other))
			}
		}
		if cause := n.untried.Get()[s.ID]; cause != "" {
			add(Note{Kind: ConflictsUnknown, Label: "Conflicts unknown", Text: "A trial merge of its work could not be made, so it may conflict: " + cause})
		}
		if s.Status.Ended {
			continue
		}
		// Before it has a keeper, what was noted is of its previous launch.
		if note, ok := accountNote(table.LastLaunch(string(s.ID)), table.NextLaunch(string(s.ID))); ok && s.Keeper != 0 {
			add(note)
		}
		if s.Status.Lacks != "" {
			add(Note{Kind: TerminalOnly, Label: "Terminal only", Text: s.Status.Lacks})
		}
		if s.Warning != "" {
			add(Note{Kind: Environment, Label: "Environment differs", Text: s.Warning})
		}
		if s.OlderKeeper && s.CanSleep() {
			add(Note{Kind: OlderKeeper, Label: "Restart to update", Text: "An earlier version of Perch started it. Restart it to use this one; its conversation is kept."})
		}
		for _, other := range list {
			if root, ok := shared[pair{s.ID, other.ID}]; ok && !other.Status.Ended {
				add(sharedCheckoutNote(root, other))
			}
		}
		for _, note := range ofWorktree[s.ID] {
			add(note)
		}
	}
	return all
}
