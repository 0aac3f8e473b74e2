package schedule

import "time"

const (
	// lateAfter is how late a run may be without counting as a catch-up.
	lateAfter = 2 * time.Minute
	// MaxMissed is where the counting of missed slots stops.
	MaxMissed = 1000
	// maxClockStepBack is the step back that shows a plan to have been made on a wrong date. A smaller one is waited out.
	maxClockStepBack = 24 * time.Hour
)

// Plan holds a job's next and last slots. Its times keep the offset that they were worked out with.
type Plan struct {
	Rule string `json:"rule,omitempty"`
	// Next is the first slot that has no outcome yet, or zero for none.
	Next time.Time `json:"next,omitzero"`
	// Last is the newest slot that has one.
	Last time.Time `json:"last,omitzero"`
	Made time.Time `json:"made,omitzero"`
	// Hold is why Next has not run, although it is due.
	Hold Hold `json:"hold,omitzero"`
}

// from plans the first slot after now. A time of day that has had its run does not get
// another when a change of time zone repeats it.
func (p Plan) from(rule Rule, now time.Time) Plan {
	after := now
	if p.Last.Sub(now) > maxClockStepBack || p.Rule != rule.String() {
		p.Last = time.Time{}
	}
	if !p.Last.IsZero() {
		again := p.Last.In(now.Location())
		if !rule.everyHour() {
			again = firstInstantAt(wall(p.Last), now.Location())
		}
		if again.After(now) {
			after = again
		}
	}
	return Plan{Rule: rule.String(), Next: rule.Next(after), Last: p.Last, Made: now}
}

// adjusted follows a change of time zone or date since the plan was made. The clock
// was not checked between looked and now. lost is a slot that the change jumped over,
// though it was not missed.
func (p Plan) adjusted(rule Rule, looked, now time.Time) (adjusted Plan, lost time.Time) {
	if p.Made.Sub(now) > maxClockStepBack {
		return p.from(rule, now), lost
	}
	if offset(p.Next) == offset(p.Next.In(now.Location())) {
		return p, lost
	}
	switch local := firstInstantAt(wall(p.Next), now.Location()); {
	case rule.everyHour() && p.due(now):
		p.Next = p.Next.In(now.Location())
		return p, lost
	case rule.everyHour(), local.After(now):
		return p.from(rule, now), lost
	case p.Next.After(now) && !local.After(looked):
		return p.from(rule, now), p.Next
	default:
		p.Next = local
		return p, lost
	}
}

func (p Plan) due(now time.Time) bool { return !p.Next.IsZero() && !p.Next.After(now) }

// advanced moves past every slot that is due, and counts them if their run is late.
func (p Plan) advanced(rule Rule, now time.Time) (_ Plan, missed int) {
	first := p.Next.In(now.Location())
	for slot := first; !slot.IsZero() && !slot.After(now) && missed < MaxMissed; slot = rule.Next(slot) {
		p.Last, missed = slot, missed+1
	}
	if missed == MaxMissed {
		p.Last = now
	}
	if missed == 1 && now.Sub(first) <= lateAfter {
		missed = 0
	}
	return p.from(rule, now), missed
}
