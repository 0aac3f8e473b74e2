package app

import (
	"fmt"
	"strings"
	"time"

	"perch/internal/feature/notify"
	"perch/sessions"
	"perch/sessions/planlimit"
	"perch/sessions/status"
)

// limitWarnings has a subject for each window that is nearly used up. Its ID begins with a space, as it is no session's.
func limitWarnings(windows planlimit.Windows, doNotDisturb bool) (warnings []notify.Subject) {
	for _, w := range windows {
		if w.WarnedAt.IsZero() {
			continue
		}
		warnings = append(warnings, notify.Subject{
			ID: fmt.Sprint(" limit ", w.Agent, " ", w.Account, " ", w.Window, " ", w.WarnedAt.Unix()), Kind: notify.Noticed, AlertID: 1, Since: w.WarnedAt, Muted: doNotDisturb,
			Name: fmt.Sprintf("%d%% of the %s limit is used", w.Percent(), w.Window.Name()),
			Text: strings.TrimSuffix("It resets on "+w.ResetsAt.Local().Format("Monday at 15:04")+" · "+w.Account, " · "),
		})
	}
	return warnings
}

// repeatsLimit reports whether another session met the same usage limit first, and so has told of it.
func repeatsLimit(s sessions.Session, list []sessions.Session) bool {
	for _, other := range list {
		first := other.Status.Since.Before(s.Status.Since) || other.Status.Since.Equal(s.Status.Since) && other.ID < s.ID
		if s.Status.State == status.Limited && first && other.Status.ResumesAt.Sub(s.Status.ResumesAt).Abs() < time.Minute {
			return true
		}
	}
	return false
}
