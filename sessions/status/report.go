package status

import (
	"encoding/base64"
	"strings"

	"perch/internal/base/plain"
)

// Report is what a program says of its own state, with OSC 7501.
type Report struct {
	State, Kind, Message string
	// ID is set on reports about a background item rather than the session.
	ID, Title string
}

// The states of a Report.
const (
	ReportIdle    = "idle"
	ReportWorking = "working"
	ReportDone    = "done"
	ReportError   = "error"
	ReportBlocked = "blocked"
	ReportClear   = "clear"
)

// Kinds of a blocked Report.
const (
	KindAuth       = "auth"
	KindPermission = "permission"
)

// ParseReport reads the body of an OSC 7501 sequence, after "7501;".
func ParseReport(body string) Report {
	text := func(encoded string) string {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=")) // keep what precedes a fault
		return plain.Line(string(decoded), MaxTail)
	}
	var r Report
	for field := range strings.SplitSeq(body, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			r.State = value
		case "kind":
			r.Kind = value
		case "id":
			r.ID = plain.Line(value, MaxTail)
		case "msg":
			r.Message = text(value)
		case "title":
			r.Title = text(value)
		}
	}
	return r
}

// Failed reports whether the turn ended in an error, or cannot go on without a login.
func (r Report) Failed() bool {
	return r.State == ReportError || r.State == ReportBlocked && r.Kind == KindAuth
}

// AtStartup reports whether it is about a dialog at the program's start, which is the session's state although it has an ID.
func (r Report) AtStartup() bool { return strings.HasPrefix(r.ID, "startup/") }

// AtRest reports whether no turn is under way.
func (r Report) AtRest() bool { return r.State == ReportIdle || r.State == ReportDone || r.Failed() }

// Notice is a program's call for attention: OSC 9, OSC 777, or with no text, the bell.
type Notice struct{ Title, Body string }
