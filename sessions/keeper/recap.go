package keeper

import (
	"cmp"
	"time"

	"perch/sessions/status"
)

// recap adds to an agent's status what is the same for every agent: the last turn made fit to
// show, the question that it ends with, and what the launch before knew.
type recap struct {
	env []string
	// earlier is the last status of the launch before. It stands until the agent has news.
	earlier status.Snapshot
	// restingSince, unless zero, is when the rest began that this launch carries on.
	restingSince time.Time
	// firstRest is the Since of the first status at rest.
	firstRest time.Time

	given, shown status.Turn
	question     string
}

func (r *recap) apply(s status.Snapshot) status.Snapshot {
	switched := s.Conversation != "" && r.earlier.Conversation != "" && s.Conversation != r.earlier.Conversation
	if s.State.Busy() || switched || s.Left {
		r.earlier.Turn, r.restingSince = status.Turn{}, time.Time{}
	}
	if turn := cmp.Or(s.Turn, r.earlier.Turn); turn != r.given {
		r.given, r.shown = turn, turn.Printable()
		secrets := newMasker(r.env, secretPart) // it is saved with the exit record, and with a schedule's runs
		r.shown = status.Turn{Prompt: secrets.text(r.shown.Prompt), Message: secrets.text(r.shown.Message)}
		r.question = status.Question(r.shown.Message)
	}
	s.Turn, s.Model = r.shown, cmp.Or(s.Model, r.earlier.Model)
	if !s.State.AtRest() {
		return s
	}
	if r.question != "" {
		s.Asks, s.Tail = true, r.question
	}
	r.firstRest = cmp.Or(r.firstRest, s.Since)
	if s.Since.Equal(r.firstRest) {
		s.Since = cmp.Or(r.restingSince, s.Since)
	}
	return s
}
