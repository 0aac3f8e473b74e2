package board

import (
	"cmp"
	"strconv"
	"time"

	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/service"
	"perch/sessions/status"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/present"
)

// standing is a card with all that is known about it.
type standing struct {
	board.Card
	service.CardWork
	// working says that it is in the working step, and astray that it is in one which the board lacks.
	working, astray bool
	// starting says that Play was pressed and has not returned, and unsaved that the card has a draft.
	starting, unsaved bool
}

// live reports whether the card has a session for Play to go to.
func (c standing) live() bool {
	return c.Session.ID != "" && (!c.Session.Status.Ended || c.Session.Status.State == status.Asleep)
}

// launchFault is why the card's session never came up, if it did not.
func (c standing) launchFault() string {
	if c.Session.ID == "" || c.live() || c.Session.Status.Conversation != "" {
		return ""
	}
	return "did not start: " + cmp.Or(c.Session.Status.Tail, "its terminal may say why")
}

func (c standing) face(now time.Time) cardlist.Card {
	if c.Fault != "" {
		return cardlist.Card{Title: c.Title, Detail: c.Fault, Faulty: true}
	}
	face, state := cardlist.Card{Title: c.Title, Play: true}, ""
	switch {
	case c.live():
		face, state = face.InTone(present.ToneOf(c.Session.Status.State)), stateOf(c.Session.Status, now)
		face.Play, face.MarkPlays = false, true
	case c.starting:
		state = "starting"
	case c.launchFault() != "":
		face, state = face.InTone(present.Failed), c.launchFault()
	case c.working:
		face.Mark, state = glyph.Warning, "no session"
	case c.astray, c.Warning != "":
		face.Mark = glyph.Warning
	}
	var pull string
	if p, made := (present.Row{Pulls: c.Pulls}).ForemostPull(); made {
		pull = "#" + strconv.Itoa(p.Ref.Number)
	}
	face.Detail = plain.Join(c.Kind, when(c.astray, "unknown step “"+c.Step+"”"), when(c.unsaved, "unsaved edits"), state, pull, when(c.FiledBy != "", "filed by a session"), c.Warning)
	return face
}

// stateOf gives a time only where it is the user who is waited for.
func stateOf(s status.Snapshot, now time.Time) string {
	if tone := present.ToneOf(s.State); tone != present.Waiting && tone != present.Finished {
		return present.Describe(s)
	}
	text, _ := present.Time(s, now)
	return text
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
