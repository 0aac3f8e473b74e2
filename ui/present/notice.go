package present

import (
	"fmt"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/update"
	"perch/internal/feature/worktree"
	"perch/sessions"
)

const (
	namesInNotice = 3
	longestCause  = 160
)

// Topic is what a Notice is about.
type Topic int

// The topics.
const (
	AboutProblem Topic = iota
	AboutRestore
	AboutUpdate
	AboutWorktree
)

// Notice is a message at the footer of the sidebar. The zero Notice is not shown.
type Notice struct {
	Topic         Topic
	Tone          Tone
	Title, Detail string
	// Button, if set, labels the notice's action, and Decline the button that refuses it.
	Button, Decline string
	// Continue says that it offers to continue the turns that were cut off.
	Continue bool
	// Worktree is the one on offer.
	Worktree    worktree.ID
	Dismissable bool
	// Progress says that Percent is to be drawn.
	Progress bool
	Percent  int
}

// Notice spells a problem out. With nothing to fix, it is only a note.
func (p Problem) Notice() Notice {
	if p.Fix == "" {
		return Notice{Tone: Idle, Title: p.Cause}
	}
	return Notice{Tone: Failed, Title: p.Cause, Detail: p.Fix}
}

// RestoreNotice says which sessions came back, which turns were cut off, and what failed and why.
func RestoreNotice(r sessions.Receipt, list []sessions.Session) Notice {
	if r.Empty() {
		return Notice{}
	}
	n := Notice{Topic: AboutRestore, Tone: Finished, Title: "Restored " + Plural(r.Restored, "session"), Dismissable: true}
	if all := r.Restored + r.Pending + len(r.Failed); all != r.Restored {
		n.Title = fmt.Sprintf("Restored %d of %s", r.Restored, Plural(all, "session"))
	}
	if r.Restored+r.Pending+len(r.Failed) == 0 {
		n.Tone, n.Title = Idle, Plural(len(r.CutOff), "command")+" not run again"
	}
	if r.Pending > 0 {
		n.Tone, n.Title = Working, n.Title+"…"
	}
	if len(r.Failed) > 0 {
		n.Tone, n.Button = Failed, "Retry"
	}
	n.Continue = slices.ContainsFunc(list, func(s sessions.Session) bool { return s.CanContinue() && slices.Contains(r.CutOff, s.ID) })
	var lines []string
	if len(r.CutOff) > 0 {
		lines = append(lines, "Cut off: "+strings.Join(few(list, r.CutOff, quoted), ", ")+".")
	}
	n.Detail = strings.Join(append(lines, few(list, r.Failed, func(s sessions.Session) string {
		return quoted(s) + " failed: " + plain.Line(s.Status.Tail, longestCause)
	})...), "\n")
	return n
}

// few describes the first of some sessions, and counts the rest.
func few(list []sessions.Session, ids []sessions.ID, describe func(sessions.Session) string) (parts []string) {
	for _, s := range list {
		if slices.Contains(ids, s.ID) {
			parts = append(parts, describe(s))
		}
	}
	return atMost(parts, namesInNotice)
}

// atMost keeps the first parts, and counts the rest if they are several.
func atMost(parts []string, limit int) []string {
	if more := len(parts) - limit; more > 1 {
		return append(parts[:limit:limit], fmt.Sprintf("and %d more", more))
	}
	return parts
}

// UpdateNotice follows a newer release. A check that finds none, or fails, is not worth a notice.
func UpdateNotice(u update.State) Notice {
	n := Notice{Topic: AboutUpdate, Tone: Idle}
	switch {
	case u.Version == "":
		return Notice{}
	case u.Advice != "":
		n.Title, n.Detail, n.Dismissable = "Version "+u.Version+" is out", u.Advice, true
	case u.Phase == update.Downloading:
		n.Title, n.Progress, n.Percent = "Downloading version "+u.Version+"…", true, u.Percent
	case u.Phase == update.Restarting:
		n.Title, n.Progress, n.Percent = "Restarting. Sessions keep running.", true, 100
	case u.Phase == update.Failed:
		n.Tone, n.Title, n.Detail = Failed, "The update to "+u.Version+" failed", plain.Line(u.Error, 2*longestCause)
		n.Button, n.Dismissable = "Try again", true
	default:
		n.Title, n.Button = "Version "+u.Version+" is ready", "Update"
	}
	return n
}
