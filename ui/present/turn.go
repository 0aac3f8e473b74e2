package present

import (
	"cmp"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/sessions"
	"perch/sessions/status"
)

// SessionTone is the tone of a session's state, except that one which sleeps unread stays blue.
func SessionTone(s sessions.Session) Tone {
	if s.Unread {
		return Finished
	}
	return ToneOf(s.Status.State)
}

// settingsOf names the model and the permission mode that a session last told of.
func settingsOf(s sessions.Session) string {
	mode := s.Status.PermissionMode
	for _, preset := range s.Agent().Modes() {
		if preset.ID == mode {
			mode = preset.Label
		}
	}
	if s.Status.ModeSwitched {
		mode = "mode changed in the terminal"
	}
	return plain.Line(strings.Trim(s.Status.Model+" · "+mode, " ·"), status.MaxTail)
}

// NextWaiting goes round the sessions that want the user: those that are blocked, then the finished
// ones that ask something, then the other finished ones. Within each, the longest wait comes first.
func NextWaiting(list []sessions.Session, after sessions.ID) sessions.ID {
	rank := func(s sessions.Session) int {
		return slices.Index([]bool{s.Status.State.Waiting(), s.Unread && s.Status.Asks, s.Unread}, true)
	}
	list = slices.DeleteFunc(slices.Clone(list), func(s sessions.Session) bool { return rank(s) < 0 })
	if len(list) == 0 {
		return ""
	}
	slices.SortStableFunc(list, func(a, b sessions.Session) int {
		return cmp.Or(rank(a)-rank(b), a.Status.Since.Compare(b.Status.Since))
	})
	at := slices.IndexFunc(list, func(s sessions.Session) bool { return s.ID == after })
	return list[(at+1)%len(list)].ID
}
