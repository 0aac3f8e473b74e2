package pullowner

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Prompt is one of the user's, on its way to a session.
type Prompt struct {
	Session, Text string
	Typed         bool
	// Open reports whether a session is in the list. A closed one cannot take the prompt.
	Open func(session string) bool
	// Repos returns the repositories of the session's folder. It is called only to resolve a bare number.
	Repos func() []Repo
	// Elsewhere are the pull requests of sessions on other machines.
	Elsewhere []Pull
}

// CheckPrompt holds a prompt that names another open session's pull request and none of its own. The
// same prompt sent again goes through, and so does one typed after it about the same pull request.
func (s *Store) CheckPrompt(p Prompt) (HeldPrompt, bool) {
	snapshot, text := s.Snapshot().Get(), unwrapped(p.Text)
	pull, misdirected := snapshot.misdirected(p)
	if !misdirected {
		return HeldPrompt{}, false
	}
	for _, before := range snapshot.Held {
		again := slices.Equal(strings.Fields(before.Prompt), strings.Fields(text))
		if before.Session == p.Session && (again || before.Typed && p.Typed && before.Pull == pull.Ref) {
			s.Release(before)
			return HeldPrompt{}, false
		}
	}
	held := HeldPrompt{Session: p.Session, Prompt: text, Pull: pull.Ref, Owner: pull.Session, Typed: p.Typed}
	s.Hold(held)
	return held, true
}

// Release removes a held prompt, and reports whether it was still there.
func (s *Store) Release(held HeldPrompt) (released bool) {
	s.edit(func(b *Snapshot) {
		released = slices.Contains(b.Held, held)
		b.Held = slices.DeleteFunc(b.Held, func(h HeldPrompt) bool { return h == held })
	})
	return released
}

// Hold records a held prompt, such as one that was released but could not be sent.
func (s *Store) Hold(held HeldPrompt) { s.edit(func(b *Snapshot) { b.Held = append(b.Held, held) }) }

func (b Snapshot) misdirected(p Prompt) (pull Pull, found bool) {
	repos := sync.OnceValue(p.Repos)
	for _, mention := range Mentions(p.Text) {
		for _, candidate := range slices.Concat(b.Pulls, p.Elsewhere) {
			switch {
			case !mention.covers(candidate.Ref), mention.Repo.Name == "" && !slices.ContainsFunc(repos(), candidate.Ref.Repo.Is):
			case candidate.Session == p.Session:
				return Pull{}, false // a prompt about its own and another's is where it should be
			case !found && p.Open(candidate.Session):
				pull, found = candidate, true
			}
		}
	}
	return pull, found
}

// unwrapped removes the tags that Claude puts round a long paste, and would put round it again.
func unwrapped(prompt string) string {
	return strings.TrimSpace(regexp.MustCompile(`</?pasted_content[^>]*>`).ReplaceAllString(prompt, ""))
}
