// Package present turns snapshots into the rows, counts and labels that the
// windows show. It is plain Go: it draws nothing and reads no clock.
package present

import (
	"strconv"
	"time"

	"perch/sessions"
	"perch/sessions/status"
)

// Tone is a group of states that share a colour and a shape.
type Tone int

// The tones, most urgent first.
const (
	Waiting Tone = iota
	Working
	Finished
	Failed
	Limited
	Idle
	Dim
	Unreachable

	// Tones is the number of tones.
	Tones
)

// ToneOf returns the tone of a state. One from a newer keeper counts as idle.
func ToneOf(s status.State) Tone {
	switch {
	case s.Waiting():
		return Waiting
	case s.Busy():
		return Working
	case s == status.Finished:
		return Finished
	case s == status.Error:
		return Failed
	case s == status.Limited:
		return Limited
	case s == status.Exited, s == status.Asleep:
		return Dim
	case s == status.Unreachable:
		return Unreachable
	}
	return Idle
}

// String names the tone as it follows a number: "2 waiting".
func (t Tone) String() string {
	return [Tones]string{"waiting", "working", "done", "failed", "limited", "idle", "stopped", "unreachable"}[t]
}

// Label names a state in a word or two.
func Label(s status.State) string {
	switch s {
	case status.NeedsPermission:
		return "needs permission"
	case status.NeedsInput:
		return "needs input"
	case status.ToolRunning:
		return "working"
	case status.Finished:
		return "done"
	}
	return string(s)
}

// Describe is Label with what the state alone does not tell: when a limit ends, or that the news is a question or a notice.
func Describe(s status.Snapshot) string {
	switch {
	case s.State == status.Limited && s.ResumesAt.Sub(s.Since) < day:
		return s.ResumesAt.Local().Format("limited until 15:04")
	case s.State == status.Limited:
		return s.ResumesAt.Local().Format("limited until 2 Jan")
	case s.State == status.Finished && s.Notice:
		return "notice"
	case s.State == status.Finished && s.Asks:
		return "asks"
	}
	return Label(s.State)
}

const (
	day     = 24 * time.Hour
	justNow = "now"
)

// Age says how long ago since was, as "40s", "4m", "3h" or "2d", and when that
// text will change. Seconds go in tens, as each change repaints a whole window.
func Age(since, now time.Time) (text string, changes time.Time) {
	if since.IsZero() {
		return "", time.Time{}
	}
	age := max(now.Sub(since), 0)
	step, unit, suffix := day, day, "d"
	switch {
	case age < 10*time.Second:
		return justNow, since.Add(10 * time.Second)
	case age < time.Minute:
		step, unit, suffix = 10*time.Second, time.Second, "s"
	case age < time.Hour:
		step, unit, suffix = time.Minute, time.Minute, "m"
	case age < day:
		step, unit, suffix = time.Hour, time.Hour, "h"
	}
	age = age.Truncate(step)
	return strconv.Itoa(int(age/unit)) + suffix, since.Add(age + step)
}

// Title is the title of a window that shows a session.
func Title(s sessions.Session) string { return s.Name + " - Perch" }
