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

// cardState is a card with all that is known about it.
type cardState struct {
	board.Card
	service.CardWork
	// working says that it is in the working step, and unknownStep that it is in one which the board lacks.
	working, unknownStep bool
	// starting says that Start was pressed and has not returned, and unsaved that the card has a draft.
	starting, unsaved bool
}

// live reports whether the card has a session for Start to go to.
func (c cardState) live() bool {
	return c.Session.ID != "" && (!c.Session.Status.Ended || c.Session.Status.State == status.Asleep)
}

// launchError is why the card's session never came up, if it did not.
func (c cardState) launchError() string {
	if c.Session.ID == "" || c.live() || c.Session.Status.Conversation != "" {
		return ""
	}
	return "did not start: " + cmp.Or(c.Session.Status.Tail, "its terminal may say why")
}

func (c cardState) face(now time.Time) cardlist.Card {
	if c.Error != "" {
		return cardlist.Card{Title: c.Title, Detail: c.Error, HasError: true}
	}
	face, state := cardlist.Card{Title: c.Title, CanStart: true}, ""
	switch {
	case c.live():
		face, state = face.InTone(present.ToneOf(c.Session.Status.State)), stateOf(c.Session.Status, now)
		face.CanStart, face.MarkStarts = false, true
	case c.starting:
		state = "starting"
	case c.launchError() != "":
		face, state = face.InTone(present.Failed), c.launchError()
	case c.working:
		face.Mark, state = glyph.Warning, "no session"
	case c.unknownStep, c.Warning != "":
		face.Mark = glyph.Warning
	}
	var pull string
	if p, made := (present.Row{Pulls: c.Pulls}).PrimaryPull(); made {
		pull = "#" + strconv.Itoa(p.Ref.Number)
	}
	face.Detail = plain.Join(c.Kind, when(c.unknownStep, "unknown step “"+c.Step+"”"), when(c.unsaved, "unsaved edits"), state, pull, when(c.FiledBy != "", "filed by a session"), c.Warning)
	return face
}

// stateOf gives a time only while the session waits for the user.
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
