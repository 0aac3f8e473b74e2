package actions

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"perch/internal/latest"
	"perch/internal/plain"
	"perch/internal/workspace"
	"perch/internal/worktree"
	"perch/sessions"
	"perch/sessions/status"
)

const maxNote = 400

// NoteKind says what a Note is about.
type NoteKind string

// The kinds of Note, in the order in which a session has them.
const (
	// AccountNotAttached and AccountChanged call for a restart, the first once its cause is mended.
	AccountNotAttached NoteKind = "account_not_attached"
	AccountChanged     NoteKind = "account_changed"
	SharesCheckout     NoteKind = "shares_checkout"
	SharesFile         NoteKind = "shares_file"
	// Environment says that it started without part of what a terminal in its folder would have.
	Environment NoteKind = "environment"
	// StaleBase says that its worktree was cut without a fetch. It goes with the first turn's end.
	StaleBase NoteKind = "stale_base"
)

// Note is a warning for a session's tile.
type Note struct {
	Kind NoteKind `json:"kind"`
	// Label is a few words for the tile, and Text the whole story. Each is one printable line.
	Label string `json:"label"`
	Text  string `json:"text"`
	// Other is the session that it shares something with.
	Other sessions.ID `json:"other,omitempty"`
}

// Pair is a session and another.
type Pair [2]sessions.ID

type notes struct {
	bySession latest.Value[map[sessions.ID][]Note]
	overlaps  latest.Value[map[Pair]worktree.Overlap]
	stale     latest.Value[map[sessions.ID]error]
	mu        sync.Mutex // keeps changes to stale in order
}

func (n *notes) setStale(id sessions.ID, cause error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	stale := map[sessions.ID]error{}
	maps.Copy(stale, n.stale.Get())
	if stale[id] = cause; cause == nil {
		delete(stale, id)
	}
	n.stale.Set(stale)
}

// Notes is the notes of each session that has any. It does no I/O.
func (a *Actions) Notes() latest.Reader[map[sessions.ID][]Note] { return &a.notes.bySession }

// SetOverlaps publishes where live sessions' edits meet. The map must not be modified afterwards.
func (a *Actions) SetOverlaps(overlaps map[Pair]worktree.Overlap) { a.notes.overlaps.Set(overlaps) }

// KeepNotes keeps Notes up to date until ctx ends.
func (a *Actions) KeepNotes(ctx context.Context) {
	for ctx.Err() == nil {
		list, listChanged := a.Sessions().Next()
		_, tableChanged := a.Membership().Next()
		_, overlapsChanged := a.notes.overlaps.Next()
		for _, s := range list {
			if a.notes.stale.Get()[s.ID] != nil && s.Status.State == status.Finished {
				a.notes.setStale(s.ID, nil)
			}
		}
		if now := a.NotesOn(list); !maps.EqualFunc(now, a.Notes().Get(), slices.Equal) {
			a.notes.bySession.Set(now)
		}
		select {
		case <-listChanged:
		case <-tableChanged:
		case <-overlapsChanged:
		case <-ctx.Done():
		}
	}
}

// NotesOn works out what Notes is about to hold for a list of sessions. It does no I/O.
func (a *Actions) NotesOn(list []sessions.Session) map[sessions.ID][]Note {
	table, overlaps, stale := a.Membership().Get(), a.notes.overlaps.Get(), a.notes.stale.Get()
	all := map[sessions.ID][]Note{}
	for _, s := range list {
		if s.Status.Ended {
			continue
		}
		add := func(n Note) {
			n.Label, n.Text = plain.Line(n.Label, maxNote), plain.Line(n.Text, maxNote)
			all[s.ID] = append(all[s.ID], n)
		}
		// Before it has a keeper, what was noted is of its previous launch.
		if n, ok := accountNote(table.Launched(string(s.ID)), table.Due(string(s.ID))); ok && s.Keeper != 0 {
			add(n)
		}
		if s.Warning != "" {
			add(Note{Kind: Environment, Label: "Environment differs", Text: s.Warning})
		}
		for _, other := range list {
			if overlap, ok := overlaps[Pair{s.ID, other.ID}]; ok && !other.Status.Ended {
				add(overlapNote(overlap, other))
			}
		}
		if cause := stale[s.ID]; cause != nil {
			add(Note{Kind: StaleBase, Label: "Cut without a fetch", Text: "Its branch may be behind, as the default one could not be fetched: " + cause.Error()})
		}
	}
	return all
}

func accountNote(launched, due workspace.Launch) (Note, bool) {
	was, now := launched.Account, due.Account
	changed := Note{Kind: AccountChanged, Label: "Account changed"}
	switch {
	case was == now && launched.Fault == "":
		return Note{}, false
	case was == now:
		return Note{
			Kind: AccountNotAttached, Label: was.Login + " not attached",
			Text: fmt.Sprintf("The account %s is not attached: %s", was, launched.Fault),
		}, true
	case now.IsZero():
		changed.Text = fmt.Sprintf("It was started as %s. Restart it to use your own GitHub set-up.", was)
	case was.IsZero():
		changed.Text = fmt.Sprintf("It was started with your own GitHub set-up. Restart it to act as %s.", now)
	case was.String() == now.String():
		changed.Text = fmt.Sprintf("The commit name, email or SSH key of %s has changed. Restart it to use the new one.", now)
	default:
		changed.Text = fmt.Sprintf("It was started as %s. Restart it to act as %s.", was, now)
	}
	return changed, true
}

func overlapNote(overlap worktree.Overlap, other sessions.Session) Note {
	const named = 3
	files := strings.Join(overlap.Files[:min(len(overlap.Files), named)], ", ")
	if more := len(overlap.Files) - named; more > 0 {
		files += fmt.Sprintf(" and %d more", more)
	}
	if overlap.Checkout == "" {
		return Note{
			Kind: SharesFile, Other: other.ID, Label: "Same file as " + other.Name,
			Text: fmt.Sprintf("%s has also edited %s, in another worktree.", other.Name, files),
		}
	}
	text := fmt.Sprintf("%s also edits the checkout %s.", other.Name, overlap.Checkout)
	if files != "" {
		text += " Both have edited " + files + "."
	}
	return Note{Kind: SharesCheckout, Other: other.ID, Label: "Same checkout as " + other.Name, Text: text}
}
