package present

import (
	"slices"

	"perch/sessions"
)

// Entry is a session's line in the tray menu.
type Entry struct {
	ID    sessions.ID
	Label string
}

// Entries lists the waiting sessions, longest wait first, and then the rest in the user's order.
func Entries(list []sessions.Session) []Entry {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b sessions.Session) int {
		switch first, second := a.Status.State.Waiting(), b.Status.State.Waiting(); {
		case first && second:
			return a.Status.Since.Compare(b.Status.Since)
		case first:
			return -1
		case second:
			return 1
		}
		return 0
	})
	entries := make([]Entry, len(list))
	for i, s := range list {
		mark := [Tones]string{"◆", "●", "✓", "✕", "◷", "○", "–", "⚠"}[SessionTone(s)]
		entries[i] = Entry{s.ID, mark + " " + ShortName(s) + " — " + Describe(s.Status)}
	}
	return entries
}
