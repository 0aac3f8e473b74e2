package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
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
	// OlderKeeper offers a restart to a session at rest that an earlier version of Perch started.
	OlderKeeper NoteKind = "older_keeper"
	// Environment says that it started without part of what a terminal in its folder would have.
	Environment NoteKind = "environment"
	// The rest are about how its worktree was made, and go with the first turn's end.
	HookFailed      NoteKind = "hook_failed"
	HookRunning     NoteKind = "hook_running"
	SubmodulesEmpty NoteKind = "submodules_empty"
	KeysNotShared   NoteKind = "keys_not_shared"
	StartedAfresh   NoteKind = "started_afresh"
	StaleBase       NoteKind = "stale_base"
	UnpushedBase    NoteKind = "unpushed_base"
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
	worktree  latest.Value[map[sessions.ID][]Note]
	mu        sync.Mutex // keeps changes to worktree in order
}

func (n *notes) setWorktree(id sessions.ID, list []Note) {
	n.mu.Lock()
	defer n.mu.Unlock()
	all := map[sessions.ID][]Note{}
	maps.Copy(all, n.worktree.Get())
	if all[id] = list; len(list) == 0 {
		delete(all, id)
	}
	n.worktree.Set(all)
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
			if a.notes.worktree.Get()[s.ID] != nil && s.Status.State == status.Finished {
				a.notes.setWorktree(s.ID, nil)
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
	table, overlaps, ofWorktree := a.Membership().Get(), a.notes.overlaps.Get(), a.notes.worktree.Get()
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
		if s.OlderKeeper && s.CanSleep() {
			add(Note{Kind: OlderKeeper, Label: "Restart to update", Text: "An earlier version of Perch started it. Restart it to use this one; its conversation is kept."})
		}
		for _, other := range list {
			if overlap, ok := overlaps[Pair{s.ID, other.ID}]; ok && !other.Status.Ended {
				add(overlapNote(overlap, other))
			}
		}
		for _, n := range ofWorktree[s.ID] {
			add(n)
		}
	}
	return all
}

func cutNotes(cut worktree.Cut) (list []Note) {
	add := func(kind NoteKind, label, text string, cause error) {
		if cause != nil {
			list = append(list, Note{Kind: kind, Label: label, Text: text + ": " + cause.Error()})
		}
	}
	if errors.Is(cut.Hook, git.ErrHookRunning) {
		list = append(list, Note{Kind: HookRunning, Label: "Git hook unfinished", Text: "Its worktree has all its files, but the post-checkout hook was still running when it started."})
	} else {
		add(HookFailed, "Git hook failed", "Its worktree has all its files, but the post-checkout hook failed", cut.Hook)
	}
	add(SubmodulesEmpty, "Submodules not filled", "To fill its submodules, run git submodule update --init --recursive. Perch did not", cut.Submodules)
	add(KeysNotShared, "git-crypt keys missing", "Copy the repository's git-crypt folder into "+cut.GitDir+" before you commit, as it could not be linked", cut.Keys)
	if cut.Afresh {
		list = append(list, Note{Kind: StartedAfresh, Label: "Branch cut again", Text: "Its branch and last commit are no longer in the repository, so " + cut.Branch + " was made anew."})
	}
	add(StaleBase, "Cut without a fetch", "Its branch may be behind, as the remote could not be fetched", cut.Stale)
	if left := cut.LeftOut; left.Commits > 0 {
		commits := fmt.Sprint(left.Commits, " unpushed commits")
		if left.Commits == 1 {
			commits = "1 unpushed commit"
		}
		list = append(list, Note{
			Kind: UnpushedBase, Label: "Lacks " + commits,
			Text: fmt.Sprintf("It was cut from %s, without %s on %s. To include what is there, use perch new --worktree BRANCH --base %[3]s.", left.Base, commits, left.Branch),
		})
	}
	return list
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
