package pullowner

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/latest"
	"perch/persist"
)

// Pull is a pull request and the session that made it.
type Pull struct {
	Ref     Ref     `json:"ref"`
	URL     string  `json:"url"`
	Session string  `json:"session"`
	Summary Summary `json:"standing"`
	// Branch is the one that it was found on, and is empty if only its making was seen.
	Branch string `json:"branch,omitempty"`
}

// HeldPrompt is a prompt that was stopped on its way to the wrong session.
type HeldPrompt struct {
	Session string `json:"session"`
	Prompt  string `json:"prompt"`
	Pull    Ref    `json:"pull"`
	Owner   string `json:"owner"`
	// Typed says that it was typed in the terminal, whose input box has a copy.
	Typed bool `json:"typed"`
}

// Snapshot is all that a Store knows. It is never modified once published.
type Snapshot struct {
	// Pulls are in the order that they were made.
	Pulls []Pull `json:"pulls"`
	// Held are oldest first. Each stays until the user sends or dismisses it.
	Held []HeldPrompt `json:"held"`
}

// Of returns a session's pull requests.
func (b Snapshot) Of(session string) []Pull {
	return slices.DeleteFunc(slices.Clone(b.Pulls), func(p Pull) bool { return p.Session != session })
}

// OnBranch returns the newest of a session's pull requests that was found on a branch, or the zero Pull.
func (b Snapshot) OnBranch(session, branch string) Pull {
	for _, p := range slices.Backward(b.Pulls) {
		if p.Session == session && p.Branch == branch {
			return p
		}
	}
	return Pull{}
}

// HeldIn returns the last prompt that was held in a session.
func (b Snapshot) HeldIn(session string) (HeldPrompt, bool) {
	for _, held := range slices.Backward(b.Held) {
		if held.Session == session {
			return held, true
		}
	}
	return HeldPrompt{}, false
}

// Find returns the pull requests that text names, as Mentions reads it or as a bare number.
func (b Snapshot) Find(text string) []Pull {
	if _, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		text = "#" + strings.TrimSpace(text)
	}
	mentions := Mentions(text)
	return slices.DeleteFunc(slices.Clone(b.Pulls), func(p Pull) bool {
		return !slices.ContainsFunc(mentions, func(m Ref) bool { return m.covers(p.Ref) })
	})
}

// Store keeps the Snapshot. It is safe for concurrent use, and only Load, Flush and Save touch the disk.
type Store struct{ table persist.Table[Snapshot] }

// NewStore returns the store of a home, empty until Load.
func NewStore(home persist.Home) *Store {
	s := &Store{}
	s.table.File = persist.File[Snapshot]{Path: filepath.Join(home.State, "pull-requests.json"), Version: 1}
	s.table.Merge = merge
	return s
}

// merge leaves a pull request with the session that claimed it first.
func merge(saved, edited Snapshot) Snapshot {
	for _, p := range edited.Pulls {
		if !slices.ContainsFunc(saved.Pulls, func(old Pull) bool { return old.Ref == p.Ref }) {
			saved.Pulls = append(saved.Pulls, p)
		}
	}
	saved.Held = append(saved.Held, edited.Held...)
	return saved
}

// Load reads the file. The store works whatever the error.
func (s *Store) Load() error { return s.table.Load() }

// Save writes each change and reports the result, until ctx ends.
func (s *Store) Save(ctx context.Context, saved func(error)) { s.table.Save(ctx, 0, saved) }

// Flush returns nil once every change so far is on disk.
func (s *Store) Flush() error { return s.table.Flush() }

// Snapshot is what the store knows now.
func (s *Store) Snapshot() latest.Reader[Snapshot] { return s.table.Current() }

func (s *Store) edit(change func(*Snapshot)) {
	s.table.Edit(func(before Snapshot) Snapshot {
		snapshot := Snapshot{Pulls: slices.Clone(before.Pulls), Held: slices.Clone(before.Held)}
		change(&snapshot)
		return snapshot
	})
}

// Bind notes that a session made the pull request at url, and reports whether it is that session's.
// The first to claim one keeps it.
func (s *Store) Bind(session, url string) (ref Ref, owned bool) {
	refs := Mentions(url)
	if len(refs) != 1 || refs[0].Repo.Host == "" || !strings.HasPrefix(url, "http") {
		return Ref{}, false
	}
	s.edit(func(b *Snapshot) {
		i := slices.IndexFunc(b.Pulls, func(p Pull) bool { return p.Ref == refs[0] })
		owned = i < 0 || b.Pulls[i].Session == session
		if i < 0 {
			b.Pulls = append(b.Pulls, Pull{Ref: refs[0], URL: url, Session: session})
		}
	})
	return refs[0], owned
}

// BindBranch is Bind for a session that is on the pull request's branch. It takes it from an owner for which elsewhere is true.
func (s *Store) BindBranch(session, url, branch string, elsewhere func(owner string) bool) {
	ref, _ := s.Bind(session, url)
	s.editPull(ref, func(p *Pull) {
		if p.Branch = branch; elsewhere(p.Session) {
			p.Session = session
		}
	})
}

// NotePush drops the checks of the pull request at url, unless they are of that commit.
func (s *Store) NotePush(url, commit string) {
	for _, ref := range Mentions(url) {
		s.editPull(ref, func(p *Pull) {
			if !p.Summary.IsAt(commit) {
				p.Summary.Head, p.Summary.Checks = commit, ""
			}
		})
	}
}

// NoteMerge marks a pull request as merged at a commit, which may be abbreviated.
func (s *Store) NoteMerge(ref Ref, commit string) {
	s.editPull(ref, func(p *Pull) {
		p.Summary.State, p.Summary.Queued, p.Summary.Error = Merged, false, ""
		if commit = strings.ToLower(commit); !strings.HasPrefix(p.Summary.Head, commit) {
			p.Summary.Head = commit
		}
	})
}

func (s *Store) editPull(ref Ref, change func(*Pull)) {
	s.edit(func(b *Snapshot) {
		if i := slices.IndexFunc(b.Pulls, func(p Pull) bool { return p.Ref == ref }); i >= 0 {
			change(&b.Pulls[i])
		}
	})
}

// Prune forgets the sessions for which known is false.
func (s *Store) Prune(known func(session string) bool) {
	s.edit(func(b *Snapshot) {
		b.Pulls = slices.DeleteFunc(b.Pulls, func(p Pull) bool { return !known(p.Session) })
		b.Held = slices.DeleteFunc(b.Held, func(h HeldPrompt) bool { return !known(h.Session) })
	})
}
