package present

import (
	"strconv"
	"time"

	"perch/sessions"
)

// Pill is what the pill reads. The zero Pill is not shown.
type Pill struct{ Count, Wait string }

// PillOf counts the sessions that are blocked on a decision, and says when the text will change.
func PillOf(list []sessions.Session, now time.Time) (pill Pill, changes time.Time) {
	first, waiting := LongestWait(list), Count(list)[Waiting]
	if waiting == 0 {
		return Pill{}, time.Time{}
	}
	age, changes := Age(first.Status.Since, now)
	pill = Pill{NeedYou(waiting), age}
	if waiting > 1 {
		pill.Wait = "longest " + age
	}
	if age == justNow || age == "" {
		pill.Wait = ""
	}
	return pill, changes
}

// NeedYou counts waiting sessions in words.
func NeedYou(waiting int) string {
	if waiting == 1 {
		return "1 needs you"
	}
	return strconv.Itoa(waiting) + " need you"
}

// LongestWait returns the session that has waited longest, or one with no ID.
func LongestWait(list []sessions.Session) (first sessions.Session) {
	for _, s := range list {
		if s.Status.State.Waiting() && (first.ID == "" || s.Status.Since.Before(first.Status.Since)) {
			first = s
		}
	}
	return first
}
