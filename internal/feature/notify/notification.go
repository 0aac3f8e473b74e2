package notify

import "perch/internal/base/plain"

// Lengths in characters, beyond which no desktop shows the text anyway.
const (
	maxName = 80
	maxBody = 240
)

// maxAllowed is the longest request that every desktop shows whole.
const maxAllowed = 80

// Notification is one notification. Title and Body are single lines of valid UTF-8, and
// plain text: they hold model output and shell commands, so a Backend must see to
// it that nothing interprets them.
type Notification struct {
	ID          string // of its Subject
	Kind        Kind
	Title, Body string
	// Request is what its buttons answer. Without one it has none.
	Request string
	// Complete says that Body is all of the request.
	Complete bool
}

// buttons returns those that the note may carry.
func (n Notification) buttons() []Button {
	switch {
	case n.Request == "":
		return nil
	case n.Complete:
		return []Button{Allow, Deny}
	}
	return []Button{Deny}
}

// withBody returns the note with the whole request as its body, if that fits unchanged.
func (n Notification) withBody(whole string) Notification {
	if whole != "" && plain.Line(whole, maxAllowed) == whole {
		n.Body, n.Complete = whole, true
	}
	return n
}

func notificationFor(s Subject, reminder bool) Notification {
	title := plain.Line(s.Name, maxName)
	switch {
	case reminder:
		title += " still needs you"
	case s.Kind == Waiting:
		title += " needs you"
	case s.Kind == Failed:
		title += " failed"
	case s.Kind == Finished && s.Asks:
		title += " asks"
	case s.Kind == Finished:
		title += " finished"
	case s.Kind == Limited:
		title += " reached a usage limit"
	}
	return Notification{ID: s.ID, Kind: s.Kind, Title: title, Body: plain.Line(s.Text, maxBody), Request: s.Request}
}
